import { toSettings, type ParseOptions, type Settings } from '../../parse/options.js';
import { checkNumber } from '../../support/arguments.js';
import { findBoundaries, type Boundary } from './boundaries.js';
import { dateBoundaries, isAmbiguous } from './dating.js';
import { LOOK_BACK_BYTES, openSeekable } from './seekable.js';
import type { RandomAccess } from './scanner.js';

/**
 * Bytes that can be parsed alone. Plain JSON, so it can go to a worker. Positions in its entries count from `start`.
 */
export interface KlogRange {
  /** The first byte. */
  readonly start: number;
  /** The byte after the last. */
  readonly end: number;
  /**
   * Spread these last over your own options. Their `after` dates the range's first record, which carries the year
   * across New Year. Evidence far from the boundaries is never read, so give `year` for a log that shows it only in its
   * Traces.
   */
  readonly options: Pick<ParseOptions, 'year' | 'after' | 'timeZone' | 'collapsed'>;
}

/** `boundary` is `null` in a log with no record. */
export function toRange(boundary: Boundary | null, end: number, given: ParseOptions, settings: Settings): KlogRange {
  const start = boundary?.start ?? 0;
  // The caller's own `year` or `after` already dates the start of the log.
  const isDatedByCaller = start === 0 && (settings.year !== null || settings.after !== null);
  const after = isDatedByCaller || boundary?.timestamp.year == null ? settings.after : boundary.timestamp;
  // Beside an `after` whose year came from the option, `year` would overrule what later records state.
  const year = isDatedByCaller || (after?.yearFrom === 'option' && settings.year === null) ? given.year : after?.year;
  const options = Object.entries({ year, after, timeZone: given.timeZone, collapsed: given.collapsed });
  return { start, end, options: Object.fromEntries(options.filter(([, value]) => value != null)) };
}

/**
 * Splits a log into ranges of about `rangeBytes` that cover it, reading only near the boundaries. The ranges' records
 * add up to the whole log's, except that a boundary can separate the lines of writers that interleave.
 *
 * @example
 * ```ts
 * const bytes = new TextEncoder().encode('I0412 10:00:00.000100       1 a.go:1] up\n'.repeat(1000));
 * const log = { size: bytes.length, read: (start: number, end: number) => bytes.subarray(start, end) };
 * for (const { start, end, options } of await splitKlog(log, 10_000, { year: 2026 })) {
 *   console.log(parseKlog(log.read(start, end), options).length);
 * }
 * ```
 *
 * @throws RangeError if the log is compressed, in UTF-16 or an export's document.
 */
export function splitKlog(log: RandomAccess, rangeBytes: number, options?: ParseOptions): Promise<KlogRange[]> {
  return splitWithLookBack(log, rangeBytes, options, LOOK_BACK_BYTES);
}

/** With a short look-back, a small log is split as a large one is. */
export async function splitWithLookBack(
  log: RandomAccess,
  rangeBytes: number,
  options: ParseOptions | undefined = {},
  lookBackBytes: number,
): Promise<KlogRange[]> {
  const settings = toSettings(options);
  checkNumber('rangeBytes', rangeBytes, 'at least 1', (bytes) => bytes >= 1);
  const seekable = await openSeekable(log, options, settings, lookBackBytes);
  if (seekable === null) return [toRange(null, log.size, options, settings)];

  const found = await findBoundaries(seekable, Math.ceil(rangeBytes));
  const dated = await dateBoundaries(seekable, found);
  const boundaries = dated?.filter((boundary) => boundary.start === 0 || !isAmbiguous(boundary)) ?? found;
  return boundaries.map((each, index) => toRange(each, boundaries[index + 1]?.start ?? log.size, options, settings));
}
