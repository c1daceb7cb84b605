import { combine, distribution, groupBy, mapResult, select, topBy } from '../../index.js';
import { isRecord, type Distribution, type KlogEntry, type Reducer, type Timestamp } from '../../index.js';
import { readApiPath } from '../shared/api-path.js';
import { nonEmpty } from '../shared/text.js';
import { causeOf } from './cause.js';
import { checkGrouping, clientOf, NO_KEY } from './grouping.js';
import { SERVER_TRACE, TRACE_FIELD } from './wording.js';

/** A request, or a call inside the server, that took long enough to be traced. */
export interface SlowRequest {
  /** The number in `Trace[…]`; `null` if the trace has none. */
  readonly traceId: string | null;
  /** The trace's name, such as `Update`. */
  readonly operation: string;
  /** The HTTP verb, such as `PUT`; `null` if the trace has none. */
  readonly verb: string | null;
  /** The resource, such as `leases`, from the trace's fields or its URL; `null` if neither has one. */
  readonly resource: string | null;
  /** The namespace, from the trace's fields or its URL; `null` if neither has one. */
  readonly namespace: string | null;
  /** The URL of the request; `null` for a call inside the server. */
  readonly url: string | null;
  /** The caller's user agent; `null` if the trace has none. */
  readonly userAgent: string | null;
  /** The user agent up to its first `/`, such as `kubelet`. */
  readonly client: string | null;
  /** The caller's IP address, from the trace's `client` field; `null` if it has none. */
  readonly clientAddress: string | null;
  /** The ID of the request in the audit log; `null` if the trace has none. */
  readonly auditId: string | null;
  /** When the request ended and its trace was logged. */
  readonly end: Timestamp;
  /** How long the request took, in milliseconds. */
  readonly durationMs: number;
  /** What most of the time was spent on, as far as the trace shows. Later versions may add values. */
  readonly cause: 'etcd' | 'webhook' | 'unknown' | (string & {});
}

/** The result of {@link slowRequests}. */
export interface SlowRequests {
  /** The durations of all traced requests, in milliseconds; `null` if there were none. */
  all: Distribution | null;
  /** The same requests in groups, with the largest group first. */
  groups: {
    /** The value that the group's requests share; `null` for the requests that have none. */
    key: string | null;
    /** Their durations, in milliseconds. */
    value: Distribution;
  }[];
  /** The ten slowest requests, with the slowest first. */
  slowest: SlowRequest[];
}

const GROUPINGS = ['operation', 'verb', 'resource', 'namespace', 'client', 'userAgent', 'cause'];
const SLOWEST_COUNT = 10;

/**
 * Reads the Trace that the server logs for a slow request. Returns `null` for any other entry, including the Traces of
 * informers, the scheduler and kube-proxy.
 *
 * @example
 * ```ts
 * for (const request of parseKlog(text).map(slowRequest)) {
 *   if (request?.cause === 'etcd') console.log(request.url, request.durationMs);
 * }
 * ```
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
 * Groups the traced requests by one of their properties, and describes their durations. Fast requests are not traced,
 * so these are not the server's latency percentiles.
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
