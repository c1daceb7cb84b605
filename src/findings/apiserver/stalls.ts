import { elapsedMs, select } from '../../index.js';
import type { Count, KlogEntry, Reducer, TimeRange, Timestamp } from '../../index.js';
import { toReducer } from '../../reducers/core/reducer.js';
import { detach } from '../../reducers/structures/copy.js';
import { append, toArray, toList, type List } from '../../reducers/structures/list.js';
import { checkNumber } from '../../support/arguments.js';
import { A_COMMON_YEAR, A_LEAP_YEAR, isLeapDay, utcDateTime, wallMs } from '../../time/calendar.js';
import { microsFromJanuary } from '../../time/undated.js';
import { durationMicrosOf, episodeOf, joinOverlapping, placeEpisode, tallies, type StallEpisode } from './episodes.js';
import { slowRequest, type SlowRequest } from './slow-requests.js';

/** A stretch of time during which at least one slow request was waiting at every moment. */
export interface Stall extends TimeRange {
  /** The number of traced requests in it. */
  readonly traces: number;
  /** The request that took longest. */
  readonly slowest: SlowRequest;
  /**
   * The cause that its requests share, or `'mixed'` if they differ. Requests whose cause is unknown are ignored, unless
   * all are.
   */
  readonly cause: 'etcd' | 'webhook' | 'mixed' | 'unknown' | (string & {});
  /** The clients that had to wait, most frequent first. They did not necessarily cause the stall. */
  readonly clients: Count[];
  /** The resources that the requests were for, most frequent first. */
  readonly resources: Count[];
  /** The leases, as `namespace/name`, for which a request was slow. Their holders were at risk of losing leadership. */
  readonly leases: string[];
}

/** The result of {@link stalls}. */
export interface Stalls {
  /** The sum of the stalls' durations, in milliseconds. */
  totalMs: number;
  /** The stalls, oldest first. */
  episodes: Stall[];
}

/**
 * Episodes whose times have one origin. They are joined only when their number has doubled, so that they are seldom
 * sorted.
 */
interface EpisodeBuffer {
  readonly episodes: List<StallEpisode>;
  readonly joinAtLength: number;
}

/** Dated episodes are counted from 1970 and undated ones from 1 January, so the two are kept apart until `finish`. */
type Buffers = Readonly<Record<'dated' | 'undated', EpisodeBuffer>>;

const MIN_JOIN_LENGTH = 32;

/**
 * Finds the stretches of time in which the server kept requests waiting, by joining the slow requests whose times
 * overlap.
 *
 * @example
 * ```ts
 * const { totalMs, episodes } = run(parseKlog(text), stalls());
 * console.log(`stalled for ${totalMs} ms`, episodes.map(({ cause }) => cause));
 * ```
 */
export function stalls(options?: {
  /** Stalls that are at most this many milliseconds apart are joined into one. The default is 0. */
  readonly gapMs?: number | undefined;
}): Reducer<KlogEntry, Stalls> {
  const gapMicros = options === undefined ? 0 : readGapMs(options) * 1000;

  function add({ episodes, joinAtLength }: EpisodeBuffer, episode: StallEpisode, isOwned: boolean): EpisodeBuffer {
    const grown = append(episodes, episode, isOwned);
    if (grown.length < joinAtLength) return { episodes: grown, joinAtLength };
    return bufferOf(joinOverlapping(toArray(grown), gapMicros));
  }
  const mergeBuffers = (earlier: EpisodeBuffer, later: EpisodeBuffer): EpisodeBuffer =>
    toArray(later.episodes).reduce((buffer, episode) => add(buffer, episode, false), earlier);

  const overlaps = toReducer<Buffers, SlowRequest, Stalls>({
    init: () => ({ dated: bufferOf([]), undated: bufferOf([]) }),
    step(buffers, request, isOwned) {
      const { end } = request;
      const scale = end.epochMicros === null ? 'undated' : 'dated';
      const episode = episodeOf(detach(request), end.epochMicros ?? microsFromJanuary(end));
      return { ...buffers, [scale]: add(buffers[scale], episode, isOwned) };
    },
    merge: (a, b) => ({ dated: mergeBuffers(a.dated, b.dated), undated: mergeBuffers(a.undated, b.undated) }),
    finish(buffers) {
      const episodes = joinScales(buffers, gapMicros);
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

function bufferOf(joined: readonly StallEpisode[]): EpisodeBuffer {
  return { episodes: toList(joined), joinAtLength: Math.max(MIN_JOIN_LENGTH, 2 * joined.length) };
}

/**
 * Joins dated and undated episodes, by measuring all their times from one episode. A time without a year is taken to be
 * in the year that puts it nearest.
 */
function joinScales(buffers: Buffers, gapMicros: number): StallEpisode[] {
  const dated = joinOverlapping(toArray(buffers.dated.episodes), gapMicros);
  const undated = joinOverlapping(toArray(buffers.undated.episodes), gapMicros);
  // `elapsedMs` knows that an unknown year is a leap year only if one of its times is on 29 February.
  const origin = dated[0] ?? undated.find(({ end }) => isLeapDay(end)) ?? undated[0];
  if (origin === undefined) return [];
  const placed = [...dated, ...undated].map((episode) =>
    placeEpisode(episode, (time) => Math.round(elapsedMs(origin.end, time) * 1000)),
  );
  return joinOverlapping(placed, gapMicros);
}

function toStall({ startMicros, endMicros, first, end, traces, slowest, tallied }: StallEpisode): Stall {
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

/**
 * Returns the time that is `durationMicros` before another. It has the same time zone, and a year only if the other has
 * one.
 */
function earlierBy(time: Timestamp, durationMicros: number): Timestamp {
  const micros = time.microsecond - durationMicros;
  const seconds = Math.floor(micros / 1e6);
  // As in `elapsedMs`, an unknown year has 29 February only if the time is on it.
  const year = time.year ?? (isLeapDay(time) ? A_LEAP_YEAR : A_COMMON_YEAR);
  const clock = { ...utcDateTime(wallMs(year, time) + seconds * 1000), microsecond: micros - seconds * 1e6 };
  return time.year === null
    ? { ...time, ...clock, year: null }
    : { ...time, ...clock, epochMicros: time.epochMicros - durationMicros };
}
