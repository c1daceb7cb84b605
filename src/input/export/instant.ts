import { findHeader, scanHeader } from '../../syntax/header/header.js';
import { MONTH_NAMES } from '../../syntax/trace/head.js';
import { A_LEAP_YEAR, wallMs } from '../../time/calendar.js';
import { parseStamp } from '../../time/stamp.js';

/** A time to sort by. One number cannot hold nanoseconds since 1970. */
export interface Instant {
  readonly wholeMs: number;
  readonly fraction: number;
}

const FRACTION = /:\d\d[.,](\d{1,15})/;
const DAY_AND_CLOCK = / (\d\d?) (\d\d):(\d\d):(\d\d)/;
const JSON_TIME = /^\{"ts":([\d.e+]{1,40})/;

export function compareInstants(a: Instant, b: Instant): number {
  return a.wholeMs - b.wholeMs || a.fraction - b.fraction;
}

/** Reads a collector's time. journald's has no year, and a month that is not named in English is taken for January. */
export function instantOfStamp(text: string): Instant | null {
  const fraction = Number(`0.${FRACTION.exec(text)?.[1] ?? '0'}`);
  const stamp = parseStamp(text);
  if (stamp !== null) return { wholeMs: wallMs(stamp.shown.year, stamp.shown) - (stamp.offsetMs ?? 0), fraction };
  const [, day, hour = 0, minute = 0, second = 0] = DAY_AND_CLOCK.exec(text)?.map(Number) ?? [];
  if (day === undefined) return null;
  const month = MONTH_NAMES.indexOf(text.slice(0, 3)) + 1 || 1;
  return { wholeMs: wallMs(A_LEAP_YEAR, { month, day, hour, minute, second, microsecond: 0 }), fraction };
}

/** The clock of the first header in the text, or of a JSON record. */
export function instantOfHeader(text: string): Instant | null {
  const [, ts] = JSON_TIME.exec(text) ?? [];
  if (ts !== undefined) return { wholeMs: Number(ts), fraction: 0 };
  const start = findHeader(text);
  const header = start < 0 ? null : scanHeader(text, start, text.length);
  return header && { wholeMs: wallMs(A_LEAP_YEAR, header), fraction: header.microsecond / 1e6 };
}
