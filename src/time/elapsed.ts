import { MS_PER_DAY, type Timestamp } from '../model/timestamp.js';
import { A_COMMON_YEAR, A_LEAP_YEAR, isLeapDay, microsIntoYear } from './calendar.js';

/**
 * Signed. If either is undated, wall clocks are compared the short way round a year that has
 * 29 February only if one of them is on it.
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
