import { isInRange, MS_PER_DAY, type DatedTimestamp, type DateTime, type WallClock } from '../model/timestamp.js';
import { fixedDigits, MINUS } from '../syntax/characters.js';
import { MONTH_NAMES } from '../syntax/trace/head.js';
import { A_LEAP_YEAR, wallMs } from './calendar.js';
import { dated } from './timestamps.js';
import { parseOffsetMs } from './zone.js';

/** A collector's time, if it has a year. */
export interface Stamp {
  readonly shown: DateTime;
  /** `null` if it names no zone. */
  readonly offsetMs: number | null;
  readonly minuteText: string;
  readonly offsetText: string;
}

const RFC_3339 = /^\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(?:[.,](\d+))?([Zz]|[-+][\d:]+)?$/;
const STARTS_WITH_YEAR = /^\d{4}-/;
const ENDS_WITH_ZONE = /(?:[Zz]|:\d\d[.,\d]{0,20}[-+][\d:]{2,5})$/;
const DAY_AND_CLOCK = / (\d\d?) (\d\d):(\d\d):(\d\d)/;
const FRACTION = /:\d\d[.,](\d{1,15})/;
const LEAP_YEAR_MS = 366 * MS_PER_DAY;
const SECOND_LENGTH = '2024-04-12T10:09:00'.length;
const MINUTE_LENGTH = '2024-04-12T10:09'.length;

/** Reads RFC 3339, which here may lack its zone. journald's `Apr 12 10:12:00` gives `null`. */
export function parseStamp(text: string): Stamp | null {
  const match = text.charCodeAt('2024'.length) === MINUS ? RFC_3339.exec(text) : null;
  if (match === null) return null;
  // `Number` on a group of the match is several times slower than reading the digits where they stand.
  const shown = {
    year: fixedDigits(text, 0, 4),
    month: fixedDigits(text, 5, 2),
    day: fixedDigits(text, 8, 2),
    hour: fixedDigits(text, 11, 2),
    minute: fixedDigits(text, 14, 2),
    second: fixedDigits(text, 17, 2),
    microsecond: fixedDigits((match[1] ?? '').padEnd(6, '0'), 0, 6),
  };
  if (!isInRange(shown)) return null;
  const offsetText = match[2] ?? '';
  return {
    shown,
    offsetMs: parseOffsetMs(offsetText === 'z' ? 'Z' : offsetText),
    minuteText: text.slice(0, MINUTE_LENGTH),
    offsetText,
  };
}

/** An RFC 3339 time with its clock as written. One that names no zone is taken to be in UTC. */
export function timestampOfStamp(text: string, from: 'record' | 'envelope'): DatedTimestamp | null {
  const stamp = parseStamp(text);
  if (stamp === null) return null;
  const { shown, offsetMs } = stamp;
  const epochMs = wallMs(shown.year, shown) - (offsetMs ?? 0);
  return dated(shown, shown.year, epochMs, from, offsetMs === null ? 'assumed' : from);
}

export function isInMinute(text: string, { minuteText, offsetText }: Stamp): boolean {
  const hasSameZone = offsetText === '' ? !ENDS_WITH_ZONE.test(text) : text.endsWith(offsetText);
  return hasSameZone && text.endsWith(minuteText, MINUTE_LENGTH);
}

/** A quick test for times as container runtimes write them. It is false for any other spelling. */
export function isSameUtcSecond(one: string, other: string): boolean {
  return one.endsWith('Z') && other.endsWith('Z') && one.slice(0, SECOND_LENGTH) === other.slice(0, SECOND_LENGTH);
}

/** Ranks a collector's time: 0 if it has no year, 1 if it has a year, and 2 if it has a zone too. */
export function stampRank(text: string): number {
  return STARTS_WITH_YEAR.test(text) ? (ENDS_WITH_ZONE.test(text) ? 2 : 1) : 0;
}

/** A time to sort by. It has two parts, because one number cannot hold the nanoseconds since 1970 exactly. */
export interface Instant {
  readonly wholeMs: number;
  readonly fractionMs: number;
  readonly hasYear: boolean;
}

/**
 * The signed milliseconds from one instant to another. Without years, it takes the shorter way, so 1 January is a day
 * after 31 December.
 */
export function msBetweenInstants(from: Instant, to: Instant): number {
  const gapMs = to.wholeMs - from.wholeMs + (to.fractionMs - from.fractionMs);
  return from.hasYear || to.hasYear ? gapMs : gapMs - Math.round(gapMs / LEAP_YEAR_MS) * LEAP_YEAR_MS;
}

export function instantOfClock(clock: WallClock): Instant {
  return { wholeMs: wallMs(A_LEAP_YEAR, clock), fractionMs: clock.microsecond / 1000, hasYear: false };
}

/** journald's time has no year, and a month that is not named in English is taken for January. */
export function instantOfStamp(text: string): Instant | null {
  const fractionMs = Number(`0.${FRACTION.exec(text)?.[1] ?? '0'}`) * 1000;
  const stamp = parseStamp(text);
  if (stamp !== null) {
    return { wholeMs: wallMs(stamp.shown.year, stamp.shown) - (stamp.offsetMs ?? 0), fractionMs, hasYear: true };
  }
  const [, day, hour = 0, minute = 0, second = 0] = DAY_AND_CLOCK.exec(text)?.map(Number) ?? [];
  if (day === undefined) return null;
  const month = MONTH_NAMES.indexOf(text.slice(0, 3)) + 1 || 1;
  return instantOfClock({ month, day, hour, minute, second, microsecond: fractionMs * 1000 });
}

/** The signed milliseconds from one collector's time to another; 0 if either cannot be read. */
export function msBetweenStamps(from: string, to: string): number {
  const [earlier, later] = from === to ? [] : [from, to].map(instantOfStamp);
  return earlier && later ? msBetweenInstants(earlier, later) : 0;
}

/** Whether a collector's time is before another. Most pairs are spelt alike and in order, which needs no parsing. */
export function isEarlier(stamp: string | null, than: string | null): boolean {
  if (stamp === null || than === null || (stamp.length === than.length && stamp >= than)) return false;
  return msBetweenStamps(than, stamp) < 0;
}
