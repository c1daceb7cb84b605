// The observations of one log that are alike, counted and placed in time.
import type { Evidence } from '../../findings/shared/evidence.js';
import type { Timestamp } from '../../index.js';
import { detach } from '../../reducers/structures/copy.js';
import { addCount, emptyCounts, mergeCounts, type BoundedCounts } from '../../reducers/summaries/bounded-counts.js';
import type { Traits } from '../observe/observe.js';
import { gapMs } from '../time.js';

export interface Tally {
  readonly traits: Traits;
  count: number;
  affected: BoundedCounts;
  /** In the log's order. Of very many, the first, the last and the longest are kept. */
  episodes: Episode[];
}

/** Observations with no long pause between them. */
export interface Episode {
  /** `null` for a start or a stop, which nobody is shown. */
  readonly first: Evidence | null;
  /** Both are `null` for lines that have no time, and that came before every record of their log. */
  readonly start: Timestamp | null;
  readonly end: Timestamp | null;
  readonly count: number;
  /** In how many slots of time it was logged. */
  readonly slots: number;
  readonly longestGapMs: number;
}

export const SLOT_MS = 10_000;
/** A longer pause ends an episode. The kubelet waits up to five minutes between retries. */
export const MAX_GAP_MS = 330_000;
/** Starts and stops have a shorter limit, so that each start of a crash loop is an episode of its own. */
const MAX_TRANSITION_GAP_MS = 20_000;
export const MAX_EPISODES_OF_TALLY = 20;

export function isTransition({ role }: Traits): boolean {
  return role === 'start' || role === 'stop';
}

export function emptyTally(traits: Traits): Tally {
  return { traits: detach(traits), count: 0, affected: emptyCounts(), episodes: [] };
}

/** `keepEvidence` is called only if an episode starts, since a copy of an entry is costly. */
export function addToTally(
  old: Tally,
  affected: string | null,
  time: Timestamp | null,
  keepEvidence: () => Evidence,
  isOwned: boolean,
): Tally {
  const tally = isOwned ? old : { ...old };
  tally.count++;
  if (affected !== null) tally.affected = addCount(tally.affected, affected, 1, isOwned);
  const isNew = !continues(tally, time);
  const first = isNew && !isTransition(tally.traits) ? keepEvidence() : null;
  tally.episodes = withEpisode(tally, { first, start: time, end: time, count: 1, slots: 1, longestGapMs: 0 }, isNew);
  return tally;
}

export function mergeTallies(earlier: Tally, later: Tally): Tally {
  const affected = mergeCounts(earlier.affected, later.affected);
  const merged = { ...earlier, count: earlier.count + later.count, affected };
  later.episodes.forEach((episode, index) => {
    merged.episodes = withEpisode(merged, episode, index > 0 || !continues(merged, episode.start));
  });
  return merged;
}

/** Gives the lines that have no time that of the record before them, which an earlier part of the log held. */
export function withTime(tally: Tally, time: Timestamp | null): Tally {
  const [first, ...rest] = tally.episodes;
  if (time === null || first?.start !== null) return tally;
  const dated = { ...tally, episodes: [{ ...first, start: time, end: time }] };
  return mergeTallies(dated, { ...tally, count: 0, affected: emptyCounts(), episodes: rest });
}

/** Goroutines log slightly out of order. A longer step back is the start of another log that has the same name. */
function continues({ traits, episodes }: Tally, time: Timestamp | null): boolean {
  const end = episodes.at(-1)?.end;
  if (end === undefined || end === null || time === null) return end === time;
  const pauseMs = gapMs(end, time);
  return pauseMs >= -SLOT_MS && pauseMs <= (isTransition(traits) ? MAX_TRANSITION_GAP_MS : MAX_GAP_MS);
}

function withEpisode({ episodes }: Tally, next: Episode, isNew: boolean): Episode[] {
  const last = episodes.at(-1);
  if (!isNew && last !== undefined) return [...episodes.slice(0, -1), joinEpisodes(last, next)];
  if (episodes.length < MAX_EPISODES_OF_TALLY) return [...episodes, next];
  // The first and the last may yet join those of another part of the log, so only an inner one can go.
  const shortest = episodes.slice(1).reduce((a, b) => ((a.slots - b.slots || a.count - b.count) <= 0 ? a : b));
  return [...episodes.filter((episode) => episode !== shortest), next];
}

function joinEpisodes(earlier: Episode, later: Episode): Episode {
  const [from, to] = [earlier.end, later.start];
  const pauseMs = from === null || to === null ? 0 : gapMs(from, to);
  const isNextSlot = pauseMs >= SLOT_MS || (pauseMs > 0 && slotOf(from) !== slotOf(to));
  return {
    first: earlier.first,
    start: earlier.start,
    end: later.end,
    count: earlier.count + later.count,
    slots: earlier.slots + later.slots - (isNextSlot ? 0 : 1),
    longestGapMs: Math.max(earlier.longestGapMs, pauseMs, later.longestGapMs),
  };
}

function slotOf(time: Timestamp | null): number {
  return Math.floor(((time?.second ?? 0) * 1000) / SLOT_MS);
}
