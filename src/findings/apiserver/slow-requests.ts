import { combine, distribution, groupBy, mapResult, select, topBy } from '../../index.js';
import { isRecord, type Distribution, type KlogEntry, type Reducer, type Timestamp } from '../../index.js';
import { readApiPath } from '../shared/api-path.js';
import { nonEmpty } from '../shared/text.js';
import { causeOf } from './cause.js';
import { checkGrouping, clientOf, NO_KEY } from './grouping.js';
import { SERVER_TRACE, TRACE_FIELD } from './wording.js';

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

/** The durations of traced requests, in milliseconds. */
export interface SlowRequests {
  all: Distribution | null;
  groups: { key: string | null; value: Distribution }[];
  slowest: SlowRequest[];
}

const GROUPINGS = ['operation', 'verb', 'resource', 'namespace', 'client', 'userAgent', 'cause'];
const SLOWEST_COUNT = 10;

/**
 * Reads a Trace of a request that the server handled; `null` for other entries, to fit `select`, and for every other
 * Trace, such as an informer's, the scheduler's or kube-proxy's. Only slow requests are traced.
 */
export function slowRequest(entry: KlogEntry): SlowRequest | null {
  if (!isRecord(entry) || entry.trace === null) return null;
  const { trace, timestamp } = entry;
  const { fields } = trace;
  const url = nonEmpty(fields[TRACE_FIELD.url]);
  const userAgent = nonEmpty(fields[TRACE_FIELD.userAgent]);
  if (url === null && userAgent === null && !SERVER_TRACE.test(trace.name)) return null;
  const path = readApiPath(url);
  return {
    traceId: trace.id,
    operation: trace.name,
    verb: nonEmpty(fields[TRACE_FIELD.verb]),
    resource: nonEmpty(fields[TRACE_FIELD.resource] ?? path?.resource),
    namespace: nonEmpty(fields[TRACE_FIELD.namespace] ?? path?.namespace),
    url,
    userAgent,
    client: clientOf(userAgent),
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
): Reducer<KlogEntry, SlowRequests> {
  checkGrouping(by, GROUPINGS);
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
