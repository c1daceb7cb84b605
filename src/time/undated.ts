import { MS_PER_DAY, type WallClock } from '../model/timestamp.js';
import { A_LEAP_YEAR, epochDay, microsIntoYear, utcDateTime } from './calendar.js';

const MICROS_PER_DAY = MS_PER_DAY * 1000;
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
