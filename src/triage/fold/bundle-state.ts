// The states of all logs.
import type { NamedEntry } from '../../index.js';
import { emptyTree, entriesOf, union, update, valueOf, type Tree } from '../../reducers/structures/tree.js';
import { MAX_EPISODES, MAX_ROWS, shrink } from './limits.js';
import { emptyLog, mergeLogs, stepLog, type LogState, type NamedLog, type Totals } from './log-state.js';

export interface BundleState extends Totals {
  /** The entry for the `current` log may be missing or out of date. */
  logs: Tree<LogState>;
  /** The log of the latest entry, which is mostly that of the next. */
  current: NamedLog | null;
}

export function emptyBundle(): BundleState {
  return { logs: emptyTree(), current: null, episodes: 0, rows: 0 };
}

export function stepBundle(old: BundleState, input: NamedEntry, isOwned: boolean): BundleState {
  const state = isOwned ? old : { ...old };
  if (state.current?.name !== input.log) {
    state.logs = treeOfLogs(state, isOwned);
    state.current = { name: input.log, log: valueOf(state.logs, input.log) ?? emptyLog() };
  }
  const { name, log } = state.current;
  const next = stepLog(log, input, isOwned, state);
  if (next !== log) state.current = { name, log: next };
  return withinLimits(state);
}

export function mergeBundles(earlier: BundleState, later: BundleState): BundleState {
  const logs = union(treeOfLogs(earlier), treeOfLogs(later), mergeLogs);
  return withinLimits({
    logs,
    current: null,
    episodes: earlier.episodes + later.episodes,
    rows: earlier.rows + later.rows,
  });
}

/** In the order of their names. */
export function logsOf(state: BundleState): NamedLog[] {
  return entriesOf(treeOfLogs(state)).map(([name, log]) => ({ name: String(name), log }));
}

function treeOfLogs({ logs, current }: BundleState, isOwned = false): Tree<LogState> {
  return current === null ? logs : update(logs, current.name, () => current.log, isOwned);
}

function withinLimits(state: BundleState): BundleState {
  if (state.episodes <= MAX_EPISODES && state.rows <= 2 * MAX_ROWS) return state;
  const { logs, episodes, rows } = shrink(logsOf(state));
  const tree = logs.reduce((all, { name, log }) => update(all, name, () => log, true), emptyTree<LogState>());
  return { logs: tree, current: null, episodes, rows };
}
