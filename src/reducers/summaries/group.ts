import { checkFunction, describe } from '../../support/arguments.js';
import type { KlogEntry } from '../../model/entry.js';
import { isPresent } from '../core/combinators.js';
import { toFold, toReducer, type Reducer, type ReducerState } from '../core/reducer.js';
import type { Uninferred } from '../core/uninferred.js';
import { emptyTree, entriesOf, union, update, type Key, type Tree } from '../structures/tree.js';

/**
 * The result of {@link groupBy} for one key.
 *
 * @category Building reducers
 */
export interface Group<K, Value> {
  /** The key that the group's inputs share. */
  key: K;
  /** The inner reducer's result for those inputs. */
  value: Value;
}

/**
 * Runs a reducer separately for each key that your function returns, and skips the inputs for which it returns `null`
 * or `undefined`. The groups are sorted by key: numbers in ascending order, and then strings by code unit.
 *
 * @category Building reducers
 * @example
 * ```ts
 * const byFile = groupBy((entry) => entry.source?.file, countBySeverity());
 * for (const { key, value } of run(parseKlog(text), byFile)) console.log(key, value.error);
 * ```
 */
export function groupBy<K extends Key, Out, In = KlogEntry>(
  key: (input: In) => K | null | undefined,
  reducer: Reducer<Uninferred<In>, Out>,
): Reducer<In, Group<K, Out>[]> {
  checkFunction('key', key);
  const inner = toFold(reducer);
  return toReducer<Tree<ReducerState>, In, Group<K, Out>[]>({
    init: emptyTree,
    step(groups, input, isOwned) {
      const name = key(input);
      if (!isPresent(name)) return groups;
      checkKey(name);
      return update(groups, name, (isNew, state) => inner.step(isNew ? inner.init() : state, input, isOwned), isOwned);
    },
    merge: (earlier, later) => union(earlier, later, inner.merge),
    finish: (groups) => entriesOf(groups).map(([name, state]) => ({ key: name as K, value: inner.finish(state) })),
  });
}

function checkKey(name: unknown): void {
  if (typeof name === 'string' || typeof name === 'number') return;
  throw new TypeError(
    `key must return a string, a number or null, but returned ${describe(name)}. For a field, use fieldText.`,
  );
}
