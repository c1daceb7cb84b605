import type { Severity, Source } from '../model/entry.js';
import { isInRange, type WallClock } from '../model/timestamp.js';
import type { Marks } from '../model/token.js';
import { digitsStart, digitsValue, skipDigits, skipSpaces, SPACE, twoDigits } from './characters.js';
import { readSource } from './recent.js';

/** `I0303 21:14:16.709255       1 options.go:220] ` */
export interface Header extends WallClock {
  readonly severity: Severity;
  /** Only C++ glog writes it. */
  readonly year: number | null;
  readonly pid: number;
  readonly source: Source;
  /** klog pads the pid to seven columns, so a wider pid has `'none'` to lose. */
  readonly padding: 'kept' | 'lost' | 'none';
  readonly bodyStart: number;
}

export const PID_COLUMNS = 7;
export const MAX_FILE_LENGTH = 255;
export const MAX_LINE_DIGITS = 10;
const MAX_PID_DIGITS = 20;
const CLOCK_LENGTH = '21:14:16.709255'.length;

/**
 * klog leaves the columns of pid 0 blank. A file name may hold spaces and up to three colons, so it ends only at
 * the first `:digits]` before a space, a colour code or the end of the line.
 */
const HEADER =
  // eslint-disable-next-line no-control-regex -- a colour code starts with ESC
  /[IWEF]\d\d\d\d(?: |\d{4} )\d\d:\d\d:\d\d\.\d\d\d\d\d\d (?: *\d+ | {8}(?! ))[^:\n]+:(?:[^:\n]*:){0,3}?\d+\](?=[ \x1b]|\r?(?:\n|$))/y;

/** No header is longer, which bounds how far a reader must look ahead. */
export const MAX_HEADER_LENGTH = 400;

/** Finds where a header may start; only `scanHeader` can say that one does. */
const CANDIDATE = /[IWEF]\d\d\d\d/g;
export const CANDIDATE_LENGTH = 5;

/** The index of the next place where a header may start, or the text's length. */
export function nextHeaderCandidate(text: string, from: number): number {
  CANDIDATE.lastIndex = from;
  return CANDIDATE.test(text) ? CANDIDATE.lastIndex - CANDIDATE_LENGTH : text.length;
}

/** The index of the first header anywhere in the text, or -1. */
export function findHeader(text: string): number {
  for (let at = nextHeaderCandidate(text, 0); at < text.length; at = nextHeaderCandidate(text, at + 1)) {
    if (scanHeader(text, at, text.length)) return at;
  }
  return -1;
}

/** Web pages and mail keep a run of spaces by making them no-break spaces. */
export function withPlainSpaces(text: string): string {
  return text.replaceAll('\u00a0', ' ');
}

/** Reads the header that starts exactly at `start`. A pattern checks its shape; capturing its parts would cost twice as much. */
export function scanHeader(text: string, start: number, end: number, marks: Marks = null): Header | null {
  const severity = start < end ? severityOfLetter(text.charCodeAt(start)) : null;
  if (severity === null) return null;
  HEADER.lastIndex = start;
  if (!HEADER.test(text) || HEADER.lastIndex > Math.min(end, start + MAX_HEADER_LENGTH - 2)) return null;

  const bracket = HEADER.lastIndex - 1;
  const lineStart = digitsStart(text, bracket);
  const hasYear = text.charCodeAt(start + 5) !== SPACE;
  const clockStart = start + (hasYear ? 10 : 6);
  const clockEnd = clockStart + CLOCK_LENGTH;
  let pidStart = skipSpaces(text, clockEnd + 1, end);
  let pidEnd = skipDigits(text, pidStart, end);
  const isPidBlank = text.charCodeAt(pidEnd) !== SPACE;
  if (isPidBlank) {
    pidEnd = pidStart - 1;
    pidStart = pidEnd - 1;
  }
  if (
    pidEnd - pidStart > MAX_PID_DIGITS ||
    lineStart - pidEnd - 2 > MAX_FILE_LENGTH ||
    bracket - lineStart > MAX_LINE_DIGITS
  )
    return null;

  const header: Header = {
    severity,
    year: hasYear ? digitsValue(text, start + 1, start + 5) : null,
    month: twoDigits(text, clockStart - 5),
    day: twoDigits(text, clockStart - 3),
    hour: twoDigits(text, clockStart),
    minute: twoDigits(text, clockStart + 3),
    second: twoDigits(text, clockStart + 6),
    microsecond: digitsValue(text, clockStart + 9, clockEnd),
    pid: isPidBlank ? 0 : digitsValue(text, pidStart, pidEnd),
    source: readSource(text, pidEnd + 1, lineStart - 1, digitsValue(text, lineStart, bracket)),
    padding: pidStart > clockEnd + 1 ? 'kept' : pidEnd - pidStart < PID_COLUMNS ? 'lost' : 'none',
    bodyStart: bracket + 1 < end && text.charCodeAt(bracket + 1) === SPACE ? bracket + 2 : bracket + 1,
  };
  if (!isInRange(header)) return null;
  marks?.push(
    { kind: 'severity', start, end: start + 1 },
    { kind: 'date', start: start + 1, end: clockStart - 1 },
    { kind: 'time', start: clockStart, end: clockEnd },
    { kind: 'pid', start: pidStart, end: pidEnd },
    { kind: 'file', start: pidEnd + 1, end: lineStart - 1 },
    { kind: 'line', start: lineStart, end: bracket },
  );
  return header;
}

export function severityOfLetter(code: number): Severity | null {
  switch (code) {
    case 0x49:
      return 'info';
    case 0x57:
      return 'warning';
    case 0x45:
      return 'error';
    case 0x46:
      return 'fatal';
    default:
      return null;
  }
}
