import type { Severity } from '../model/entry.js';
import { isInRange, type WallClock } from '../model/timestamp.js';
import type { Marks } from '../model/token.js';
import {
  CLOSE_BRACKET,
  COLON,
  digitsValue,
  DOT,
  ESCAPE,
  isDigit,
  LF,
  skipDigits,
  skipSpaces,
  SPACE,
  twoDigits,
} from './characters.js';

/** `I0303 21:14:16.709255       1 options.go:220] ` */
export interface Header extends WallClock {
  readonly severity: Severity;
  /** Only C++ glog writes it. */
  readonly year: number | null;
  readonly pid: number;
  readonly file: string;
  readonly line: number;
  /** klog pads the pid to seven columns, so a wider pid has `'none'` to lose. */
  readonly padding: 'kept' | 'lost' | 'none';
  readonly bodyStart: number;
}

export const PID_COLUMNS = 7;
export const MAX_FILE_LENGTH = 255;
export const MAX_LINE_DIGITS = 10;
const MAX_PID_DIGITS = 20;
const CLOCK_LENGTH = '21:14:16.709255'.length;
const MIN_HEADER_LENGTH = 'I0303 21:14:16.709255 1 a:1]'.length;

/** No header is longer, which bounds how far a reader must look ahead. */
export const MAX_HEADER_LENGTH = 400;

/** Finds where a header may start; only `scanHeader` can say that one does. */
const CANDIDATE = /[IWEF]\d{4}(?:\d{4})? \d\d:/g;
export const MAX_CANDIDATE_LENGTH = 'I20240303 21:'.length;

/** The index of the next place where a header may start, or `Infinity`. */
export function nextHeaderCandidate(text: string, from: number): number {
  CANDIDATE.lastIndex = from;
  return CANDIDATE.exec(text)?.index ?? Infinity;
}

/** The index of the first header anywhere in the text, or -1. */
export function findHeader(text: string): number {
  for (let at = nextHeaderCandidate(text, 0); at < text.length; at = nextHeaderCandidate(text, at + 1)) {
    if (scanHeader(text, at, text.length)) return at;
  }
  return -1;
}

/** Reads the header that starts exactly at `start`. */
export function scanHeader(text: string, start: number, end: number, marks: Marks = null): Header | null {
  if (end - start < MIN_HEADER_LENGTH) return null;
  const severity = severityOfLetter(text.charCodeAt(start));
  if (severity === null) return null;

  const hasYear = text.charCodeAt(start + 5) !== SPACE;
  if (hasYear && skipDigits(text, start + 1, start + 5) < start + 5) return null;
  const clockStart = start + (hasYear ? 10 : 6);
  const clockEnd = clockStart + CLOCK_LENGTH;
  if (!hasClockShape(text, clockStart)) return null;

  let pidStart = skipSpaces(text, clockEnd, Math.min(end, clockEnd + MAX_PID_DIGITS));
  let pidEnd = skipDigits(text, pidStart, Math.min(end, pidStart + MAX_PID_DIGITS));
  let pid = 0;
  if (pidEnd > pidStart && text.charCodeAt(pidEnd) === SPACE) {
    pid = digitsValue(text, pidStart, pidEnd);
  } else if (pidStart === clockEnd + PID_COLUMNS + 2) {
    // klog leaves the columns of pid 0 blank.
    pidEnd = pidStart - 1;
    pidStart = pidEnd - 1;
  } else {
    return null;
  }

  const fileStart = pidEnd + 1;
  const colon = findLineNumberColon(text, fileStart, end);
  if (colon < 0) return null;
  const bracket = skipDigits(text, colon + 1, end);

  const header: Header = {
    severity,
    year: hasYear ? digitsValue(text, start + 1, start + 5) : null,
    month: twoDigits(text, clockStart - 5),
    day: twoDigits(text, clockStart - 3),
    hour: twoDigits(text, clockStart),
    minute: twoDigits(text, clockStart + 3),
    second: twoDigits(text, clockStart + 6),
    microsecond: sixDigits(text, clockStart + 9),
    pid,
    file: text.slice(fileStart, colon),
    line: digitsValue(text, colon + 1, bracket),
    padding: pidStart > clockEnd + 1 ? 'kept' : pidEnd - pidStart < PID_COLUMNS ? 'lost' : 'none',
    bodyStart: bracket + 1 < end && text.charCodeAt(bracket + 1) === SPACE ? bracket + 2 : bracket + 1,
  };
  if (!isInRange(header)) return null;
  marks?.push(
    { kind: 'severity', start, end: start + 1 },
    { kind: 'date', start: start + 1, end: clockStart - 1 },
    { kind: 'time', start: clockStart, end: clockEnd },
    { kind: 'pid', start: pidStart, end: pidEnd },
    { kind: 'file', start: fileStart, end: colon },
    { kind: 'line', start: colon + 1, end: bracket },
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

function hasClockShape(text: string, start: number): boolean {
  return (
    text.charCodeAt(start - 1) === SPACE &&
    text.charCodeAt(start + 2) === COLON &&
    text.charCodeAt(start + 5) === COLON &&
    text.charCodeAt(start + 8) === DOT &&
    text.charCodeAt(start + CLOCK_LENGTH) === SPACE
  );
}

function sixDigits(text: string, at: number): number {
  const high = twoDigits(text, at);
  const middle = twoDigits(text, at + 2);
  const low = twoDigits(text, at + 4);
  return (high | middle | low) < 0 ? -1 : high * 10_000 + middle * 100 + low;
}

/** A file name may hold spaces and colons, so it ends only at the first `:digits] `. Returns -1 if there is none. */
function findLineNumberColon(text: string, fileStart: number, end: number): number {
  const limit = Math.min(end - 2, fileStart + MAX_FILE_LENGTH + 1);
  for (let at = fileStart + 1; at < limit; at++) {
    const code = text.charCodeAt(at);
    if (code === LF) break;
    if (code !== COLON || !isDigit(text.charCodeAt(at + 1))) continue;
    const bracket = skipDigits(text, at + 1, Math.min(end - 1, at + 1 + MAX_LINE_DIGITS));
    if (text.charCodeAt(bracket) !== CLOSE_BRACKET) continue;
    const next = bracket + 1 < end ? text.charCodeAt(bracket + 1) : SPACE;
    // A colour code may close a coloured header.
    if (next === SPACE || next === ESCAPE || next === LF) return at;
  }
  return -1;
}
