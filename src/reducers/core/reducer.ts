import { checkFunction, describe, hasMethod } from '../../support/arguments.js';
import type { KlogEntry } from '../../model/entry.js';
import type { Uninferred } from './uninferred.js';

/**
 * Four pure functions that turn a sequence of inputs into a result. Pass a reducer to {@link run}, or call the
 * functions yourself. None of them changes its arguments or uses `this`, so they also work with `entries.reduce(r.step,
 * r.init())`, Redux and RxJS's `scan`.
 *
 * A step of a built-in reducer costs O(log k) on average for k distinct keys. The inputs that it keeps may be copies,
 * and its `finish` returns new arrays.
 *
 * @category Running reducers
 */
export interface Reducer<in In, out Out> {
  /** Returns the state before any input. */
  readonly init: () => ReducerState;
  /** Returns the state after one more input. */
  readonly step: (state: ReducerState, input: In) => ReducerState;
  /**
   * Joins the states of two consecutive parts of the inputs. The result is that of stepping through both parts in
   * order, with two exceptions: sums may be rounded differently, and a list of over 1,000 distinct error causes may
   * keep other ones. Merging is associative, and merging with `init()` changes nothing.
   */
  readonly merge: (earlier: ReducerState, later: ReducerState) => ReducerState;
  /** Returns the result for the inputs so far. You can call it at any time, and go on using the state. */
  readonly finish: (state: ReducerState) => Out;
}

/**
 * What a reducer remembers between inputs. Its content is private. It survives JSON and `structuredClone`, provided
 * that your own states and the kept inputs do, so it can be sent between workers.
 *
 * Do not store it: it is valid only for a reducer that was built in the same way, by the same version of the library.
 *
 * @category Running reducers
 */
export interface ReducerState {
  /** This member exists only in the type, so that no other object is taken for a state. */
  readonly '~brand': 'ReducerState';
}

/**
 * The type of a reducer's result, as in `ResultOf<typeof myReducer>`.
 *
 * @category Running reducers
 */
export type ResultOf<R> = R extends Reducer<never, infer Out> ? Out : never;

/**
 * The form in which the library writes its own reducers. `isOwned` is true if no other code holds the state, as inside
 * `run`. `step` may then change the state in place, which is several times faster than copying it.
 */
export interface Fold<State, In, Out> {
  readonly init: () => State;
  readonly step: (state: State, input: In, isOwned: boolean) => State;
  readonly merge: (earlier: State, later: State) => State;
  readonly finish: (state: State) => Out;
}

/** The key under which a built-in reducer keeps its fold. */
const FOLD = /* @__PURE__ */ Symbol('fold');

/**
 * Turns a fold into a public reducer, whose state has an opaque type and whose `step` never changes the state in place.
 */
export function toReducer<State, In, Out>(fold: Fold<State, In, Out>): Reducer<In, Out> {
  const hidden = fold as unknown as Fold<ReducerState, In, Out>;
  const { init, step, merge, finish } = hidden;
  const reducer: Reducer<In, Out> = { init, step: (state, input) => step(state, input, false), merge, finish };
  // The fold is not enumerable, so `{ ...reducer, step }` does not copy it, and the new `step` is the one that runs.
  return Object.defineProperty(reducer, FOLD, { value: hidden });
}

/** Returns the fold behind a built-in reducer. Any other reducer gets a fold that never changes a state in place. */
export function toFold<In, Out>(reducer: Reducer<In, Out>, name = 'reducer'): Fold<ReducerState, In, Out> {
  checkFourFunctions(name, reducer);
  const { init, step, merge, finish } = reducer;
  const builtIn = Object.getOwnPropertyDescriptor(reducer, FOLD)?.value as Fold<ReducerState, In, Out> | undefined;
  return builtIn ?? { init, step: (state, input) => step(state, input), merge, finish };
}

/**
 * Makes a reducer from four pure functions that work on a state of your own. {@link Reducer} says what each must do.
 *
 * @category Building reducers
 * @example
 * ```ts
 * const longestMessage = defineReducer({
 *   init: () => 0,
 *   step: (longest, entry) => Math.max(longest, entry.message.length),
 *   merge: (earlier, later) => Math.max(earlier, later),
 *   finish: (longest) => longest,
 * });
 * console.log(run(parseKlog(text), longestMessage));
 * ```
 */
export function defineReducer<State, Out, In = KlogEntry>(definition: {
  readonly init: () => State;
  readonly step: (state: State, input: In) => Uninferred<State>;
  readonly merge: (earlier: State, later: State) => Uninferred<State>;
  readonly finish: (state: State) => Out;
}): Reducer<In, Out> {
  checkFourFunctions('definition', definition);
  const { init, step, merge, finish } = definition;
  // `Array.prototype.reduce` passes more arguments, which the definition must not see.
  return toReducer<State, In, Out>({
    init,
    step: (state, input) => step(state, input),
    merge: (earlier, later) => merge(earlier, later),
    finish,
  });
}

function checkFourFunctions(name: string, value: unknown): void {
  if (typeof value === 'function') {
    throw new TypeError(`${name} is a function, not a reducer. Call it, as in summary().`);
  }
  if (!hasMethod(value, 'init')) {
    throw new TypeError(`${name} must have init, step, merge and finish functions, but got ${describe(value)}.`);
  }
  for (const method of ['step', 'merge', 'finish']) {
    checkFunction(`${name}.${method}`, (value as Record<string, unknown>)[method]);
  }
}
