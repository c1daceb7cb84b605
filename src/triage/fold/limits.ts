// What is dropped when the logs hold too much together. Deaths are kept apart from the tallies, so none is ever dropped.
import { emptyTree, entriesOf, update } from '../../reducers/structures/tree.js';
import { countRows, restartFindings } from '../findings/state.js';
import { gapMs } from '../time.js';
import type { LogState, NamedLog, Totals } from './log-state.js';
import { isTransition, type Tally } from './tally.js';

export const MAX_EPISODES = 4000;
/** Once there are too many, the failures that lasted longest stay, and so do some that may have only just begun. */
const KEPT_LONGEST = 2000;
const KEPT_LATEST = 500;
export const MAX_ROWS = 2500;

/** Counts what the logs hold, and makes them smaller if it is too much. */
export function shrink(all: readonly NamedLog[]): Totals & { logs: NamedLog[] } {
  const { dropped, episodes } = chooseTallies(all);
  let rows = 0;
  const logs = all
    .map((named) => ({ ...named, ownRows: countRows(named.log.findings) }))
    .sort((a, b) => a.ownRows - b.ownRows)
    .map(({ name, log, ownRows }) => {
      const fits = rows + ownRows <= MAX_ROWS;
      if (fits) rows += ownRows;
      const findings = fits ? { ...log.findings, rows: ownRows } : restartFindings(log.findings);
      return { name, log: { ...log, findings, tallies: without(log.tallies, dropped) } };
    });
  return { logs, episodes, rows };
}

/** Which tallies go, and how many episodes are left. */
function chooseTallies(logs: readonly NamedLog[]): { dropped: Set<Tally>; episodes: number } {
  const failures = logs.flatMap(({ log }) =>
    entriesOf(log.tallies).flatMap(([, tally]) => (isTransition(tally.traits) ? [] : weigh(tally, log))),
  );
  const episodes = failures.reduce((sum, { tally }) => sum + tally.episodes.length, 0);
  if (episodes <= MAX_EPISODES) return { dropped: new Set(), episodes };
  const dropped = new Set(failures.map(({ tally }) => tally));
  const longest = spare(
    dropped,
    failures.sort((a, b) => b.weight - a.weight),
    KEPT_LONGEST,
  );
  const latest = spare(
    dropped,
    failures.sort((a, b) => a.ageMs - b.ageMs),
    KEPT_LATEST,
  );
  return { dropped, episodes: longest + latest };
}

/** A tally weighs as much as its longest episode has slots. One that could never establish a problem stays light. */
function weigh(tally: Tally, { lastTime }: LogState): { tally: Tally; weight: number; ageMs: number } {
  const { traits, episodes, count } = tally;
  const slots = Math.max(...episodes.map((episode) => episode.slots));
  const end = episodes.at(-1)?.end ?? null;
  const isWeak = traits.level === 'hint' || traits.tone === 'harmless' || !traits.hasError;
  const weight = slots + count / (count + 1);
  return { tally, weight: isWeak ? Math.min(weight, 2) : weight, ageMs: end && lastTime ? gapMs(end, lastTime) : 0 };
}

/** Takes the first tallies out of `dropped`, and returns how many episodes they have. */
function spare(dropped: Set<Tally>, ranked: readonly { tally: Tally }[], maxEpisodes: number): number {
  let episodes = 0;
  for (const { tally } of ranked) {
    if (episodes < maxEpisodes && dropped.delete(tally)) episodes += tally.episodes.length;
  }
  return episodes;
}

function without(tallies: LogState['tallies'], dropped: ReadonlySet<Tally>): LogState['tallies'] {
  if (dropped.size === 0) return tallies;
  const left = entriesOf(tallies).filter(([, tally]) => !dropped.has(tally));
  return left.reduce((tree, [key, tally]) => update(tree, key, () => tally, true), emptyTree<Tally>());
}
