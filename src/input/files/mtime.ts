import { report } from '../../model/diagnostic.js';
import type { KlogEntry } from '../../model/entry.js';
import { MS_PER_DAY } from '../../model/timestamp.js';
import type { ParseOptions } from '../../parse/options.js';

const MS_PER_YEAR = 31_557_600_000; // 365.25 days

/** Whether the options give no year, so that it must come from the file or its mtime. */
export function needsYear({ year, referenceDate, after }: ParseOptions): boolean {
  return (year ?? referenceDate ?? after?.year ?? null) === null;
}

/**
 * How long after the mtime a record lies, if the mtime gave its year. One day is subtracted, since the zone may be
 * unknown.
 */
function msAfterMtime({ timestamp }: KlogEntry, mtimeMs: number): number {
  return timestamp?.yearFrom === 'reference' ? timestamp.epochMicros / 1000 - mtimeMs - MS_PER_DAY : 0;
}

/**
 * Returns the `referenceDate` with which these entries end before the mtime, or `null` if they already do. The option
 * dates a log's first record, while the mtime is the time of its last. So with the mtime as the option, a log that
 * spans more than a year is dated too late.
 */
export function findEarlierReference(entries: readonly KlogEntry[], mtimeMs: number | undefined): number | null {
  if (mtimeMs === undefined) return null;
  const lateMs = entries.reduce((most, entry) => Math.max(most, msAfterMtime(entry, mtimeMs)), 0);
  const firstMicros = entries.find(({ timestamp }) => timestamp?.yearFrom === 'reference')?.timestamp?.epochMicros ?? 0;
  // The result lies half a year after the first record's true time, so that no leap day or zone can change the year.
  return lateMs === 0 ? null : Math.max(0, firstMicros / 1000 - (Math.ceil(lateMs / MS_PER_YEAR) - 0.5) * MS_PER_YEAR);
}

/**
 * Adds `year-conflict` to the records that lie after the mtime. A stream has already handed out the earlier records, so
 * it cannot correct their year.
 */
export function reportAfterMtime(entries: KlogEntry[], mtimeMs: number): KlogEntry[] {
  const message =
    "The record is dated after its file's mtime, so the log began in an earlier year than was assumed, and all its " +
    'dates are too late. Pass the `year` of its first record.';
  for (const entry of entries) if (msAfterMtime(entry, mtimeMs) > 0) report(entry, 'year-conflict', message);
  return entries;
}
