import { parseDurationMs } from '../model/duration.js';
import { isInRange, type DateTime } from '../model/timestamp.js';
import type { Marks } from '../model/token.js';
import type { TraceFields } from '../model/trace.js';
import { skipDigits, twoDigits, UPPER_T } from './characters.js';
import { scanQuoted } from './go-string.js';
import { scanTraceFields } from './trace-fields.js';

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

const MAX_ID_DIGITS = 20;
const TOTAL_OPENING = ' (total time: ';
// The pattern that ends a first line is short, so it is searched for in the line's last characters alone.
const MAX_START_LENGTH = 120;
const START = /^ \(\d\d-[A-Z][a-z]{2}-\d{4} \d\d:\d\d:\d\d\.\d{3}\)$/;
const START_LENGTH = ' (28-Apr-2026 04:55:45.959)'.length;
const OLD_START = / \(started:? ((\d{4})-(\d\d)-(\d\d) (\d\d):(\d\d):(\d\d)(?:\.(\d{1,9}))? [^()]*)\)$/;

/** If a Trace block starts here, what each of its lines starts with: `Trace[7]: `, or nothing in the 2017 form. */
export function scanTraceMarker(text: string, start: number, end: number): string | null {
  if (start + ID_START >= end || text.charCodeAt(start) !== UPPER_T) return null;
  if (text.startsWith('Trace "', start)) return '';
  if (!text.startsWith('Trace[', start)) return null;
  const idEnd = skipDigits(text, start + ID_START, Math.min(end, start + ID_START + MAX_ID_DIGITS));
  const isMarker = idEnd > start + ID_START && idEnd + 4 <= end && text.startsWith(']: "', idEnd);
  return isMarker ? text.slice(start, idEnd + ']: '.length) : null;
}

/** Reads the name from the left and the timing from the right, since the fields between them may hold anything. */
export function scanTraceHead(text: string, start: number, end: number, marks: Marks): TraceHead | null {
  const name = scanQuoted(text, start, end);
  if (name === null || !text.startsWith('):', end - 2)) return null;
  const rest = text.slice(name.end, end - 1);
  const totalAt = rest.lastIndexOf(TOTAL_OPENING);
  const totalMs = totalAt < 0 ? null : parseDurationMs(rest.slice(totalAt + TOTAL_OPENING.length, -1));
  const timing = totalMs === null ? rest : rest.slice(0, totalAt);

  const nestedStart = totalMs === null ? null : readStart(timing);
  const printed = nestedStart ?? readOldStart(timing);
  if (printed === null || !isInRange(printed.start)) return null;
  const timingEnd = name.end + timing.length;
  marks?.push({ kind: 'trace-name', start, end: name.end });
  const fields = scanTraceFields(text, name.end + 1, timingEnd - printed.length, marks);
  marks?.push({ kind: 'value', start: timingEnd - 1 - printed.dateLength, end: timingEnd - 1 });
  if (totalMs !== null) marks?.push({ kind: 'duration', start: timingEnd + TOTAL_OPENING.length, end: end - 2 });
  return { name: name.value, fields, start: printed.start, totalMs, isNested: nestedStart !== null };
}

interface PrintedStart {
  readonly start: DateTime;
  /** With the space before it and its parentheses. */
  readonly length: number;
  readonly dateLength: number;
}

/** Reads a final ` (28-Apr-2026 04:55:45.959)`. */
function readStart(timing: string): PrintedStart | null {
  const printed = timing.slice(-START_LENGTH);
  if (!START.test(printed)) return null;
  const start = {
    year: twoDigits(printed, 9) * 100 + twoDigits(printed, 11),
    month: MONTH_NAMES.indexOf(printed.slice(5, 8)) + 1,
    day: twoDigits(printed, 2),
    hour: twoDigits(printed, 14),
    minute: twoDigits(printed, 17),
    second: twoDigits(printed, 20),
    microsecond: Number(printed.slice(23, 26)) * 1000,
  };
  return { start, length: START_LENGTH, dateLength: START_LENGTH - ' ()'.length };
}

/** Reads a final ` (started: 2019-02-08 03:26:45.72514 +0000 UTC m=+12711.4)`. */
function readOldStart(timing: string): PrintedStart | null {
  const match = OLD_START.exec(timing.slice(-MAX_START_LENGTH));
  if (match === null) return null;
  const [printed, date = '', year, month, day, hour, minute, second, fraction = ''] = match;
  const start = {
    year: Number(year),
    month: Number(month),
    day: Number(day),
    hour: Number(hour),
    minute: Number(minute),
    second: Number(second),
    microsecond: Number(fraction.padEnd(6, '0').slice(0, 6)),
  };
  return { start, length: printed.length, dateLength: date.length };
}
