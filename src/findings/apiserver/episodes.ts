import { combine, countBy, type ReducerState, type Timestamp } from '../../index.js';
import { toFold } from '../../reducers/core/reducer.js';
import { readApiPath } from '../shared/api-path.js';
import type { SlowRequest } from './slow-requests.js';
import { LEASES } from './wording.js';

/**
 * Slow requests whose times overlap. Its microseconds count from an origin that it shares with the episodes that it is
 * joined with.
 */
export interface StallEpisode {
  readonly startMicros: number;
  readonly endMicros: number;
  /** The request that began first. */
  readonly first: Pick<SlowRequest, 'end' | 'durationMs'>;
  readonly end: Timestamp;
  readonly slowest: SlowRequest;
  /** When the slowest request ended. */
  readonly slowestEndMicros: number;
  readonly traces: number;
  /** The state of the `tallies` fold for these requests. */
  readonly tallied: ReducerState;
}

/**
 * Go's longest `time.Duration` is 292 years. A longer one comes from a damaged line, and would give an invalid date.
 */
const MAX_DURATION_MICROS = Number.MAX_SAFE_INTEGER;

export const tallies = /* @__PURE__ */ createTallies();

function createTallies() {
  return toFold(
    combine({
      causes: countBy(({ cause }: SlowRequest): string | null => (cause === 'unknown' ? null : cause)),
      clients: countBy(({ client }: SlowRequest) => client),
      resources: countBy(({ resource }: SlowRequest) => resource),
      leases: countBy(leaseOf),
    }),
  );
}

/** Returns the lease that a request was for. The POST that creates a lease does not name it in its URL. */
function leaseOf({ url }: SlowRequest): string | null {
  const path = readApiPath(url);
  if (path?.resource !== LEASES || path.namespace === null || path.name === null) return null;
  return `${path.namespace}/${path.name}`;
}

export function durationMicrosOf({ durationMs }: StallEpisode['first']): number {
  return Math.min(MAX_DURATION_MICROS, Math.round(Math.max(0, durationMs) * 1000));
}

export function episodeOf(request: SlowRequest, endMicros: number): StallEpisode {
  const { end, durationMs } = request;
  return {
    startMicros: endMicros - durationMicrosOf(request),
    endMicros,
    first: { end, durationMs },
    end,
    slowest: request,
    slowestEndMicros: endMicros,
    traces: 1,
    tallied: tallies.step(tallies.init(), request, true),
  };
}

/** Returns the same episode with its microseconds counted from another origin. */
export function placeEpisode(episode: StallEpisode, toMicros: (time: Timestamp) => number): StallEpisode {
  const startMicros = toMicros(episode.first.end) - durationMicrosOf(episode.first);
  const endMicros = Math.max(startMicros, toMicros(episode.end));
  return { ...episode, startMicros, endMicros, slowestEndMicros: toMicros(episode.slowest.end) };
}

/** Joins the episodes that are at most `gapMicros` apart. The result is oldest first, whatever their order. */
export function joinOverlapping(episodes: readonly StallEpisode[], gapMicros: number): StallEpisode[] {
  const joined: StallEpisode[] = [];
  for (const episode of [...episodes].sort((a, b) => a.startMicros - b.startMicros)) {
    const open = joined.at(-1);
    if (open === undefined || episode.startMicros > open.endMicros + gapMicros) joined.push(episode);
    else joined[joined.length - 1] = join(open, episode);
  }
  return joined;
}

function join(a: StallEpisode, b: StallEpisode): StallEpisode {
  const { startMicros, first } = choose(a, b, b.startMicros - a.startMicros, 'first');
  const { endMicros, end } = choose(a, b, a.endMicros - b.endMicros, 'end');
  const slower = a.slowest.durationMs - b.slowest.durationMs || b.slowestEndMicros - a.slowestEndMicros;
  const { slowest, slowestEndMicros } = choose(a, b, slower, 'slowest');
  // The cost of a merge grows with its second state, so the smaller state goes second.
  const tallied = a.traces < b.traces ? tallies.merge(b.tallied, a.tallied) : tallies.merge(a.tallied, b.tallied);
  return { startMicros, endMicros, first, end, slowest, slowestEndMicros, traces: a.traces + b.traces, tallied };
}

/**
 * Returns `a` if `lead` is positive, and `b` if it is negative. A tie is decided by content, so that the order of
 * joining does not matter.
 */
function choose(a: StallEpisode, b: StallEpisode, lead: number, part: 'first' | 'end' | 'slowest'): StallEpisode {
  return lead > 0 || (lead === 0 && JSON.stringify(a[part]) <= JSON.stringify(b[part])) ? a : b;
}
