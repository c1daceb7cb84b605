import { isRecord } from '../../model/entry.js';
import type { DatedTimestamp } from '../../model/timestamp.js';
import { nearestYear, wallMs } from '../../time/calendar.js';
import { dated, offsetMsOf } from '../../time/timestamps.js';
import { epochMsInZone } from '../../time/zone.js';
import { parseKlog } from '../text.js';
import { BoundaryFinder, type Boundary } from './boundaries.js';
import type { SeekableLog } from './seekable.js';

/** A boundary, dated as a parse of the whole log dates its record. */
export interface DatedBoundary extends Boundary {
  readonly timestamp: DatedTimestamp;
  /**
   * The earliest and the latest instant at which the record can have been written, in epoch milliseconds. They differ
   * only in the hour that repeats when clocks go back. Only earlier records could tell which is right, so no range
   * starts in that hour.
   */
  readonly earliestMs: number;
  readonly latestMs: number;
}

export function isAmbiguous({ earliestMs, latestMs }: DatedBoundary): boolean {
  return earliestMs !== latestMs;
}

/**
 * If two boundaries seem further apart than this, they might really be over half a year apart, and the nearest year
 * would be the wrong one. The log is then read between them.
 */
const MAX_TRUSTED_GAP_MS = 2_592_000_000; // 30 days
const MAX_HALVINGS = 5;

/**
 * Dates all the boundaries of a log. The first must be the start of the log. Returns `null` if nothing gives a year.
 */
export async function dateBoundaries(
  seekable: SeekableLog,
  boundaries: readonly Boundary[],
): Promise<DatedBoundary[] | null> {
  const knownIndex = Math.max(
    0,
    boundaries.findIndex(({ evidence }) => evidence !== null),
  );
  const boundary = boundaries[knownIndex];
  const evidence = boundary?.evidence ?? dateByOptions(seekable);
  if (boundary === undefined || evidence === null) return null;

  const known = dateNear(seekable, evidence, boundary);
  const earlier = await dateInTurn(seekable, known, boundaries.slice(0, knownIndex).reverse());
  return [...earlier.reverse(), known, ...(await dateInTurn(seekable, known, boundaries.slice(knownIndex + 1)))];
}

/** Dates a boundary from a neighbour, which may be before or after it, in the way that the parser dates a record. */
export async function dateBoundary(
  seekable: SeekableLog,
  neighbour: DatedBoundary,
  boundary: Boundary,
  halvings = MAX_HALVINGS,
): Promise<DatedBoundary> {
  const guess = dateNear(seekable, boundary.evidence ?? neighbour.timestamp, boundary);
  const isNear = Math.abs(guess.earliestMs - neighbour.earliestMs) <= MAX_TRUSTED_GAP_MS;
  if (boundary.evidence !== null || isNear || halvings === 0) return guess;

  const halfway = Math.ceil((neighbour.start + boundary.start) / 2);
  const middle = await new BoundaryFinder(seekable).find(halfway, Math.max(neighbour.start, boundary.start));
  if (middle === null) return guess;
  return dateBoundary(seekable, await dateBoundary(seekable, neighbour, middle, halvings - 1), boundary, halvings - 1);
}

async function dateInTurn(
  seekable: SeekableLog,
  known: DatedBoundary,
  boundaries: readonly Boundary[],
): Promise<DatedBoundary[]> {
  const done: DatedBoundary[] = [];
  for (const boundary of boundaries) done.push(await dateBoundary(seekable, done.at(-1) ?? known, boundary));
  return done;
}

/** The time of the first record, if the options alone give one. */
function dateByOptions({ first, options, settings: { year } }: SeekableLog): DatedTimestamp | null {
  const time = parseKlog(first.raw, { ...options, where: undefined }).find(isRecord)?.timestamp ?? first.timestamp;
  if (year !== null) return dated(time, year, wallMs(year, time), 'option', 'assumed');
  return time.year === null ? null : time;
}

/** Gives a boundary the year that puts it nearest to a known time, and the zone of the `timeZone` option. */
function dateNear({ settings }: SeekableLog, known: DatedTimestamp, boundary: Boundary): DatedBoundary {
  const time = boundary.timestamp;
  const year = nearestYear(time, known);
  const isAbsolute = time.zoneFrom === 'record';
  const localMs = wallMs(isAbsolute ? time.year : year, time);
  const zone = isAbsolute ? 0 : (settings.zone ?? offsetMsOf(time));
  const [earliestMs, latestMs] = [epochMsInZone(zone, localMs, -Infinity), epochMsInZone(zone, localMs, Infinity)];
  const zoneFrom = settings.zone === null || isAbsolute ? (time.zoneFrom ?? 'assumed') : 'option';
  const timestamp = dated(time, year, earliestMs, known.yearFrom, zoneFrom);
  const fractionMs = time.microsecond / 1000;
  return { ...boundary, timestamp, earliestMs: earliestMs + fractionMs, latestMs: latestMs + fractionMs };
}
