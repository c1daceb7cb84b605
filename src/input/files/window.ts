import { parseForeign } from '../../foreign/parse-foreign.js';
import type { KlogEntry } from '../../model/entry.js';
import { msSinceMidnight, type DateTime, type Timestamp, type WallClock } from '../../model/timestamp.js';
import { describe, epochMsOfDate } from '../../support/arguments.js';
import { A_LEAP_YEAR, microsIntoYear, utcDateTime, wallMs } from '../../time/calendar.js';
import { offsetMsOf } from '../../time/timestamps.js';
import { parseOffsetMs, epochMsInZone, type Zone } from '../../time/zone.js';

type WrittenTime = string | Date | number | undefined;

/** Whether an entry is in the window. It is called with each entry of one file, in order, and the name of its log. */
export type WindowTest = (log: string, entry: KlogEntry) => boolean;

/** One end of a window. */
interface Bound {
  /**
   * How much of a time the caller wrote. A `'clock'` is a time of day, a `'day'` adds the month and day, a `'date'`
   * adds the year, and an `'instant'` adds the zone.
   */
  readonly kind: 'clock' | 'day' | 'date' | 'instant';
  /** The time itself, which for an `'instant'` is in UTC. */
  readonly time: DateTime;
}

/** Matches a year, a month and day, a clock and a zone. Each is optional, but the day or the clock must be there. */
const TIME =
  /^(?:(?:(\d{4})-)?(\d\d-\d\d)(?:[T ](?=\d)|$))?(?:((?:[01]\d|2[0-3]):\d\d(?::\d\d)?)((?<=:\d\d:\d\d)\.\d+)?(Z|[-+]\d\d:?\d\d)?)?$/;

/**
 * Checks `since` and `until`, and returns a function that creates the test for each file, or `null` if neither is set.
 * `guessesYear` says that a file which shows no year is dated by its mtime.
 */
export function toWindow(
  options: { readonly since?: WrittenTime; readonly until?: WrittenTime },
  zone: Zone | null,
  guessesYear: boolean,
): (() => WindowTest) | null {
  const [since, until] = [readBound('since', options.since), readBound('until', options.until)];
  if (since === null && until === null) return null;

  // A window from 23:50 to 00:10 crosses midnight, and one from 12-31 to 01-02 crosses New Year.
  const wraps =
    since?.kind === until?.kind &&
    (since?.kind === 'clock' || since?.kind === 'day') &&
    microsOf(since.kind, A_LEAP_YEAR, since.time) > microsOf(since.kind, A_LEAP_YEAR, (until ?? since).time);

  function isInside(time: Timestamp): boolean {
    const isYearShown = time.year !== null && !(guessesYear && time.yearFrom === 'reference');
    return (isYearShown ? [time.year] : likelyYears(time, since, until)).some((year) => {
      const hasBegun = since === null || hasReached(since, time, year, zone);
      const hasEnded = until !== null && hasReached(until, time, year, zone);
      return wraps ? hasBegun || !hasEnded : hasBegun && !hasEnded;
    });
  }

  return () => {
    const logsOutside = new Set<string>();
    return (log, entry) => {
      const { timestamp } = parseForeign(entry);
      if (timestamp !== null) logsOutside[isInside(timestamp) ? 'delete' : 'add'](log);
      return !logsOutside.has(log) || (entry.kind === 'text' && entry.diagnostics.length > 0);
    };
  };
}

/** Whether the time, placed in the given year, is at the bound or after it. `zone` comes from the `timeZone` option. */
function hasReached({ kind, time: bound }: Bound, time: Timestamp, year: number, zone: Zone | null): boolean {
  if (kind !== 'instant') return microsOf(kind, year, time) >= microsOf(kind, bound.year, bound);
  const isZoneKnown = year === time.year && time.zoneFrom !== 'assumed';
  const itsZone = (isZoneKnown ? null : zone) ?? (time.year === null ? 0 : offsetMsOf(time));
  return (
    epochMsInZone(itsZone, wallMs(year, time), -Infinity) * 1000 + time.microsecond >= microsOf(kind, bound.year, bound)
  );
}

/**
 * Converts to microseconds only those parts of a time that a bound of this kind has, so that the two can be compared.
 */
function microsOf(kind: Bound['kind'], year: number, time: WallClock): number {
  if (kind === 'day') return microsIntoYear(A_LEAP_YEAR, time);
  return (kind === 'clock' ? msSinceMidnight(time) : wallMs(year, time)) * 1000 + time.microsecond;
}

/**
 * The years that a record may be from when its log shows none. These are the years of the window, which may cross New
 * Year. The year that the mtime gave is only an upper limit, because copying a file makes its mtime later.
 */
function likelyYears({ month, year }: Timestamp, since: Bound | null, until: Bound | null): number[] {
  const [from, to] = [since, until].map((bound) =>
    bound?.kind === 'date' || bound?.kind === 'instant' ? bound.time : null,
  );
  const years = [from?.year ?? to?.year ?? A_LEAP_YEAR];
  if (from && (to || (from.month === 12 && month === 1))) years.push(from.year + 1);
  else if (!from && to && to.month === 1 && month === 12) years.push(to.year - 1);
  return years.map((each) => Math.min(each, year ?? Infinity));
}

function readBound(name: string, value: WrittenTime): Bound | null {
  if (value === undefined) return null;
  const epochMs = epochMsOfDate(value) ?? value;
  const bound: Bound | null =
    typeof epochMs === 'number'
      ? { kind: 'instant', time: utcDateTime(epochMs) }
      : typeof value === 'string'
        ? parseBound(value)
        : null;
  if (bound !== null && !Number.isNaN(bound.time.year)) return bound;
  const expected = 'a time such as 10:03, "04-12 10:03:30" or 2026-04-12T10:03:00Z, a Date or epoch milliseconds';
  const message = `${name} must be ${expected}, but got ${describe(value)}.`;
  throw typeof epochMs === 'number' || typeof value === 'string' ? new RangeError(message) : new TypeError(message);
}

function parseBound(text: string): Bound | null {
  const [whole, year, day, clock = '00:00', fraction = '', zone] = TIME.exec(text) ?? [];
  const offsetMs = zone === undefined ? 0 : year === undefined ? null : parseOffsetMs(zone);
  const date = `${year ?? A_LEAP_YEAR}-${day ?? '01-01'}`;
  const localMs = Date.parse(`${date}T${clock}Z`);
  // Some engines read 30 February as a day in March.
  if (!whole || offsetMs === null || utcDateTime(localMs).day !== Number(date.slice(-2))) return null;
  const time = { ...utcDateTime(localMs - offsetMs), microsecond: Math.round(Number(`0${fraction}`) * 1e6) };
  return { kind: zone ? 'instant' : year ? 'date' : day ? 'day' : 'clock', time };
}
