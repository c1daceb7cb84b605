import type { Timestamp } from '../../index.js';
import { A_COMMON_YEAR, A_LEAP_YEAR, isLeapDay, utcDateTime, wallMs } from '../../time/calendar.js';

/** The time `durationMicros` before another, on the same clock and dated in the same way. */
export function earlierBy(time: Timestamp, durationMicros: number): Timestamp {
  const micros = time.microsecond - durationMicros;
  const seconds = Math.floor(micros / 1e6);
  // As in `elapsedMs`, an unknown year has 29 February only if the time is on it.
  const year = time.year ?? (isLeapDay(time) ? A_LEAP_YEAR : A_COMMON_YEAR);
  const clock = { ...utcDateTime(wallMs(year, time) + seconds * 1000), microsecond: micros - seconds * 1e6 };
  return time.year === null
    ? { ...time, ...clock, year: null }
    : { ...time, ...clock, epochMicros: time.epochMicros - durationMicros };
}
