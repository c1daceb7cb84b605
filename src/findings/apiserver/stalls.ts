import { countBy, elapsedMs, mapResult, run, select, take } from '../../index.js';
import type { Count, KlogEntry, Reducer, TimeRange } from '../../index.js';
import { earlierBy } from './earlier.js';
import { slowRequest, type SlowRequest } from './slow-requests.js';
import { LEASES, REQUEST_PATH } from './wording.js';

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

/** A request's time, in microseconds from a point that all share. */
interface Interval {
  readonly startMicros: number;
  readonly endMicros: number;
  readonly request: SlowRequest;
}

interface Episode {
  readonly first: Interval;
  last: Interval;
  readonly requests: SlowRequest[];
}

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
  const gapMs = options === undefined ? 0 : readGapMs(options);
  // Requests overlap across any cut of the log, so they are joined only at the end.
  return mapResult(select(slowRequest, take<SlowRequest>(Infinity)), (requests) => {
    const episodes = joinOverlapping(toIntervals(requests), gapMs * 1000);
    const totalMicros = episodes.reduce((sum, { first, last }) => sum + last.endMicros - first.startMicros, 0);
    return { totalMs: totalMicros / 1000, episodes: episodes.map(toStall) };
  });
}

function readGapMs(options: unknown): number {
  if (typeof options !== 'object' || options === null) {
    throw new TypeError('stalls takes options such as { gapMs: 1000 }.');
  }
  const { gapMs = 0 } = options as { gapMs?: unknown };
  if (typeof gapMs !== 'number') {
    throw new TypeError(`gapMs must be a number of milliseconds, but got a ${typeof gapMs}.`);
  }
  if (!(gapMs >= 0)) throw new RangeError(`gapMs must be 0 or more, but got ${gapMs}.`);
  return gapMs;
}

function toIntervals(requests: readonly SlowRequest[]): Interval[] {
  const origin = (requests.find(({ end }) => end.year !== null) ?? requests[0])?.end;
  const intervals = requests.map((request) => {
    const endMicros = Math.round(elapsedMs(origin ?? request.end, request.end) * 1000);
    return { startMicros: endMicros - Math.round(Math.max(0, request.durationMs) * 1000), endMicros, request };
  });
  return intervals.sort((a, b) => a.startMicros - b.startMicros);
}

function joinOverlapping(sorted: readonly Interval[], gapMicros: number): Episode[] {
  const episodes: Episode[] = [];
  for (const interval of sorted) {
    const open = episodes.at(-1);
    if (open === undefined || interval.startMicros > open.last.endMicros + gapMicros) {
      episodes.push({ first: interval, last: interval, requests: [interval.request] });
    } else {
      open.requests.push(interval.request);
      if (interval.endMicros > open.last.endMicros) open.last = interval;
    }
  }
  return episodes;
}

function toStall({ first, last, requests }: Episode): Stall {
  const [cause = 'unknown', otherCause] = new Set(
    requests.map((request) => request.cause).filter((known) => known !== 'unknown'),
  );
  return {
    start: earlierBy(first.request.end, (first.endMicros - first.startMicros) / 1000),
    end: last.request.end,
    durationMs: (last.endMicros - first.startMicros) / 1000,
    traces: requests.length,
    slowest: requests.reduce((slowest, request) => (request.durationMs > slowest.durationMs ? request : slowest)),
    cause: otherCause === undefined ? cause : 'mixed',
    clients: run(
      requests,
      countBy((request: SlowRequest) => request.client),
    ),
    resources: run(
      requests,
      countBy((request: SlowRequest) => request.resource),
    ),
    leases: [...new Set(requests.flatMap(leaseOf))].sort(),
  };
}

/** A POST names no lease. */
function leaseOf({ url }: SlowRequest): string[] {
  const [, namespace, resource, name] = REQUEST_PATH.exec(url ?? '') ?? [];
  return resource === LEASES && namespace !== undefined && name !== undefined ? [`${namespace}/${name}`] : [];
}
