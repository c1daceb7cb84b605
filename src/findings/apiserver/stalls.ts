import { elapsedMs, select } from '../../index.js';
import type { Count, KlogEntry, Reducer, TimeRange } from '../../index.js';
import { toReducer } from '../../reducers/core/reducer.js';
import { detach } from '../../reducers/structures/copy.js';
import { append, toArray, toList, type List } from '../../reducers/structures/list.js';
import { checkNumber } from '../../support/arguments.js';
import { isLeapDay } from '../../time/calendar.js';
import { microsFromJanuary } from '../../time/undated.js';
import { earlierBy } from './earlier.js';
import { durationMicrosOf, episodeOf, joinOverlapping, placeEpisode, tallies, type Episode } from './episodes.js';
import { slowRequest, type SlowRequest } from './slow-requests.js';

/** A stretch of time in which some traced request was always waiting. */
export interface Stall extends TimeRange {
  readonly traces: number;
  readonly slowest: SlowRequest;
  /** `'mixed'` when traces show different causes; those of unknown cause do not count. */
  readonly cause: 'etcd' | 'webhook' | 'mixed' | 'unknown' | (string & {});
  /** Who had to wait: victims, not culprits. */
  readonly clients: Count[];
  readonly resources: Count[];
  /** `namespace/name` of each lease whose request was slow: whose leader election was at risk. */
  readonly leases: string[];
}

/** Episodes on one scale. They are joined whenever their number has doubled, so that sorting them is rare. */
interface Pile {
  readonly episodes: List<Episode>;
  readonly joinAtLength: number;
}

/** Dated episodes count from the epoch and undated ones from 1 January, so they meet only in `finish`. */
type Piles = Readonly<Record<'dated' | 'undated', Pile>>;

const MIN_JOIN_LENGTH = 32;

/**
 * When the server was stuck: the union of the traces' intervals, oldest first. `gapMs` (default 0) bridges pauses.
 *
 * @example
 * ```ts
 * const { totalMs, episodes } = run(parseKlog(text), stalls());
 * console.log(`stalled for ${totalMs} ms`, episodes.map(({ cause }) => cause));
 * ```
 */
export function stalls(options?: {
  readonly gapMs?: number | undefined;
}): Reducer<KlogEntry, { totalMs: number; episodes: Stall[] }> {
  const gapMicros = options === undefined ? 0 : readGapMs(options) * 1000;

  function add({ episodes, joinAtLength }: Pile, episode: Episode, isOwned: boolean): Pile {
    const grown = append(episodes, episode, isOwned);
    if (grown.length < joinAtLength) return { episodes: grown, joinAtLength };
    return pileOf(joinOverlapping(toArray(grown), gapMicros));
  }
  const mergePiles = (earlier: Pile, later: Pile): Pile =>
    toArray(later.episodes).reduce((pile, episode) => add(pile, episode, false), earlier);

  const overlaps = toReducer<Piles, SlowRequest, { totalMs: number; episodes: Stall[] }>({
    init: () => ({ dated: pileOf([]), undated: pileOf([]) }),
    step(piles, request, isOwned) {
      const { end } = request;
      const scale = end.epochMicros === null ? 'undated' : 'dated';
      const episode = episodeOf(detach(request), end.epochMicros ?? microsFromJanuary(end));
      return { ...piles, [scale]: add(piles[scale], episode, isOwned) };
    },
    merge: (a, b) => ({ dated: mergePiles(a.dated, b.dated), undated: mergePiles(a.undated, b.undated) }),
    finish(piles) {
      const episodes = joinPiles(piles, gapMicros);
      const totalMicros = episodes.reduce((sum, { startMicros, endMicros }) => sum + (endMicros - startMicros), 0);
      return { totalMs: totalMicros / 1000, episodes: episodes.map(toStall) };
    },
  });
  return select(slowRequest, overlaps);
}

function readGapMs(options: unknown): number {
  if (typeof options !== 'object' || options === null) {
    throw new TypeError('stalls takes options such as { gapMs: 1000 }.');
  }
  const { gapMs = 0 } = options as { gapMs?: unknown };
  checkNumber('gapMs', gapMs, '0 or more milliseconds', (ms) => ms >= 0);
  return gapMs as number;
}

function pileOf(joined: readonly Episode[]): Pile {
  return { episodes: toList(joined), joinAtLength: Math.max(MIN_JOIN_LENGTH, 2 * joined.length) };
}

/** Measures every episode from one of them, the short way round the year for those that have none. */
function joinPiles(piles: Piles, gapMicros: number): Episode[] {
  const dated = joinOverlapping(toArray(piles.dated.episodes), gapMicros);
  const undated = joinOverlapping(toArray(piles.undated.episodes), gapMicros);
  // Only from 29 February does `elapsedMs` know that the year has one.
  const origin = dated[0] ?? undated.find(({ end }) => isLeapDay(end)) ?? undated[0];
  if (origin === undefined) return [];
  const placed = [...dated, ...undated].map((episode) =>
    placeEpisode(episode, (time) => Math.round(elapsedMs(origin.end, time) * 1000)),
  );
  return joinOverlapping(placed, gapMicros);
}

function toStall({ startMicros, endMicros, first, end, traces, slowest, tallied }: Episode): Stall {
  const { causes, clients, resources, leases } = tallies.finish(tallied);
  return {
    start: earlierBy(first.end, durationMicrosOf(first)),
    end,
    durationMs: (endMicros - startMicros) / 1000,
    traces,
    slowest,
    cause: causes.length > 1 ? 'mixed' : (causes[0]?.key ?? 'unknown'),
    clients,
    resources,
    leases: leases.map(({ key }) => key).sort(),
  };
}
