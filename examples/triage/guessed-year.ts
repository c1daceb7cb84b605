import type { Timestamp } from 'klog-parser';

/** A log that shows no year is dated by its file's mtime, which a copy changes. Clocks are compared without it. */
export function withoutGuessedYear(time: Timestamp): Timestamp {
  return time.yearFrom === 'reference'
    ? { ...time, year: null, epochMicros: null, yearFrom: null, zoneFrom: null }
    : time;
}
