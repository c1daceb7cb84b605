import { combine, distribution, groupBy, mapResult, select, topBy } from '../../index.js';
import type { Distribution, KlogEntry, Reducer, Timestamp } from '../../index.js';
import { readApiPath } from '../shared/api-path.js';
import { causeOf } from './cause.js';
import { TRACE_FIELD } from './wording.js';

/** A request, or a call inside the server, that took long enough to be traced. */
export interface SlowRequest {
  readonly traceId: string | null;
  /** The trace's name, such as `Update`. */
  readonly operation: string;
  readonly verb: string | null;
  readonly resource: string | null;
  readonly namespace: string | null;
  readonly url: string | null;
  readonly userAgent: string | null;
  /** The user agent up to its first `/`. */
  readonly client: string | null;
  /** The trace's `client` field. */
  readonly clientAddress: string | null;
  readonly auditId: string | null;
  readonly end: Timestamp;
  readonly durationMs: number;
  /** Where the log shows that most of the time went. */
  readonly cause: 'etcd' | 'webhook' | 'unknown' | (string & {});
}

const GROUPINGS = ['operation', 'verb', 'resource', 'namespace', 'client', 'userAgent', 'cause'];
const SLOWEST_COUNT = 10;
/** `groupBy` skips `null`, so requests without the key go under a number, which no real key is. */
const NO_KEY = 0;

/** Reads any Trace record; `null` for other entries, to fit `select`. Only slow requests are traced. */
export function slowRequest(entry: KlogEntry): SlowRequest | null {
  const { trace, timestamp } = entry;
  if (trace === null) return null;
  const { fields } = trace;
  const url = nonEmpty(fields[TRACE_FIELD.url]);
  const userAgent = nonEmpty(fields[TRACE_FIELD.userAgent]);
  const path = readApiPath(url);
  const slash = userAgent?.indexOf('/') ?? -1;
  return {
    traceId: trace.id,
    operation: trace.name,
    verb: nonEmpty(fields[TRACE_FIELD.verb]),
    resource: nonEmpty(fields[TRACE_FIELD.resource] ?? path?.resource),
    namespace: nonEmpty(fields[TRACE_FIELD.namespace] ?? path?.namespace),
    url,
    userAgent,
    client: slash < 0 ? userAgent : nonEmpty(userAgent?.slice(0, slash)),
    clientAddress: nonEmpty(fields[TRACE_FIELD.clientAddress]),
    auditId: nonEmpty(fields[TRACE_FIELD.auditId]),
    end: timestamp,
    durationMs: trace.durationMs,
    cause: causeOf(trace),
  };
}

/**
 * Groups with most requests come first; requests without the key come under `null`. `slowest` holds ten.
 * Fast requests are not traced, so these are not the server's latency percentiles.
 *
 * @example
 * ```ts
 * for (const { key, value } of run(parseKlog(text), slowRequests('resource')).groups) {
 *   console.log(key, value.count, value.p90);
 * }
 * ```
 */
export function slowRequests(
  by: 'operation' | 'verb' | 'resource' | 'namespace' | 'client' | 'userAgent' | 'cause',
): Reducer<
  KlogEntry,
  { all: Distribution | null; groups: { key: string | null; value: Distribution }[]; slowest: SlowRequest[] }
> {
  if (!GROUPINGS.includes(by)) {
    throw new RangeError(`by must be one of ${GROUPINGS.join(', ')}, but got ${JSON.stringify(by)}.`);
  }
  const durationOf = (request: SlowRequest): number => request.durationMs;
  const parts = combine({
    all: distribution(durationOf),
    groups: groupBy((request: SlowRequest) => request[by] ?? NO_KEY, distribution(durationOf)),
    slowest: topBy(SLOWEST_COUNT, durationOf),
  });
  return mapResult(select(slowRequest, parts), ({ all, groups, slowest }) => ({
    all,
    groups: groups
      .flatMap(({ key, value }) => (value === null ? [] : { key: key === NO_KEY ? null : key, value }))
      .sort((a, b) => b.value.count - a.value.count),
    slowest,
  }));
}

function nonEmpty(text: string | null | undefined): string | null {
  return text === undefined || text === '' ? null : text;
}
