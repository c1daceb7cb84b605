import type { DatedTimestamp, Timestamp, UndatedTimestamp, WallClock } from '../model/timestamp.js';
import { wallMs } from './calendar.js';

/** `epochMs` is that of the clock's whole second. */
export function dated(
  clock: WallClock,
  year: number,
  epochMs: number,
  yearFrom: DatedTimestamp['yearFrom'],
  zoneFrom: DatedTimestamp['zoneFrom'],
): DatedTimestamp {
  const { month, day, hour, minute, second, microsecond } = clock;
  const epochMicros = epochMs * 1000 + microsecond;
  return { year, month, day, hour, minute, second, microsecond, epochMicros, yearFrom, zoneFrom };
}

export function undated({ month, day, hour, minute, second, microsecond }: WallClock): UndatedTimestamp {
  return {
    year: null,
    month,
    day,
    hour,
    minute,
    second,
    microsecond,
    epochMicros: null,
    yearFrom: null,
    zoneFrom: null,
  };
}

/** How far the timestamp's wall clock is ahead of UTC; 0 if it is undated. */
export function offsetMsOf(time: Timestamp): number {
  if (time.year === null) return 0;
  return wallMs(time.year, time) - Math.round((time.epochMicros - time.microsecond) / 1e6) * 1000;
}
