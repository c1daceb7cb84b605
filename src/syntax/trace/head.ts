import { scanDurationMs } from '../../model/duration.js';
import { dateTimeOf, isInRange, type DateTime } from '../../model/timestamp.js';
import type { Marks } from '../../model/token.js';
import type { TraceFields } from '../../model/trace.js';
import { CLOSE_PAREN, COLON, hasAt, OPEN_PAREN, SPACE, fixedDigits, UPPER_T } from '../characters.js';
import { scanQuoted } from '../go-string.js';
import { scanTraceFields } from './fields.js';

/** What a Trace block's first line says. */
export interface TraceHead {
  readonly name: string;
  readonly fields: TraceFields;
  readonly start: DateTime;
  /** The 2017 form prints its total only at the end. */
  readonly totalMs: number | null;
  /** Whether steps have clocks and nest, as they do from Kubernetes 1.19. */
  readonly isNested: boolean;
}

export const MONTH_NAMES = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
export const ID_START = 'Trace['.length;

const MARKER = /Trace\[\d{1,20}\]: (?=")/y;
const TOTAL_OPENING = ' (total time: ';
const START = / \(\d\d-...-\d{4} \d\d:\d\d:\d\d\.\d{3}\)/y;
const START_LENGTH = ' (28-Apr-2026 04:55:45.959)'.length;
const OLD_START = /^ \(started:? (\d{4})-(\d\d)-(\d\d) (\d\d):(\d\d):(\d\d)(?:\.(\d{1,9}))? [^()]*\)$/;

/** If a Trace block starts here, what each of its lines starts with: `Trace[7]: `, or nothing in the 2017 form. */
export function scanTraceMarker(text: string, start: number, end: number): string | null {
  if (start + ID_START >= end || text.charCodeAt(start) !== UPPER_T) return null;
  MARKER.lastIndex = start;
  if (MARKER.test(text)) return MARKER.lastIndex < end ? text.slice(start, MARKER.lastIndex) : null;
  return hasAt(text, 'Trace "', start) ? '' : null;
}

/** Reads the name from the left and the timing from the right, since the fields between them may hold anything. */
export function scanTraceHead(text: string, start: number, end: number, marks: Marks): TraceHead | null {
  const name = scanQuoted(text, start, end);
  if (name === null || text.charCodeAt(end - 1) !== COLON || text.charCodeAt(end - 2) !== CLOSE_PAREN) return null;
  let totalStart = end - '):'.length;
  while (totalStart > name.end && text.charCodeAt(totalStart - 1) !== SPACE) totalStart--;
  const lastOpening = totalStart - TOTAL_OPENING.length;
  const hasTotal = lastOpening >= name.end && hasAt(text, TOTAL_OPENING, lastOpening);
  const totalMs = hasTotal ? scanDurationMs(text, totalStart, end - 2) : null;
  if (hasTotal && totalMs === null) return null;

  const dateEnd = hasTotal ? lastOpening : end - 1;
  const nestedStart = hasTotal && dateEnd - START_LENGTH >= name.end ? readStart(text, dateEnd - START_LENGTH) : null;
  const dateOpening = nestedStart === null ? openingBefore(text, name.end, dateEnd) : dateEnd - START_LENGTH;
  const started = nestedStart ?? readOldStart(text.slice(dateOpening, dateEnd));
  if (started === null || !isInRange(started)) return null;

  marks?.push({ kind: 'trace-name', start, end: name.end });
  const fields = scanTraceFields(text, name.end + 1, dateOpening, marks);
  marks?.push({ kind: 'value', start: dateOpening + ' ('.length, end: dateEnd - 1 });
  if (hasTotal) marks?.push({ kind: 'duration', start: totalStart, end: end - 2 });
  return { name: name.value, fields, start: started, totalMs, isNested: nestedStart !== null };
}

/** Whether a first line ends as it does from Kubernetes 1.19, when an END line always follows. */
export function hasNestedTiming(text: string, start: number, end: number): boolean {
  const dateOpening = openingBefore(text, start, end) - START_LENGTH;
  return dateOpening >= start && readStart(text, dateOpening) !== null;
}

/** The index of the space before the last `(`, or `start`. */
function openingBefore(text: string, start: number, end: number): number {
  let at = end - 1;
  while (at > start && text.charCodeAt(at) !== OPEN_PAREN) at--;
  return Math.max(start, at - 1);
}

/** Reads ` (28-Apr-2026 04:55:45.959)`. */
function readStart(text: string, at: number): DateTime | null {
  START.lastIndex = at;
  const month = START.test(text) ? MONTH_NAMES.indexOf(text.slice(at + 5, at + 8)) + 1 : 0;
  if (month === 0) return null;
  return {
    year: fixedDigits(text, at + 9, 4),
    month,
    day: fixedDigits(text, at + 2, 2),
    hour: fixedDigits(text, at + 14, 2),
    minute: fixedDigits(text, at + 17, 2),
    second: fixedDigits(text, at + 20, 2),
    microsecond: fixedDigits(text, at + 23, 3) * 1000,
  };
}

/** Reads ` (started: 2019-02-08 03:26:45.72514 +0000 UTC m=+12711.4)`. */
function readOldStart(printed: string): DateTime | null {
  const match = OLD_START.exec(printed);
  return match && dateTimeOf(match);
}
