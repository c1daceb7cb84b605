import { takeReady } from '../../input/stream/batch-iterator.js';
import { describe, hasMethod } from '../../support/arguments.js';
import { toFold, type Reducer, type ReducerState } from './reducer.js';
import type { Uninferred } from './uninferred.js';

/**
 * Folds the inputs and returns the result.
 *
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
 * Folds inputs as they arrive, and returns the result.
 *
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
 * As fast as {@link run}, but returns the state, for a worker to send back or for the next batch. `from` is not
 * changed: the inputs' own state is merged onto it.
 *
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

/** {@link fold} for inputs that arrive over time. */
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
