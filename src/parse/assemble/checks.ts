import { report, type Diagnosed } from '../../model/diagnostic.js';
import { detachString } from '../../support/strings.js';
import { findEncodingFault } from '../../syntax/encoding.js';
import { nextHeaderCandidate, scanHeader } from '../../syntax/header/header.js';
import { msBetweenStamps } from '../../time/stamp.js';
import type { Draft, RecordDraft, TextDraft } from '../shared/draft.js';
import { contentOf } from '../shared/line.js';
import type { Writer } from '../shared/writers.js';

export const UNSORTED_ROWS =
  'The rows are out of order, so a record may lack lines or have those of another. Pass all of them to parseKlogExport.';

/** A stream cannot wait for the majority, so it asks for this many falls before any rise. */
const MIN_FALLS = 3;

/** Looks for signs that the input as a whole is not what this call reads. Each is reported once. */
export class InputChecks {
  private isNewestFirst = false;

  check({ first }: Draft, found: Diagnosed): void {
    const { stamp, writer } = first;
    const fault = first.offset === 0 ? findEncodingFault(first.raw) : null;
    if (fault !== null) report(found, fault.code, fault.message);
    if (stamp !== null && writer.trend.rises === 0 && !this.isNewestFirst) this.checkTrend(stamp, writer, found);
  }

  private checkTrend(stamp: string, writer: Writer, found: Diagnosed): void {
    if (stamp === writer.lastStamp) return;
    writer.trend.add(msBetweenStamps(writer.lastStamp, stamp));
    writer.lastStamp = detachString(stamp);
    this.isNewestFirst = writer.trend.isNewestFirst(MIN_FALLS);
    if (!this.isNewestFirst) return;
    const advice = 'Pass all of it to parseKlogExport.';
    report(found, 'export-file', `The log runs newest first, which separates records from their lines. ${advice}`);
  }
}

/** Reports an entry that a limit ended. */
export function checkLimits(draft: Draft, found: Diagnosed): void {
  const limit = draft.first.ending === 'limit' ? 'length' : draft.kind === 'record' ? draft.limit : 'none';
  if (limit === 'none') return;
  const cause =
    limit === 'length'
      ? 'The entry is longer than `maxEntryLength`; the rest follows as text. Raise the limit to keep it whole.'
      : 'Too much of other writers waited behind this record; any rest follows as text. Parse its writer alone.';
  report(found, 'entry-too-long', cause);
}

const GLUED_HEADERS = 3;
const MIN_LENGTH = (GLUED_HEADERS + 1) * 'I0101 00:00:00.000000       1 a:1]'.length;

/** What stands before a header that a message quotes. A CR has a diagnostic of its own. */
const QUOTING = /(?:[\r"'`]|\\n)$/;
/** An input with no newline at all is suspect, so there only an opening quote excuses a header. */
const QUOTING_IN_BARE_INPUT = /(?:\r|\\n|[\s=:,([\\]["'`])$/;
const QUOTING_IN_WRAPPED_INPUT = /\\[n"]$/;
const JOINED_JSON_RECORDS = /\}\s{0,2}\{"ts":\d/;

/** Reports lines that ran together, because they were given as chunks or their newlines became spaces. */
export function checkJoinedLines({ kind, first }: RecordDraft | TextDraft, found: Diagnosed): void {
  if (first.end - first.start < MIN_LENGTH) return;
  const isWholeInput = first.offset === 0 && (first.ending === 'none' || first.ending === 'limit');
  const content = contentOf(first);
  const quoting = !isWholeInput ? QUOTING : first.envelope === null ? QUOTING_IN_BARE_INPUT : QUOTING_IN_WRAPPED_INPUT;
  const isJoined =
    kind === 'text'
      ? JOINED_JSON_RECORDS.test(content) ||
        (isWholeInput && (content.includes('}{"') || holdsGluedHeaders(content, quoting)))
      : holdsGluedHeaders(content, quoting);
  if (isJoined) {
    const advice = 'Pass them to parseKlogLines or parseKlogLineStream, or give `collapsed: true` if spaces part them.';
    report(found, 'joined-lines', `Lines were joined with no newline between them. ${advice}`);
  }
}

function holdsGluedHeaders(content: string, quoting: RegExp): boolean {
  // The quickest way to rule most lines out: each header has a bracket.
  for (let count = 0, bracket = -1; count <= GLUED_HEADERS; count++) {
    bracket = content.indexOf(']', bracket + 1);
    if (bracket < 0) return false;
  }
  let count = 0;
  let outsideStrings: string | undefined;
  for (let at = nextHeaderCandidate(content, 1); at < content.length; at = nextHeaderCandidate(content, at + 1)) {
    const before = content.slice(Math.max(0, at - 2), at);
    // A string may hold another program's log on one line.
    outsideStrings ??= content.replace(/\\./g, '__').replace(/"[^"]*"/g, (string) => '"'.repeat(string.length));
    if (quoting.test(before) || (/\s$/.test(before) && outsideStrings[at] === '"')) continue;
    const padding = scanHeader(content, at, content.length)?.caller.padding ?? 'lost';
    if (padding !== 'lost' && ++count === GLUED_HEADERS) return true;
  }
  return false;
}
