import { describe } from '../support/arguments.js';
import { MS_PER_DAY } from '../model/timestamp.js';
import { wallMs } from './calendar.js';

/** A fixed offset from UTC in milliseconds, or a zone whose clocks change. */
export type Zone = number | ((localMs: number, notBeforeEpochMs: number) => number);

const MS_PER_MINUTE = 60_000;
const QUARTER_HOUR_MS = 15 * MS_PER_MINUTE;
/** Neighbouring records may be a little out of order. */
const DISORDER_MS = MS_PER_MINUTE;
const OFFSET = /^([-+])([01]\d|2[0-3])(?::?([0-5]\d))?$/;
/** Offsets that zones use beside the whole hours from -12 to +14, in hours. */
const PART_HOUR_OFFSETS = [-9.5, -4.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.5, 8.75, 9.5, 10.5, 12.75, 13.75];

/**
 * The instant at which the zone's clocks show `localMs`. A time that a clock change repeats is taken
 * as the first one, unless that would be well before `notBeforeEpochMs`.
 */
export function epochMsInZone(zone: Zone, localMs: number, notBeforeEpochMs: number): number {
  return localMs - (typeof zone === 'number' ? zone : zone(localMs, notBeforeEpochMs));
}

/** Reads `Z`, `+02:00`, `+0200` or `+02`. */
export function parseOffsetMs(text: string): number | null {
  if (text === 'Z') return 0;
  const [, sign, hours, minutes = '0'] = OFFSET.exec(text) ?? [];
  if (sign === undefined) return null;
  const magnitudeMs = (Number(hours) * 60 + Number(minutes)) * MS_PER_MINUTE;
  return sign === '-' ? 0 - magnitudeMs : magnitudeMs;
}

/** The offset that explains the gap between a local clock and UTC; `null` if no zone has one near it. */
export function nearestRealOffsetMs(gapMs: number): number | null {
  const quarters = Math.round(gapMs / QUARTER_HOUR_MS) + 0;
  const hours = quarters / 4;
  const isReal = Number.isInteger(hours) ? hours >= -12 && hours <= 14 : PART_HOUR_OFFSETS.includes(hours);
  return isReal ? quarters * QUARTER_HOUR_MS : null;
}

/** Reads the `timeZone` option. */
export function parseZone(name: unknown): Zone {
  const expected = "'UTC', an offset such as '+02:00' or an IANA name such as 'Europe/Berlin'";
  const problem = `timeZone must be ${expected}, but got ${describe(name)}.`;
  if (typeof name !== 'string') throw new TypeError(problem);
  const offsetMs = name === 'UTC' ? 0 : parseOffsetMs(name);
  if (offsetMs !== null) return offsetMs;
  const units = {
    year: 'numeric',
    month: 'numeric',
    day: 'numeric',
    hour: 'numeric',
    minute: 'numeric',
    second: 'numeric',
  } as const;
  try {
    return namedZone(new Intl.DateTimeFormat('en-US', { ...units, timeZone: name, hourCycle: 'h23' }));
  } catch (cause) {
    throw new RangeError(problem, { cause });
  }
}

const MAX_CACHED_DAYS = 1024;

function namedZone(format: Intl.DateTimeFormat): Zone {
  const offsetAt = (epochMs: number): number => {
    const parts = format.formatToParts(epochMs);
    const part = (type: string): number => Number(parts.find((candidate) => candidate.type === type)?.value);
    const time = { hour: part('hour'), minute: part('minute'), second: part('second'), microsecond: 0 };
    return wallMs(part('year'), { month: part('month'), day: part('day'), ...time }) - epochMs;
  };
  // `Intl` is slow, so the offsets are looked up once for each day.
  const days = new Map<number, ClockChange>();
  return (localMs, notBeforeEpochMs) => {
    const day = Math.floor(localMs / MS_PER_DAY);
    let change = days.get(day);
    if (change === undefined) {
      if (days.size === MAX_CACHED_DAYS) days.clear();
      change = findChange(offsetAt, (day - 1) * MS_PER_DAY, (day + 2) * MS_PER_DAY);
      days.set(day, change);
    }
    const { beforeMs, afterMs, atEpochMs } = change;
    const fitsBefore = localMs - beforeMs < atEpochMs;
    const fitsAfter = localMs - afterMs >= atEpochMs;
    return fitsAfter && (!fitsBefore || localMs - beforeMs < notBeforeEpochMs - DISORDER_MS) ? afterMs : beforeMs;
  };
}

/** The offsets on either side of an instant. They are equal when the clocks do not change. */
interface ClockChange {
  readonly beforeMs: number;
  readonly afterMs: number;
  readonly atEpochMs: number;
}

function findChange(offsetAt: (epochMs: number) => number, fromEpochMs: number, untilEpochMs: number): ClockChange {
  const beforeMs = offsetAt(fromEpochMs);
  const afterMs = offsetAt(untilEpochMs);
  let [low, high] = [fromEpochMs, untilEpochMs];
  while (beforeMs !== afterMs && high - low > 1000) {
    const middle = low + Math.floor((high - low) / 2000) * 1000;
    if (offsetAt(middle) === beforeMs) low = middle;
    else high = middle;
  }
  return { beforeMs, afterMs, atEpochMs: high };
}
