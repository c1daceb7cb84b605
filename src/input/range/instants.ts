import type { Timestamp } from '../../model/timestamp.js';
import { wallMs } from '../../time/calendar.js';
import { offsetMsOf } from '../../time/timestamps.js';
import { toEpochMs, type Zone } from '../../time/zone.js';

/**
 * When a cut's record was written, in epoch milliseconds. The two differ in an hour that a clock change repeats.
 * Only the records before the cut could tell which is right, so no range starts there.
 */
export interface Instants {
  readonly earliestMs: number;
  readonly latestMs: number;
}

/** `zone` is that of the `timeZone` option, which the timestamp was read without. */
export function instantsOf({ year, timestamp }: { year: number; timestamp: Timestamp }, zone: Zone | null): Instants {
  const isAbsolute = timestamp.zoneFrom === 'record';
  const localMs = wallMs(isAbsolute ? timestamp.year : year, timestamp) + timestamp.microsecond / 1000;
  const itsZone = isAbsolute ? 0 : (zone ?? zoneOffsetMs(timestamp));
  return { earliestMs: toEpochMs(itsZone, localMs, -Infinity), latestMs: toEpochMs(itsZone, localMs, Infinity) };
}

export function zoneOffsetMs(timestamp: Timestamp): number {
  return timestamp.year === null ? 0 : offsetMsOf(timestamp);
}

export function isAmbiguous({ earliestMs, latestMs }: Instants): boolean {
  return earliestMs !== latestMs;
}
