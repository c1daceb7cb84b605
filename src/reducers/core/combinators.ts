import { checkFunction, describe } from '../../support/arguments.js';
import { isRecord, type KlogEntry, type KlogRecord } from '../../model/entry.js';
import { setField } from '../../model/fields.js';
import { toFold, toReducer, type Reducer, type ReducerState } from './reducer.js';
import type { Uninferred } from './uninferred.js';

/**
 * Runs several reducers in one pass. The result has each reducer's result under the name that you gave it.
 *
 * @category Building reducers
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

/**
 * Passes the records on to a reducer, and skips the text entries.
 *
 * @category Building reducers
 * @example
 * ```ts
 * const byFile = onRecords(countBy((record) => record.source.file));
 * console.log(run(parseKlog(text), byFile));
 * ```
 */
export function onRecords<Out>(reducer: Reducer<KlogRecord, Out>): Reducer<KlogEntry, Out> {
  return select((entry: KlogEntry) => (isRecord(entry) ? entry : null), reducer);
}

/**
 * Passes on to a reducer only the inputs for which `test` returns true. It does not narrow their type, so use {@link
 * onRecords} in place of `filter(isRecord, …)`.
 *
 * @category Building reducers
 * @example
 * ```ts
 * const errors = filter((entry) => isAtLeast(entry, 'error'), count());
 * console.log(run(parseKlog(text), errors));
 * ```
 */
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
 * Calls `pick` on each input, and passes what it returns on to a reducer. If it returns `null`, `undefined` or a number
 * that is not finite, the input is skipped.
 *
 * If you write `pick` inline, give its parameter a type, as in `(entry: KlogEntry) => entry.trace`.
 *
 * @category Building reducers
 * @example
 * ```ts
 * const firstCauses = select(errorCause, take(3));
 * console.log(run(parseKlog(text), firstCauses));
 * ```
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

/**
 * Makes a reducer whose result is that of another, passed through `map`.
 *
 * @category Building reducers
 * @example
 * ```ts
 * const hasErrors = mapResult(countBySeverity(), ({ error, fatal }) => error + fatal > 0);
 * console.log(run(parseKlog(text), hasErrors));
 * ```
 */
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

/** Calls a function of the caller's that should return a number. The result is `null` if the input is to be skipped. */
export function readNumber<In>(name: string, read: (input: In) => unknown, input: In): number | null {
  const value = read(input);
  if (!isPresent(value)) return null;
  // Adding zero turns -0, which JSON does not keep, into 0.
  if (typeof value === 'number') return value + 0;
  throw new TypeError(`${name} must return a number, or null to skip the input, but returned ${describe(value)}.`);
}
