import type { TextEntry } from '../model/entry.js';
import type { Header } from '../syntax/header/header.js';
import type { JsonRecord } from '../syntax/json/record.js';
import type { Payload } from '../syntax/fields/payload.js';
import { contentOf, type Line } from './line.js';

/** What kind of line could continue a record. */
type Expectation = 'nothing' | 'text' | 'trace' | 'block' | 'bracket';

/** An entry whose lines are being gathered. */
export interface Draft {
  readonly first: Line;
  header: Header | null;
  json: JsonRecord | null;
  /** What the first line holds, if it is structured. */
  payload: Payload | null;
  textFormat: TextEntry['format'];
  traceMarker: string | null;
  /** Whether the record's own newlines may have become spaces. */
  isCollapsed: boolean;

  laterLines: Line[] | null;
  /** Blank lines since its last line. They are entries of their own unless another line continues the record. */
  blanks: Draft[] | null;
  expects: Expectation;
  openBrackets: number;
  rawLength: number;
  isTooLong: boolean;
  /** The framer's count of lines when this draft last got one. */
  lastLineCount: number;

  /** An open draft holds back those behind it. An absorbed one has become part of another. */
  status: 'open' | 'closed' | 'absorbed';
  next: Draft | null;
}

export function createDraft(first: Line): Draft {
  return {
    first,
    header: null,
    json: null,
    payload: null,
    textFormat: 'unknown',
    traceMarker: null,
    isCollapsed: false,
    laterLines: null,
    blanks: null,
    expects: 'nothing',
    openBrackets: 0,
    rawLength: first.raw.length,
    isTooLong: first.ending === 'limit',
    lastLineCount: 0,
    status: 'closed',
    next: null,
  };
}

export function linesOf(draft: Draft): Line[] {
  return [draft.first, ...(draft.laterLines ?? [])];
}

/** What stands between the contents of two lines. A CR is data only if another line of the record ends in a bare LF. */
export function lineBreaksOf(lines: readonly Line[]): (line: Line) => string {
  const hasBareLf = lines.some((line) => line.ending === 'lf');
  return (line) => (hasBareLf && line.ending === 'crlf' ? '\r\n' : '\n');
}

/** An entry's input, and its content: the text as klog wrote it, without envelopes. */
export function joinLines(draft: Draft): { readonly raw: string; readonly content: string } {
  const { first, laterLines } = draft;
  if (laterLines === null) return { raw: first.raw, content: contentOf(first) };
  const last = laterLines[laterLines.length - 1] ?? first;
  const start = first.offset - last.textOffset;
  const isUnbroken = last.offset + last.raw.length === first.offset + draft.rawLength;
  // Bare lines that follow each other in one chunk need no copy.
  if (start >= 0 && isUnbroken && isBare(first) && laterLines.every(isBare)) {
    return { raw: last.text.slice(start, last.end + 1), content: last.text.slice(start, last.end) };
  }
  const lines = linesOf(draft);
  const breakAfter = lineBreaksOf(lines);
  return {
    raw: lines.map((line) => line.raw).join(''),
    content: lines.map((line) => contentOf(line) + (line === last ? '' : breakAfter(line))).join(''),
  };
}

function isBare(line: Line): boolean {
  return line.ending === 'lf' && line.raw.length === line.end - line.start + 1;
}
