import type { Timestamp } from '../../index.js';

/** The time `durationMs` before another, on the same clock and dated in the same way. */
export function earlierBy(time: Timestamp, durationMs: number): Timestamp {
  const durationMicros = Math.round(durationMs * 1000);
  const micros = time.microsecond - durationMicros;
  const seconds = Math.floor(micros / 1e6);
  // As in `elapsedMs`, an unknown year has 29 February only if the time is on it.
  const standInYear = time.month === 2 && time.day === 29 ? 2000 : 2001;
  const date = new Date(0);
  date.setUTCFullYear(time.year ?? standInYear, time.month - 1, time.day);
  date.setUTCHours(time.hour, time.minute, time.second + seconds);
  const clock = {
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    microsecond: micros - seconds * 1e6,
  };
  if (time.year === null) return { ...time, ...clock };
  return { ...time, ...clock, year: date.getUTCFullYear(), epochMicros: time.epochMicros - durationMicros };
}
