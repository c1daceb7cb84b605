import { checkFunction, describe } from '../../support/arguments.js';
import { isRecord, type KlogEntry, type KlogRecord } from '../../model/entry.js';
import { setField } from '../../model/fields.js';
import { toFold, toReducer, type Reducer, type ReducerState } from './reducer.js';
import type { Uninferred } from './uninferred.js';

/**
 * Runs several reducers in one pass.
 *
 * @example
 * ```ts
 * const result = run(parseKlog(text), combine({ total: count(), range: timeRange() }));
 * console.log(result.total, result.range?.durationMs);
 * ```
 */
export function combine<Outs, In = KlogEntry>(
  reducers: { readonly [Name in keyof Outs]: Reducer<In, Outs[Name]> } & Readonly<Record<string, Reducer<In, unknown>>>,
): Reducer<In, Outs> {
  checkIsNamed(reducers);
  const parts = Object.entries<Reducer<In, unknown>>(reducers).map(([name, reducer]) => ({
    name,
    ...toFold(reducer, describe(name)),
  }));
  const stateAt = (states: readonly unknown[], index: number): ReducerState => states[index] as ReducerState;
  return toReducer<ReducerState[], In, Outs>({
    init: () => parts.map(({ init }) => init()),
    step(states, input, isOwned) {
      const next = isOwned ? states : states.slice();
      let index = 0;
      for (const { step } of parts) next[index] = step(stateAt(states, index++), input, isOwned);
      return next;
    },
    merge: (earlier, later) => parts.map(({ merge }, index) => merge(stateAt(earlier, index), stateAt(later, index))),
    finish(states) {
      const results: Record<string, unknown> = {};
      let index = 0;
      for (const { name, finish } of parts) setField(results, name, finish(stateAt(states, index++)));
      return results as Outs;
    },
  });
}

function checkIsNamed(reducers: unknown): void {
  if (typeof reducers === 'object' && reducers !== null && !Array.isArray(reducers)) return;
  throw new TypeError(
    `combine takes an object of reducers, such as { total: count() }, but got ${describe(reducers)}.`,
  );
}

/** Passes on records and skips text entries. */
export function onRecords<Out>(reducer: Reducer<KlogRecord, Out>): Reducer<KlogEntry, Out> {
  return select((entry: KlogEntry) => (isRecord(entry) ? entry : null), reducer);
}

/** Passes on the inputs that pass the test. It narrows no type: for `filter(isRecord, …)`, use {@link onRecords}. */
export function filter<Out, In = KlogEntry>(
  test: (input: In) => boolean,
  reducer: Reducer<Uninferred<In>, Out>,
): Reducer<In, Out> {
  checkFunction('test', test);
  const inner = toFold(reducer);
  return toReducer<ReducerState, In, Out>({
    ...inner,
    step: (state, input, isOwned) => (test(input) ? inner.step(state, input, isOwned) : state),
  });
}

/**
 * Passes on what `pick` returns; annotate an inline one: `(entry: KlogEntry) => entry.trace`.
 * Here and in every reducer that takes a function, `null`, `undefined` or a non-finite number skips the input.
 */
export function select<Picked, Out, In = KlogEntry>(
  pick: (input: In) => Picked | null | undefined,
  reducer: Reducer<Uninferred<Picked>, Out>,
): Reducer<In, Out> {
  checkFunction('pick', pick);
  const inner = toFold(reducer);
  return toReducer<ReducerState, In, Out>({
    ...inner,
    step(state, input, isOwned) {
      const picked = pick(input);
      return isPresent(picked) ? inner.step(state, picked, isOwned) : state;
    },
  });
}

/** Transforms a reducer's result. */
export function mapResult<Out, Mapped, In = KlogEntry>(
  reducer: Reducer<In, Out>,
  map: (result: Out) => Mapped,
): Reducer<In, Mapped> {
  const inner = toFold(reducer);
  checkFunction('map', map);
  return toReducer({ ...inner, finish: (state) => map(inner.finish(state)) });
}

export function isPresent<Value>(value: Value | null | undefined): value is Value {
  return typeof value === 'number' ? Number.isFinite(value) : value !== null && value !== undefined;
}

/** Calls a caller's function for a number; `null` skips the input. */
export function readNumber<In>(name: string, read: (input: In) => unknown, input: In): number | null {
  const value = read(input);
  if (!isPresent(value)) return null;
  // Adding zero turns -0, which JSON does not keep, into 0.
  if (typeof value === 'number') return value + 0;
  throw new TypeError(`${name} must return a number, or null to skip the input, but returned ${describe(value)}.`);
}
