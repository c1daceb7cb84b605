import { describe, hasMethod } from '../../support/arguments.js';
import { toFold, type Reducer } from './reducer.js';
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
  if (hasMethod(inputs, Symbol.asyncIterator) && !hasMethod(inputs, Symbol.iterator)) {
    throw new TypeError('run got an async iterable. Use await runAsync(inputs, reducer).');
  }
  checkInputs(inputs);
  const { init, step, finish } = toFold(reducer);
  let state = init();
  for (const input of inputs) state = step(state, input, true);
  return finish(state);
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
  checkInputs(inputs);
  const { init, step, finish } = toFold(reducer);
  let state = init();
  for await (const input of inputs) state = step(state, input, true);
  return finish(state);
}

function checkInputs(inputs: unknown): void {
  const isIterable = hasMethod(inputs, Symbol.iterator) || hasMethod(inputs, Symbol.asyncIterator);
  if (isIterable && typeof inputs !== 'string') return;
  throw new TypeError(
    `inputs must be an iterable such as parseKlog(text), and come first, but got ${describe(inputs)}.`,
  );
}
