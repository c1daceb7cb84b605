import { report } from '../../model/diagnostic.js';
import type { KlogEntry } from '../../model/entry.js';
import { MS_PER_DAY } from '../../model/timestamp.js';
import type { ParseOptions } from '../../parse/options.js';

const MS_PER_YEAR = 31_557_600_000; // 365.25 days

/** Whether the caller has left the year to the file. */
export function needsYear({ year, referenceDate, after }: ParseOptions): boolean {
  return (year ?? referenceDate ?? after?.year ?? null) === null;
}

/** How far a record that was dated by the mtime lies after it. A day is forgiven, since the zone may be unknown. */
function msAfterMtime({ timestamp }: KlogEntry, mtimeMs: number): number {
  return timestamp?.yearFrom === 'reference' ? timestamp.epochMicros / 1000 - mtimeMs - MS_PER_DAY : 0;
}

/**
 * `referenceDate` places a log's first record, but an mtime is the time of its last. So a log of over a year comes out
 * too late. Returns the `referenceDate` with which these entries end before the mtime; `null` if they already do.
 */
export function findEarlierReference(entries: readonly KlogEntry[], mtimeMs: number | undefined): number | null {
  if (mtimeMs === undefined) return null;
  const lateMs = entries.reduce((most, entry) => Math.max(most, msAfterMtime(entry, mtimeMs)), 0);
  const firstMicros = entries.find(({ timestamp }) => timestamp?.yearFrom === 'reference')?.timestamp?.epochMicros ?? 0;
  // It lies half a year after the first record's true time, so that no leap day or zone can change the year.
  return lateMs === 0 ? null : Math.max(0, firstMicros / 1000 - (Math.ceil(lateMs / MS_PER_YEAR) - 0.5) * MS_PER_YEAR);
}

/** A stream learns too late that it began in an earlier year, and can only say so. */
export function reportAfterMtime(entries: KlogEntry[], mtimeMs: number): KlogEntry[] {
  const message =
    "The record is dated after its file's mtime, so the log began in an earlier year than was assumed, and all its " +
    'dates are too late. Pass the `year` of its first record.';
  for (const entry of entries) if (msAfterMtime(entry, mtimeMs) > 0) report(entry, 'year-conflict', message);
  return entries;
}
