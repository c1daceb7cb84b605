import { checkFunction, describe, hasMethod } from '../../support/arguments.js';
import type { KlogEntry } from '../../model/entry.js';
import type { Uninferred } from './uninferred.js';

/**
 * A pure, mergeable summary. No function changes its arguments or uses `this`, so
 * `entries.reduce(r.step, r.init())`, Redux and RxJS `scan` all work.
 * A built-in step costs O(log k) for k distinct keys. Kept inputs may be copies, and a built-in
 * `finish` returns fresh arrays.
 */
export interface Reducer<in In, out Out> {
  /** The state before any input. */
  readonly init: () => ReducerState;
  /** The state after one more input. */
  readonly step: (state: ReducerState, input: In) => ReducerState;
  /**
   * Equals stepping through the earlier inputs, then the later (sums up to rounding). Associative; `init()`
   * is its identity.
   */
  readonly merge: (earlier: ReducerState, later: ReducerState) => ReducerState;
  /** May be called at any time; the state stays usable. */
  readonly finish: (state: ReducerState) => Out;
}

/**
 * Survives JSON and `structuredClone` if your own states and kept inputs do, so it can pass between
 * workers. Valid only for an equally built reducer of the same version: not a storage format.
 */
export interface ReducerState {
  /** Exists only as a type. */
  readonly '~brand': 'ReducerState';
}

/** What a reducer's `finish` returns. */
export type ResultOf<R> = R extends Reducer<never, infer Out> ? Out : never;

/**
 * A reducer as the library writes it. `isOwned` says that nobody else has seen the state, as inside
 * `run`, so `step` may change it in place; that is several times faster than copying.
 */
export interface Fold<State, In, Out> {
  readonly init: () => State;
  readonly step: (state: State, input: In, isOwned: boolean) => State;
  readonly merge: (earlier: State, later: State) => State;
  readonly finish: (state: State) => Out;
}

/** The key under which a built-in reducer keeps its fold. */
const FOLD = /* @__PURE__ */ Symbol('fold');

/** Hides a fold's state type and its in-place steps. */
export function toReducer<State, In, Out>(fold: Fold<State, In, Out>): Reducer<In, Out> {
  const hidden = fold as unknown as Fold<ReducerState, In, Out>;
  const { init, step, merge, finish } = hidden;
  const reducer: Reducer<In, Out> = { init, step: (state, input) => step(state, input, false), merge, finish };
  // Not enumerable, so that a reducer derived by spreading is stepped by its own functions.
  return Object.defineProperty(reducer, FOLD, { value: hidden });
}

/** The fold behind a built-in reducer. Any other reducer is always stepped purely. */
export function toFold<In, Out>(reducer: Reducer<In, Out>, name = 'reducer'): Fold<ReducerState, In, Out> {
  checkFourFunctions(name, reducer);
  const { init, step, merge, finish } = reducer;
  const builtIn = Object.getOwnPropertyDescriptor(reducer, FOLD)?.value as Fold<ReducerState, In, Out> | undefined;
  return builtIn ?? { init, step: (state, input) => step(state, input), merge, finish };
}

/**
 * Makes a reducer from four pure functions on a state of your own.
 *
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
