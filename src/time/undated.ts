import { MS_PER_DAY, type Timestamp, type WallClock } from '../model/timestamp.js';
import { A_COMMON_YEAR, A_LEAP_YEAR, epochDay, isLeapDay, microsIntoYear, utcDateTime } from './calendar.js';

/**
 * Returns the milliseconds from one timestamp to another, which are negative if `to` is the earlier one.
 *
 * If either has no year, their clocks are compared the short way round the year, so 1 January comes a day after 31
 * December. That year is taken to have a 29 February only if one of the two is on that day.
 *
 * @example
 * ```ts
 * const [first, second] = parseKlog(
 *   'I1231 23:59:59.500000       1 main.go:3] before\nI0101 00:00:01.000000       1 main.go:3] after\n',
 * ).filter(isRecord);
 * if (first && second) console.log(elapsedMs(first.timestamp, second.timestamp)); // 1500
 * ```
 *
 * @category Time
 */
export function elapsedMs(from: Timestamp, to: Timestamp): number {
  if (from.epochMicros !== null && to.epochMicros !== null) return (to.epochMicros - from.epochMicros) / 1000;
  const isLeap = isLeapDay(from) || isLeapDay(to);
  const year = isLeap ? A_LEAP_YEAR : A_COMMON_YEAR;
  const yearMicros = (isLeap ? 366 : 365) * MS_PER_DAY * 1000;
  const forward = microsIntoYear(year, to) - microsIntoYear(year, from);
  const isLongWay = Math.abs(forward) > yearMicros / 2;
  return (isLongWay ? forward - Math.sign(forward) * yearMicros : forward) / 1000;
}

const MICROS_PER_DAY = 86_400_000_000;
const DAYS_BEFORE_JULY = 182;

/** Places a clock that has no year in a leap year. */
export function microsFromJanuary(clock: WallClock): number {
  return microsIntoYear(A_LEAP_YEAR, clock);
}

/** As `microsFromJanuary`, but in a year that starts on 1 July, in which December comes before January. */
export function microsFromJuly(clock: WallClock): number {
  return microsFromJanuary(clock) + (clock.month < 7 ? 366 - DAYS_BEFORE_JULY : -DAYS_BEFORE_JULY) * MICROS_PER_DAY;
}

/** The inverse of `microsFromJanuary`. */
export function clockFromJanuary(micros: number): WallClock {
  return utcDateTime(epochDay(A_LEAP_YEAR, 1, 1) * MS_PER_DAY + micros / 1000);
}
