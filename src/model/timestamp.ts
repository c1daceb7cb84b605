/**
 * The date and time as a header shows them, with no year and no zone. For the JSON format they are in UTC.
 *
 * @category Time
 */
export interface WallClock {
  /** The month, from 1 to 12. */
  readonly month: number;
  /** The day of the month, from 1 to 31. */
  readonly day: number;
  /** The hour, from 0 to 23. */
  readonly hour: number;
  /** The minute, from 0 to 59. */
  readonly minute: number;
  /** The second, from 0 to 59. */
  readonly second: number;
  /** The microseconds within the second, from 0 to 999,999. */
  readonly microsecond: number;
}

/**
 * When a record was written. klog writes no year and no zone, so a timestamp is dated only if the log or the options
 * give a year. Test `year !== null` to tell the two kinds apart.
 *
 * @category Time
 */
export type Timestamp = DatedTimestamp | UndatedTimestamp;

/**
 * A timestamp whose year is known, so that it stands for an instant.
 *
 * @category Time
 */
export interface DatedTimestamp extends WallClock {
  /** The year, which belongs to the month and day as they were logged. */
  readonly year: number;
  /** The instant, in microseconds since the start of 1970 in UTC. */
  readonly epochMicros: number;
  /**
   * Where the year came from: the record itself, the `year` option, a collector's time, a Trace, the lines at the top
   * of a log file, or the `referenceDate` option. A record that takes its year from a neighbour has the neighbour's
   * value.
   */
  readonly yearFrom: 'record' | 'option' | 'envelope' | 'trace' | 'preamble' | 'reference' | (string & {});
  /**
   * Where the zone came from: the record itself, the `timeZone` option or a collector's time. `'assumed'` means that
   * nothing gave a zone, and UTC was used.
   */
  readonly zoneFrom: 'record' | 'option' | 'envelope' | 'assumed' | (string & {});
}

/**
 * A timestamp in a log that does not show its year. Pass the `year` or `referenceDate` option to date it.
 *
 * @category Time
 */
export interface UndatedTimestamp extends WallClock {
  /** The year is unknown. */
  readonly year: null;
  /** Without a year, the instant is unknown. */
  readonly epochMicros: null;
  /** Nothing gave a year. */
  readonly yearFrom: null;
  /** No zone is applied to a timestamp that has no year. */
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

/** Reads a match whose groups are the year, month, day, hour, minute, second and perhaps a fraction, in that order. */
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

/** The time of day in milliseconds, without the fraction of the second. */
export function msSinceMidnight(clock: WallClock): number {
  return ((clock.hour * 60 + clock.minute) * 60 + clock.second) * 1000;
}

/**
 * Writes a timestamp in UTC with six decimals, such as `2026-04-28T04:55:21.398947Z`. Returns `null` if it has no year.
 *
 * @example
 * ```ts
 * const [entry] = parseKlog('I0412 10:00:00.000100       1 main.go:3] up\n', { year: 2026, timeZone: '+02:00' });
 * console.log(toIsoString(entry?.timestamp ?? null)); // 2026-04-12T08:00:00.000100Z
 * ```
 *
 * @category Time
 */
export function toIsoString(timestamp: Timestamp | null): string | null {
  const date = toDate(timestamp);
  return date && `${date.toISOString().slice(0, -4)}${String(timestamp?.microsecond).padStart(6, '0')}Z`;
}

/**
 * Converts a timestamp to a Date, which drops what is finer than a millisecond. Returns `null` if it has no year.
 *
 * @example
 * ```ts
 * const [entry] = parseKlog('I0412 10:00:00.123456       1 main.go:3] up\n', { year: 2026 });
 * console.log(toDate(entry?.timestamp ?? null)); // 2026-04-12T10:00:00.123Z
 * ```
 *
 * @category Time
 */
export function toDate(timestamp: Timestamp | null): Date | null {
  if (timestamp === null || timestamp.year === null) return null;
  const { epochMicros, microsecond } = timestamp;
  // Going through whole seconds stays exact after 2255, when `epochMicros` outgrows 2^53.
  return new Date(Math.round((epochMicros - microsecond) / 1e6) * 1000 + Math.floor(microsecond / 1000));
}
