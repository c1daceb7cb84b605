import { checkFunction, describe } from '../../support/arguments.js';
import type { KlogEntry } from '../../model/entry.js';
import { isPresent } from '../core/combinators.js';
import { toFold, toReducer, type Reducer, type ReducerState } from '../core/reducer.js';
import type { Uninferred } from '../core/uninferred.js';
import { emptyTree, entriesOf, union, update, type Key, type Tree } from '../structures/tree.js';

/**
 * One result per key: numbers ascending, then strings by code unit.
 *
 * @example
 * ```ts
 * const byFile = groupBy((entry) => entry.source?.file, countBySeverity());
 * for (const { key, value } of run(parseKlog(text), byFile)) console.log(key, value.error);
 * ```
 */
export function groupBy<K extends Key, Out, In = KlogEntry>(
  key: (input: In) => K | null | undefined,
  reducer: Reducer<Uninferred<In>, Out>,
): Reducer<In, { key: K; value: Out }[]> {
  checkFunction('key', key);
  const inner = toFold(reducer);
  return toReducer<Tree<ReducerState>, In, { key: K; value: Out }[]>({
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
