import * as fc from 'fast-check';
import type { KlogRecord } from '../index.js';
import { recordAt } from './calls.js';
import { epochMicros } from './times.js';

/**
 * Generates a well-formed record, whose `raw` is the text that parses to it. The values for a given seed may change
 * between versions.
 *
 * @example
 * ```ts
 * fc.assert(fc.property(klogRecord(), (record) => parseKlog(record.raw)[0]?.message === record.message));
 * ```
 */
export function klogRecord(): fc.Arbitrary<KlogRecord> {
  return fc.tuple(recordAt(), epochMicros()).map(([recordAt, epochMicros]) => recordAt(epochMicros));
}
