import type { TextEntry } from '../model/entry.js';
import type { Header } from '../syntax/header.js';
import type { JsonRecord } from '../syntax/json-record.js';
import type { Payload } from '../syntax/payload.js';
import { contentOf, type Line } from './line.js';

/** What kind of line could continue a record. */
export type Expectation = 'nothing' | 'text' | 'trace' | 'block' | 'bracket';

/** An entry whose lines are being gathered. */
export class Draft {
  header: Header | null = null;
  json: JsonRecord | null = null;
  /** What the first line holds, if it is structured. */
  payload: Payload | null = null;
  textFormat: TextEntry['format'] = 'unknown';
  traceMarker: string | null = null;
  /** Whether the record's own newlines may have become spaces. */
  isCollapsed = false;

  laterLines: Line[] | null = null;
  /** Blank lines since its last line. They are entries of their own unless another line continues the record. */
  blanks: Draft[] | null = null;
  expects: Expectation = 'nothing';
  openBrackets = 0;
  rawLength: number;
  isTooLong: boolean;
  /** The framer's count of lines when this draft last got one. */
  lastLineCount = 0;

  /** An open draft holds back those behind it. An absorbed one has become part of another. */
  status: 'open' | 'closed' | 'absorbed' = 'closed';
  next: Draft | null = null;

  constructor(readonly first: Line) {
    this.rawLength = first.raw.length;
    this.isTooLong = first.ending === 'limit';
  }
}

export function linesOf(draft: Draft): Line[] {
  return [draft.first, ...(draft.laterLines ?? [])];
}

/** What stands between the contents of two lines. A CR is data only if another line of the record ends in a bare LF. */
export function lineBreaksOf(lines: readonly Line[]): (line: Line) => string {
  const hasBareLf = lines.some((line) => line.ending === 'lf');
  return (line) => (hasBareLf && line.ending === 'crlf' ? '\r\n' : '\n');
}

/** The record as klog wrote it, without envelopes. */
export function joinContents(lines: readonly Line[]): string {
  const breakAfter = lineBreaksOf(lines);
  return lines.map((line, index) => contentOf(line) + (index < lines.length - 1 ? breakAfter(line) : '')).join('');
}
