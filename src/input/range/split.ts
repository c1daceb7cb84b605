import { toSettings, type ParseOptions, type Settings } from '../../parse/options.js';
import { checkNumber } from '../../support/arguments.js';
import { findBoundaries, type Boundary } from './boundaries.js';
import { dateBoundaries, isAmbiguous } from './dating.js';
import { LOOK_BACK_BYTES, openSeekable } from './seekable.js';
import type { RandomAccess } from './scanner.js';

/**
 * A part of a log that can be parsed without the rest. It is plain JSON, so you can send it to a worker. The `offset`
 * and `lineNumber` of its entries count from the start of the range.
 *
 * @category Large logs
 */
export interface KlogRange {
  /** The position of the range's first byte in the log. */
  readonly start: number;
  /** The position after the range's last byte. */
  readonly end: number;
  /**
   * The options to parse the range with, as `{ ...yourOptions, ...range.options }`. They date the range's first record,
   * so that the year is right even after New Year. Only the text near each range's start is read for them, so pass
   * `year` for a log that shows its year only in Traces.
   */
  readonly options: Pick<ParseOptions, 'year' | 'after' | 'timeZone' | 'collapsed'>;
}

/** Builds the range from a boundary up to the byte `end`. `boundary` is `null` for a log that has no record. */
export function toRange(boundary: Boundary | null, end: number, given: ParseOptions, settings: Settings): KlogRange {
  const start = boundary?.start ?? 0;
  // The caller's own `year` or `after` already dates the start of the log.
  const isDatedByCaller = start === 0 && (settings.year !== null || settings.after !== null);
  const after = isDatedByCaller || boundary?.timestamp.year == null ? settings.after : boundary.timestamp;
  // If `after` got its year from a `year` option that does not apply here, the range must not set `year` either. It
  // would overrule the years that later records state.
  const year = isDatedByCaller || (after?.yearFrom === 'option' && settings.year === null) ? given.year : after?.year;
  const options = Object.entries({ year, after, timeZone: given.timeZone, collapsed: given.collapsed });
  return { start, end, options: Object.fromEntries(options.filter(([, value]) => value != null)) };
}

/**
 * Splits a log into ranges of about `rangeBytes` bytes, which can be parsed in parallel. It reads only the text near
 * the boundaries. Together the ranges give the same records as the whole log, except that a boundary can separate a
 * record's lines if other writers' lines stand between them.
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
 * @throws RangeError if the log is compressed, is in UTF-16, is a JSON document or CSV, or runs newest first.
 * @category Large logs
 */
export function splitKlog(log: RandomAccess, rangeBytes: number, options?: ParseOptions): Promise<KlogRange[]> {
  return splitWithLookBack(log, rangeBytes, options, LOOK_BACK_BYTES);
}

/**
 * {@link splitKlog} with the look-back as an argument. Tests pass a short one, so that a small log is split as a large
 * one is.
 */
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
