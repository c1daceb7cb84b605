import type { DateTime } from '../model/timestamp.js';
import { parseStamp } from './stamp.js';

const FILE_PREAMBLE = /^\s*Log file created at: (\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d)/;
const JOURNAL_PREAMBLE = /^\s*-- (?:Logs begin|Journal begins) at ([^,]{19,60}), ends? at (.{19,60})/;
const JOURNAL_DATE = /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/;

/** Reads the first line of a file that klog wrote itself. */
export function parseFilePreamble(line: string): DateTime | null {
  const written = FILE_PREAMBLE.exec(line)?.[1];
  return (written && parseStamp(written.replaceAll('/', '-'))?.shown) || null;
}

/** Reads journalctl's first line, which says between which dates all that follows lies. */
export function parseJournalPreamble(line: string): { readonly from: DateTime; readonly to: DateTime } | null {
  const match = JOURNAL_PREAMBLE.exec(line);
  if (match === null) return null;
  const [from, to] = match.slice(1).map((text) => parseStamp(JOURNAL_DATE.exec(text)?.[0] ?? '')?.shown);
  return from && to ? { from, to } : null;
}
