import { MS_PER_DAY, msSinceMidnight, type DateTime, type WallClock } from '../model/timestamp.js';

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
const LEAP_DAYS_BEFORE_1970 = 477;

/** Stands in for an unknown year, since it has every date. */
export const A_LEAP_YEAR = 2000;
export const A_COMMON_YEAR = 2001;

function isLeapYear(year: number): boolean {
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}

export function isLeapDay({ month, day }: WallClock): boolean {
  return month === 2 && day === 29;
}

export function existsIn(year: number, clock: WallClock): boolean {
  return !isLeapDay(clock) || isLeapYear(year);
}

/** Counts days from 1 January 1970. */
export function epochDay(year: number, month: number, day: number): number {
  const past = month > 2 ? year : year - 1;
  const centuries = Math.floor(past / 100);
  const leapDays = (past >> 2) - centuries + (centuries >> 2) - LEAP_DAYS_BEFORE_1970;
  return (year - 1970) * 365 + leapDays + (DAYS_BEFORE_MONTH[month - 1] ?? NaN) + day - 1;
}

/** The clock's whole seconds as epoch milliseconds, as if it were in UTC. */
export function wallMs(year: number, clock: WallClock): number {
  return epochDay(year, clock.month, clock.day) * MS_PER_DAY + msSinceMidnight(clock);
}

/** Microseconds from 1 January of the given year. */
export function microsIntoYear(year: number, clock: WallClock): number {
  return (wallMs(year, clock) - epochDay(year, 1, 1) * MS_PER_DAY) * 1000 + clock.microsecond;
}

/** What a clock in UTC shows, to the nearest microsecond. */
export function utcDateTime(epochMs: number): DateTime {
  const wholeMs = Math.floor(epochMs / 1000) * 1000;
  const micros = Math.round((epochMs - wholeMs) * 1000);
  const date = new Date(wholeMs + Math.floor(micros / 1000));
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    microsecond: micros % 1e6,
  };
}

/** The year that puts the clock nearest to a known date. */
export function nearestYear(clock: WallClock, near: DateTime): number {
  if (clock.month === near.month) return near.year;
  const daysAfter = epochDay(near.year, clock.month, clock.day) - epochDay(near.year, near.month, near.day);
  return near.year + (daysAfter > 183 ? -1 : daysAfter < -183 ? 1 : 0);
}
