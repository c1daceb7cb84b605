import { checkFunction } from '../../support/arguments.js';
import type { KlogEntry } from '../../model/entry.js';
import { readNumber } from '../core/combinators.js';
import { toReducer, type Reducer } from '../core/reducer.js';
import { emptyTree, entriesOf, union, update, type Tree } from '../structures/tree.js';

/** Percentiles are within 1% of the nearest-rank value; the rest is exact. */
export interface Distribution {
  readonly count: number;
  readonly sum: number;
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  readonly p50: number;
  readonly p90: number;
  readonly p95: number;
  readonly p99: number;
}

/** Values within 1% of each other. The highest stands for them all, so a percentile is always a value that occurred. */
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
/** Lifts the bucket of the smallest double above zero, so that buckets sort as their values do. */
const BUCKET_OFFSET = 100_000;

/** In bounded memory; `null` if there were no values. */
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

/** JSON has no Infinity. */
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
