import { checkFunction } from '../../support/arguments.js';
import type { KlogEntry } from '../../model/entry.js';
import { readNumber } from '../core/combinators.js';
import { toReducer, type Reducer } from '../core/reducer.js';
import { emptyTree, entriesOf, union, update, type Tree } from '../structures/tree.js';

/**
 * Statistics of a set of numbers. Each percentile is a value that occurred, within 1% of the exact (nearest-rank)
 * percentile. The other members are exact.
 *
 * @category Summaries
 */
export interface Distribution {
  /** The number of values. */
  readonly count: number;
  /** The sum of the values. */
  readonly sum: number;
  /** The lowest value. */
  readonly min: number;
  /** The highest value. */
  readonly max: number;
  /** The sum divided by the count. */
  readonly mean: number;
  /** The median: at least half of the values are at or below it. */
  readonly p50: number;
  /** At least 90% of the values are at or below this one. */
  readonly p90: number;
  /** At least 95% of the values are at or below this one. */
  readonly p95: number;
  /** At least 99% of the values are at or below this one. */
  readonly p99: number;
}

/**
 * Values within 1% of each other. A percentile is the highest value of its bucket, so it is always a value that
 * occurred.
 */
interface Bucket {
  readonly count: number;
  readonly lowest: number;
  readonly highest: number;
}

interface Histogram {
  readonly sum: number;
  readonly buckets: Tree<Bucket>;
}

/** A bucket spans a factor of e^0.0098, just under 1.01. */
const BUCKET_LOG_WIDTH = 0.0098;
/** With this added, even the smallest positive number has a positive bucket, so buckets sort as their values do. */
const BUCKET_OFFSET = 100_000;

/**
 * Describes the numbers that your function returns, in bounded memory. It skips an input for which the function returns
 * `null`, `undefined` or a number that is not finite. The result is `null` if there were no numbers.
 *
 * @category Summaries
 * @example
 * ```ts
 * const durations = run(parseKlog(text), distribution((entry) => entry.trace?.durationMs));
 * console.log(durations?.p50, durations?.max);
 * ```
 */
export function distribution<In = KlogEntry>(
  value: (input: In) => number | null | undefined,
): Reducer<In, Distribution | null> {
  checkFunction('value', value);
  return toReducer<Histogram, In, Distribution | null>({
    init: () => ({ sum: 0, buckets: emptyTree() }),
    step(histogram, input, isOwned) {
      const number = readNumber('value', value, input);
      if (number === null) return histogram;
      const single = { count: 1, lowest: number, highest: number };
      const buckets = update(
        histogram.buckets,
        bucketOf(number),
        (isNew, old) => (isNew ? single : mergeBuckets(old, single)),
        isOwned,
      );
      return { sum: finiteSum(histogram.sum, number), buckets };
    },
    merge: (a, b) => ({ sum: finiteSum(a.sum, b.sum), buckets: union(a.buckets, b.buckets, mergeBuckets) }),
    finish: ({ sum, buckets }) =>
      describeBuckets(
        entriesOf(buckets).map(([, bucket]) => bucket),
        sum,
      ),
  });
}

function bucketOf(value: number): number {
  return value === 0
    ? 0
    : Math.sign(value) * (Math.floor(Math.log(Math.abs(value)) / BUCKET_LOG_WIDTH) + BUCKET_OFFSET);
}

function mergeBuckets(a: Bucket, b: Bucket): Bucket {
  return { count: a.count + b.count, lowest: Math.min(a.lowest, b.lowest), highest: Math.max(a.highest, b.highest) };
}

/** A state must survive JSON, which has no Infinity, so a sum stops at the largest finite number. */
function finiteSum(a: number, b: number): number {
  return Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, a + b));
}

function describeBuckets(buckets: readonly Bucket[], sum: number): Distribution | null {
  if (buckets.length === 0) return null;
  const { count, lowest: min, highest: max } = buckets.reduce(mergeBuckets);
  const percentile = (percent: number): number => {
    let remaining = Math.ceil((percent * count) / 100);
    return buckets.find((bucket) => (remaining -= bucket.count) <= 0)?.highest ?? max;
  };
  return {
    count,
    sum,
    min,
    max,
    mean: sum / count + 0,
    p50: percentile(50),
    p90: percentile(90),
    p95: percentile(95),
    p99: percentile(99),
  };
}
