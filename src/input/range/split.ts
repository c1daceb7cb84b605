import { toSettings, type ParseOptions } from '../../parse/options.js';
import { checkNumber } from '../../support/arguments.js';
import { findCuts } from './cut-finder.js';
import { openCuttable, RUN_UP_BYTES } from './cuttable.js';
import { instantsOf, isAmbiguous } from './instants.js';
import type { RandomAccess } from './random-access.js';
import { toRange, type KlogRange } from './range.js';
import { dateCuts } from './years.js';

/**
 * Cuts a log into ranges of about `rangeBytes` that cover it, reading only near the cuts. The ranges' records add up
 * to the whole log's, except that a cut can part the lines of writers that interleave.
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
  return splitWithRunUp(log, rangeBytes, options, RUN_UP_BYTES);
}

/** With a short run-up, a small log is cut as a large one is. */
export async function splitWithRunUp(
  log: RandomAccess,
  rangeBytes: number,
  options: ParseOptions | undefined = {},
  runUpBytes: number,
): Promise<KlogRange[]> {
  const { zone } = toSettings(options);
  checkNumber('rangeBytes', rangeBytes, 'at least 1', (bytes) => bytes >= 1);
  const cuttable = await openCuttable(log, options, runUpBytes);
  if (cuttable === null) return [toRange(null, log.size, options)];

  const found = await findCuts(cuttable, Math.ceil(rangeBytes));
  const dated = await dateCuts(cuttable, found);
  const cuts = dated?.filter((cut) => cut.start === 0 || !isAmbiguous(instantsOf(cut, zone))) ?? found;
  return cuts.map((cut, index) => toRange(cut, cuts[index + 1]?.start ?? log.size, options));
}
