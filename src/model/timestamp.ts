/** The clock as logged; UTC for the JSON format. */
export interface WallClock {
  /** 1 to 12. */
  readonly month: number;
  readonly day: number;
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly microsecond: number;
}

/** klog writes no year and no zone. The year is never invented, and the source of each is stated. */
export type Timestamp = DatedTimestamp | UndatedTimestamp;

/** A wall clock whose year is known, which makes it an instant. */
export interface DatedTimestamp extends WallClock {
  readonly year: number;
  readonly epochMicros: number;
  /** A record that is dated from its neighbour reports the neighbour's source. */
  readonly yearFrom: 'record' | 'option' | 'envelope' | 'trace' | 'preamble' | 'reference' | (string & {});
  readonly zoneFrom: 'record' | 'option' | 'envelope' | 'assumed' | (string & {});
}

/** A wall clock in a log that does not show its year. Pass `year` or `referenceDate` to date it. */
export interface UndatedTimestamp extends WallClock {
  readonly year: null;
  readonly epochMicros: null;
  readonly yearFrom: null;
  readonly zoneFrom: null;
}

/** A wall clock that was printed with its year. */
export interface DateTime extends WallClock {
  readonly year: number;
}

export const MS_PER_DAY = 86_400_000;
/** Years are printed with four digits. */
export const YEAR_10000_EPOCH_MS = 253_402_300_800_000;

const MAX_DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** Whether some year has this date and time. */
export function isInRange({ month, day, hour, minute, second, microsecond }: WallClock): boolean {
  const isDate = day >= 1 && day <= (MAX_DAYS_IN_MONTH[month - 1] ?? 0);
  const isTime = hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60;
  return isDate && isTime && microsecond >= 0 && microsecond < 1e6;
}

/** Reads a match whose groups run from the year to the second, and perhaps a fraction. */
export function dateTimeOf([, year, month, day, hour, minute, second, fraction = '']: RegExpExecArray): DateTime {
  return {
    year: Number(year),
    month: Number(month),
    day: Number(day),
    hour: Number(hour),
    minute: Number(minute),
    second: Number(second),
    microsecond: Number(fraction.padEnd(6, '0').slice(0, 6)),
  };
}

/** Whole seconds only. */
export function msSinceMidnight(clock: WallClock): number {
  return ((clock.hour * 60 + clock.minute) * 60 + clock.second) * 1000;
}

/** In UTC with six decimals, such as `2026-04-28T04:55:21.398947Z`; `null` if undated. */
export function toIsoString(timestamp: Timestamp | null): string | null {
  const date = toDate(timestamp);
  return date && `${date.toISOString().slice(0, -4)}${String(timestamp?.microsecond).padStart(6, '0')}Z`;
}

/** The instant, truncated to milliseconds; `null` if undated. */
export function toDate(timestamp: Timestamp | null): Date | null {
  if (timestamp === null || timestamp.year === null) return null;
  const { epochMicros, microsecond } = timestamp;
  // Going through whole seconds stays exact after 2255, when `epochMicros` outgrows 2^53.
  return new Date(Math.round((epochMicros - microsecond) / 1e6) * 1000 + Math.floor(microsecond / 1000));
}
