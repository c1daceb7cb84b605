import { takeReady } from '../../input/stream/batch-iterator.js';
import { describe, hasMethod } from '../../support/arguments.js';
import { toFold, type Reducer, type ReducerState } from './reducer.js';
import type { Uninferred } from './uninferred.js';

/**
 * Passes all the inputs through a reducer, and returns its result.
 *
 * @category Running reducers
 * @example
 * ```ts
 * const { records, bySeverity } = run(parseKlog(text), summary());
 * console.log(`${bySeverity.error} of ${records} records are errors`);
 * ```
 */
export function run<In, Out>(inputs: Iterable<In>, reducer: Reducer<Uninferred<In>, Out>): Out {
  const state = fold(inputs, reducer);
  return reducer.finish(state);
}

/**
 * Passes inputs through a reducer as they arrive, such as those of a stream, and resolves to its result.
 *
 * @category Running reducers
 * @example
 * ```ts
 * const found = await runAsync(parseKlogStream(process.stdin), patterns());
 * console.log(found[0]?.template);
 * ```
 */
export async function runAsync<In, Out>(
  inputs: AsyncIterable<In> | Iterable<In>,
  reducer: Reducer<Uninferred<In>, Out>,
): Promise<Out> {
  const state = await foldAsync(inputs, reducer);
  return reducer.finish(state);
}

/**
 * Passes all the inputs through a reducer, as {@link run} does, but returns the state in place of the result. A worker
 * can send that state back, or you can pass it as `from` to go on with more inputs. `from` itself is not changed.
 *
 * @category Running reducers
 * @example
 * ```ts
 * const reducer = summary();
 * const state = fold(parseKlog(text), reducer);
 * console.log(reducer.finish(fold(parseKlog(otherText), reducer, state)).records);
 * ```
 */
export function fold<In>(
  inputs: Iterable<In>,
  reducer: Reducer<Uninferred<In>, unknown>,
  from?: ReducerState,
): ReducerState {
  if (hasMethod(inputs, Symbol.asyncIterator) && !hasMethod(inputs, Symbol.iterator)) {
    throw new TypeError('The inputs are an async iterable. Use await runAsync(inputs, reducer), or foldAsync.');
  }
  checkInputs(inputs);
  const { init, step, merge } = toFold(reducer);
  let state = init();
  for (const input of inputs) state = step(state, input, true);
  return from === undefined ? state : merge(from, state);
}

/**
 * Does what {@link fold} does, for inputs that arrive over time.
 *
 * @category Running reducers
 * @example
 * ```ts
 * const reducer = summary();
 * const state = await foldAsync(parseKlogStream([text]), reducer);
 * console.log(reducer.finish(state).records);
 * ```
 */
export async function foldAsync<In>(
  inputs: AsyncIterable<In> | Iterable<In>,
  reducer: Reducer<Uninferred<In>, unknown>,
  from?: ReducerState,
): Promise<ReducerState> {
  checkInputs(inputs);
  const { init, step, merge } = toFold(reducer);
  let state = init();
  for await (const input of inputs) {
    state = step(state, input, true);
    for (const ready of takeReady(inputs)) state = step(state, ready, true);
  }
  return from === undefined ? state : merge(from, state);
}

function checkInputs(inputs: unknown): void {
  const isIterable = hasMethod(inputs, Symbol.iterator) || hasMethod(inputs, Symbol.asyncIterator);
  if (isIterable && typeof inputs !== 'string') return;
  throw new TypeError(
    `inputs must be an iterable such as parseKlog(text), and come first, but got ${describe(inputs)}.`,
  );
}
