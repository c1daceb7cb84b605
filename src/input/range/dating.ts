import { isRecord } from '../../model/entry.js';
import { MS_PER_DAY, type Timestamp } from '../../model/timestamp.js';
import { nearestYear, wallMs } from '../../time/calendar.js';
import { offsetMsOf } from '../../time/timestamps.js';
import { toEpochMs, type Zone } from '../../time/zone.js';
import { parseKlog } from '../text.js';
import { BoundaryFinder, type Boundary } from './boundaries.js';
import type { SeekableLog } from './head.js';

/** A boundary with the year that a parse of the whole log gives its record. */
export interface DatedBoundary extends Boundary {
  readonly year: number;
}

/**
 * Boundaries that seem further apart than this might be more than half a year apart, so the log is read between them.
 */
const MAX_TRUSTED_GAP_MS = 30 * MS_PER_DAY;
const MAX_HALVINGS = 5;

/** Dates a log's boundaries, from its first on; `null` if nothing gives a year. */
export async function dateBoundaries(
  seekable: SeekableLog,
  boundaries: readonly Boundary[],
): Promise<DatedBoundary[] | null> {
  const knownIndex = Math.max(
    0,
    boundaries.findIndex(({ knownYear }) => knownYear !== null),
  );
  const boundary = boundaries[knownIndex];
  const year = boundary?.knownYear ?? yearByReference(seekable);
  if (boundary === undefined || year === null) return null;

  const known = { ...boundary, year };
  const earlier = await dateInTurn(seekable, known, boundaries.slice(0, knownIndex).reverse());
  return [...earlier.reverse(), known, ...(await dateInTurn(seekable, known, boundaries.slice(knownIndex + 1)))];
}

/** Dates a boundary from one on either side of it, as the parser dates a record from its neighbour. */
export async function dateBoundary(
  seekable: SeekableLog,
  neighbour: DatedBoundary,
  boundary: Boundary,
  halvings = MAX_HALVINGS,
): Promise<DatedBoundary> {
  if (boundary.knownYear !== null) return { ...boundary, year: boundary.knownYear };
  const year = nearestYear(boundary.timestamp, { ...neighbour.timestamp, year: neighbour.year });
  const gapMs = Math.abs(wallMs(year, boundary.timestamp) - wallMs(neighbour.year, neighbour.timestamp));
  if (gapMs <= MAX_TRUSTED_GAP_MS || halvings === 0) return { ...boundary, year };

  const halfway = Math.ceil((neighbour.start + boundary.start) / 2);
  const middle = await new BoundaryFinder(seekable).find(halfway, Math.max(neighbour.start, boundary.start));
  if (middle === null) return { ...boundary, year };
  return dateBoundary(seekable, await dateBoundary(seekable, neighbour, middle, halvings - 1), boundary, halvings - 1);
}

async function dateInTurn(
  seekable: SeekableLog,
  known: DatedBoundary,
  boundaries: readonly Boundary[],
): Promise<DatedBoundary[]> {
  const dated: DatedBoundary[] = [];
  for (const boundary of boundaries) dated.push(await dateBoundary(seekable, dated.at(-1) ?? known, boundary));
  return dated;
}

function yearByReference({ head, framing, options: { referenceDate, timeZone } }: SeekableLog): number | null {
  return parseKlog(head.first.raw, { ...framing, referenceDate, timeZone }).find(isRecord)?.timestamp.year ?? null;
}

/**
 * When a boundary's record was written, in epoch milliseconds. The two differ in an hour that a clock change repeats.
 * Only the records before the boundary could tell which is right, so no range starts there.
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
