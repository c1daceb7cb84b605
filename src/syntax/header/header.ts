import type { Severity } from '../../model/entry.js';
import { isInRange, type WallClock } from '../../model/timestamp.js';
import type { Marks } from '../../model/token.js';
import { MAX_CALLER_LENGTH, scanCaller, type Caller } from './caller.js';
import { COLON, DOT, fixedDigits, skipSpaces, SPACE } from '../characters.js';

/**
 * A header such as `I0303 21:14:16.709255       1 options.go:220] `. It is a class because V8 may decide that the
 * objects of a literal are long-lived, and then allocates them slowly.
 */
export class Header implements WallClock {
  /** Only C++ glog writes it. */
  readonly year: number | null;
  readonly month: number;
  readonly day: number;
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly microsecond: number;

  /** A number is -1 where the text has no digits. */
  constructor(
    text: string,
    readonly start: number,
    clockStart: number,
    readonly severity: Severity,
    readonly caller: Caller,
    public bodyStart: number,
  ) {
    this.year = clockStart > start + 'I0303 '.length ? fixedDigits(text, start + 1, 4) : null;
    this.month = fixedDigits(text, clockStart - 5, 2);
    this.day = fixedDigits(text, clockStart - 3, 2);
    this.hour = fixedDigits(text, clockStart, 2);
    this.minute = fixedDigits(text, clockStart + 3, 2);
    this.second = fixedDigits(text, clockStart + 6, 2);
    this.microsecond = fixedDigits(text, clockStart + 9, 6);
  }
}

const CLOCK_LENGTH = '21:14:16.709255'.length;
const MIN_HEADER_LENGTH = 'I0303 21:14:16.709255]'.length;

/** No header is longer, which bounds how far a reader must look ahead. */
export const MAX_HEADER_LENGTH = 'I20240303 '.length + CLOCK_LENGTH + MAX_CALLER_LENGTH + ']\r\n'.length;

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
  // Looking for the bracket that ends a header is much quicker than looking for its start.
  if (!text.includes(']')) return -1;
  for (let at = nextHeaderCandidate(text, 0); at < text.length; at = nextHeaderCandidate(text, at + 1)) {
    if (scanHeader(text, at, text.length)) return at;
  }
  return -1;
}

export const NO_BREAK_SPACE = '\u00a0';

/** Web pages and mail keep a run of spaces by making them no-break spaces. */
export function withPlainSpaces(text: string): string {
  return text.includes(NO_BREAK_SPACE) ? text.replaceAll(NO_BREAK_SPACE, ' ') : text;
}

/**
 * Reads the header that starts exactly at `start`. Each digit is checked as it is read, because testing a pattern first
 * would double the cost.
 */
export function scanHeader(text: string, start: number, end: number): Header | null {
  const severity = start + MIN_HEADER_LENGTH <= end ? severityOfLetter(text.charCodeAt(start)) : null;
  if (severity === null) return null;
  const hasYear = text.charCodeAt(start + 5) !== SPACE;
  const clockStart = start + (hasYear ? 10 : 6);
  const clockEnd = clockStart + CLOCK_LENGTH;
  const hasPunctuation =
    text.charCodeAt(clockStart + 2) === COLON &&
    text.charCodeAt(clockStart + 5) === COLON &&
    text.charCodeAt(clockStart + 8) === DOT &&
    (!hasYear || text.charCodeAt(clockStart - 1) === SPACE);
  const caller = hasPunctuation ? scanCaller(text, clockEnd, end) : null;
  if (caller === null) return null;

  const bracket = clockEnd + caller.text.length;
  const bodyStart = bracket + 1 < end && text.charCodeAt(bracket + 1) === SPACE ? bracket + 2 : bracket + 1;
  const header = new Header(text, start, clockStart, severity, caller, bodyStart);
  return header.year !== -1 && isInRange(header) ? header : null;
}

/** As `scanHeader`, and marks the header's tokens. It stands apart so that the parser's bundle can leave it out. */
export function scanMarkedHeader(text: string, start: number, end: number, marks: Marks): Header | null {
  const header = scanHeader(text, start, end);
  if (header === null || marks === null) return header;
  const { pid, source, text: callerText } = header.caller;
  const clockStart = text.indexOf(' ', start) + 1;
  const clockEnd = clockStart + CLOCK_LENGTH;
  marks.push(
    { kind: 'severity', start, end: start + 1 },
    { kind: 'date', start: start + 1, end: clockStart - 1 },
    { kind: 'time', start: clockStart, end: clockEnd },
  );
  if (pid === null) return header;
  const fileEnd = clockEnd + callerText.lastIndexOf(':');
  const fileStart = fileEnd - source.file.length;
  // klog leaves the columns of pid 0 blank, and then the token is the last of those spaces.
  const pidStart = Math.min(skipSpaces(text, clockEnd, fileStart), fileStart - 2);
  marks.push(
    { kind: 'pid', start: pidStart, end: fileStart - 1 },
    { kind: 'file', start: fileStart, end: fileEnd },
    { kind: 'line', start: fileEnd + 1, end: clockEnd + callerText.length },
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
