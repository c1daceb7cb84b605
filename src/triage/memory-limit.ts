// Sizes are characters of JSON. A step only estimates what it adds; the state is measured when that passes the limit.
import { emptyTree, entriesOf, update, type Tree } from '../reducers/structures/tree.js';
import { keepEpisodes, listEpisodes, type Episode } from './episodes.js';
import { describeFindings, worstFindings, type RankedFinding } from './findings.js';
import { finishLog, FOLDS, type LogState } from './log-state.js';
import { msBetween } from './time.js';

export interface TriageState {
  /** The entry for the `current` log may be missing or out of date. */
  logs: Tree<LogState>;
  /** The log of the latest entry, which is mostly that of the next. */
  current: { readonly name: string; readonly log: LogState } | null;
  /** Findings whose reducers were finished early and started again, to free their states. */
  readonly finished: RankedFinding[];
  /** Of all that can grow within a log. */
  size: number;
}

const MEASURE_AT_SIZE = 9e6;
const MAX_SIZE = 6e6;
/** What is left of the episodes, and of the rest, once the state has been too large. */
const EPISODES_SIZE = 3e6;
const REST_SIZE = 2e6;
const MAX_FINISHED_OF_A_KIND = 100;

const sizeOf = (value: unknown): number => JSON.stringify(value).length;
const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);

export function logsOf({ logs, current }: TriageState, isOwned = false): Tree<LogState> {
  return current === null ? logs : update(logs, current.name, () => current.log, isOwned);
}

export function withinLimit(state: TriageState): TriageState {
  if (state.size <= MEASURE_AT_SIZE) return state;
  const all = logsOf(state);
  const logs = entriesOf(all)
    .map(([name, log]) => ({ name: String(name), log, restSize: restSizeOf(log) }))
    .filter(({ log, restSize }) => restSize > 0 || log.episodes.keys.length > 0);
  const size = sum(logs.map(({ log, restSize }) => restSize + sizeOf(log.episodes)));
  if (size <= MAX_SIZE) return { ...state, size };

  const kept = heaviestEpisodes(logs.flatMap(({ log }) => listEpisodes(log.episodes).map(({ episode }) => episode)));
  const finished = [state.finished];
  let smaller = all;
  let restSize = 0;
  for (const { name, log, restSize: ownSize } of logs.sort((a, b) => a.restSize - b.restSize)) {
    const fits = (restSize += ownSize) <= REST_SIZE;
    if (!fits) finished.push(describeFindings({ ...finishLog(name, log), episodes: [], crashes: [] }));
    const next = { ...(fits ? log : restarted(log)), episodes: keepEpisodes(log.episodes, kept) };
    smaller = update(smaller, name, () => next, false);
  }
  const worst = worstFindings(finished.flat(), MAX_FINISHED_OF_A_KIND);
  return { logs: smaller, current: null, finished: worst, size: EPISODES_SIZE + REST_SIZE };
}

/** One pid is part of what every log costs. */
function restSizeOf({ findings, crashes, crashLocations, transitions }: LogState): number {
  const crashSize = crashLocations.keys.length > 0 ? sizeOf([crashes, crashLocations]) : 0;
  return (
    crashSize + (findings === null ? 0 : sizeOf(findings)) + (transitions.keys.length > 1 ? sizeOf(transitions) : 0)
  );
}

/** Crashes are problems too, so they go only if they alone are too large. */
function restarted(log: LogState): LogState {
  const next = { ...log, findings: null, transitions: emptyTree<never>(), lastPid: null };
  return restSizeOf(next) <= REST_SIZE ? next : { ...next, crashes: FOLDS.crashes.init(), crashLocations: emptyTree() };
}

/** Of equal ones the latest stay, since they may be the start of something. */
function heaviestEpisodes(episodes: Episode[]): Set<Episode> {
  let size = 0;
  episodes.sort((a, b) => b.slots - a.slots || b.count - a.count || msBetween(a.end, b.end));
  return new Set(
    episodes.filter((episode) => size <= EPISODES_SIZE && (size += sizeOf(episode) + 150) <= EPISODES_SIZE),
  );
}
