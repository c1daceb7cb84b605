import { select } from '../core/combinators.js';
import { toReducer, type Reducer } from '../core/reducer.js';
import { emptyTree, entriesOf, update, valueOf, type Tree } from '../structures/tree.js';
import type { Count } from './counts.js';

/**
 * Counts strings of which a log may hold any number. Once the limit is reached, new strings are counted under {@link
 * OTHER_KEY}.
 */
export interface BoundedCounts {
  readonly size: number;
  readonly counts: Tree<number>;
}

export const OTHER_KEY = '<other>';
const MAX_KEYS = 1000;

export function emptyCounts(): BoundedCounts {
  return { size: 0, counts: emptyTree() };
}

export function addCount({ size, counts }: BoundedCounts, key: string, count: number, isOwned: boolean): BoundedCounts {
  const fits = size < MAX_KEYS || valueOf(counts, key) !== undefined;
  let newSize = size;
  const add = (isNew: boolean, old = 0): number => {
    if (isNew) newSize++;
    return old + count;
  };
  const newCounts = update(counts, fits ? key : OTHER_KEY, add, isOwned);
  return { size: newSize, counts: newCounts };
}

export function mergeCounts(earlier: BoundedCounts, later: BoundedCounts): BoundedCounts {
  return entriesOf(later.counts).reduce((sum, [key, count]) => addCount(sum, String(key), count, false), earlier);
}

/** Lists the counts with the highest first. Equal counts are in key order. */
export function listCounts({ counts }: BoundedCounts): Count[] {
  return entriesOf(counts)
    .map(([key, count]) => ({ key: String(key), count }))
    .sort((a, b) => b.count - a.count);
}

/** Counts as `countBy` does, but keeps a limited number of distinct keys. */
export function countCauses<In>(causeOf: (input: In) => string | null): Reducer<In, Count[]> {
  return select(
    causeOf,
    toReducer<BoundedCounts, string, Count[]>({
      init: emptyCounts,
      step: (counts, cause, isOwned) => addCount(counts, cause, 1, isOwned),
      merge: mergeCounts,
      finish: listCounts,
    }),
  );
}
