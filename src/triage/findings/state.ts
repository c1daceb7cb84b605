// The findings of one log. Their reducers can be finished early and started again, to free memory.
import type { KlogRecord, ReducerState } from '../../index.js';
import { toFold } from '../../reducers/core/reducer.js';
import { describeFindings, worstFindings, type WeighedFinding } from './describe.js';
import { logFindings } from './reducers.js';

export interface FindingsState {
  /** The worst of what the reducers had found whenever they were started again. */
  readonly earlier: readonly WeighedFinding[];
  /** `null` until a record may hold a finding: most logs have none. */
  readonly reducers: ReducerState | null;
  /** How many pods, stalls, starts and caches the reducers hold; `null` if they have changed since these were counted. */
  readonly rows: number | null;
}

export const NO_FINDINGS: FindingsState = { earlier: [], reducers: null, rows: 0 };

const KEPT_OF_A_KIND = 20;
const FOLD = /* @__PURE__ */ toFold(/* @__PURE__ */ logFindings());

export function stepFindings(
  { earlier, reducers }: FindingsState,
  record: KlogRecord,
  isOwned: boolean,
): FindingsState {
  return { earlier, reducers: FOLD.step(reducers ?? FOLD.init(), record, isOwned), rows: null };
}

export function mergeFindings(a: FindingsState, b: FindingsState): FindingsState {
  return {
    earlier: worstFindings([...a.earlier, ...b.earlier], KEPT_OF_A_KIND),
    reducers: a.reducers && b.reducers ? FOLD.merge(a.reducers, b.reducers) : (a.reducers ?? b.reducers),
    rows: null,
  };
}

export function finishFindings({ earlier, reducers }: FindingsState): WeighedFinding[] {
  return [...earlier, ...(reducers === null ? [] : describeFindings(FOLD.finish(reducers)))];
}

export function countRows({ reducers, rows }: FindingsState): number {
  if (rows !== null || reducers === null) return rows ?? 0;
  const { pods, stalls, startups } = FOLD.finish(reducers);
  return startups.reduce((sum, { caches }) => sum + 1 + caches.length, pods.length + stalls.episodes.length);
}

export function restartFindings(state: FindingsState): FindingsState {
  return { ...NO_FINDINGS, earlier: worstFindings(finishFindings(state), KEPT_OF_A_KIND) };
}
