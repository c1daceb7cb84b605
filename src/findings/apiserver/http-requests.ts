import { combine, count, distribution, filter, groupBy, mapResult, parseDurationMs, select } from '../../index.js';
import { isRecord, type Distribution, type KlogEntry, type Reducer, type Timestamp } from '../../index.js';
import { readApiPath, type ApiPath } from '../shared/api-path.js';
import { nonEmpty, nonEmptyField } from '../shared/text.js';
import { checkGrouping, clientOf, NO_KEY } from './grouping.js';
import { HTTP, LONG_RUNNING } from './wording.js';

/** A request that the server answered. */
export interface HttpRequest {
  /** The verb as it was logged, such as `GET`, `LIST`, `WATCH` or `APPLY`. */
  readonly verb: string;
  /** The path and the query of the request. */
  readonly url: string;
  /** The resource in the URL, such as `pods`; `null` for a path such as `/healthz`. */
  readonly resource: string | null;
  /** The namespace in the URL; `null` if it has none. */
  readonly namespace: string | null;
  /** The HTTP status; `null` if the connection was hijacked, as for `exec`, or if the log has 0. */
  readonly status: number | null;
  /** How long the request took, in milliseconds. */
  readonly durationMs: number;
  /**
   * Whether it is a watch, an exec, an attach, a port-forward or a followed log. These stay open, so their duration is
   * not a latency.
   */
  readonly longRunning: boolean;
  /** The caller's user agent; `null` if the log has none. */
  readonly userAgent: string | null;
  /** The user agent up to its first `/`, such as `kubelet`. */
  readonly client: string | null;
  /** The ID of the request in the audit log; `null` if the line has none. */
  readonly auditId: string | null;
  /** When the request ended and was logged. */
  readonly end: Timestamp;
}

/** The requests that share a value of the property by which {@link httpRequests} groups them. */
export interface HttpRequestGroup {
  /** The value that they share, as text; `null` for the requests that have none. */
  key: string | null;
  /** The number of requests. */
  count: number;
  /** The number of requests whose status was 429, or 500 and above. */
  failed: number;
  /** The durations in milliseconds, without those of long-running requests; `null` if that leaves none. */
  latency: Distribution | null;
}

/** The parts of a request's line, as text. */
type Logged = Record<keyof typeof HTTP.fields, string | null>;

const GROUPINGS = ['verb', 'resource', 'namespace', 'client', 'userAgent', 'status'];
const STATUS = /^[1-9]\d\d$/;
const TOO_MANY_REQUESTS = 429;
const FIRST_SERVER_ERROR = 500;

/**
 * Reads the line that the server writes for every request from `-v=3`. Returns `null` for any other entry.
 *
 * @example
 * ```ts
 * for (const request of parseKlog(text).map(httpRequest)) {
 *   if (request?.status === 429) console.log(request.client, request.url);
 * }
 * ```
 */
export function httpRequest(entry: KlogEntry): HttpRequest | null {
  if (!isRecord(entry)) return null;
  const logged = entry.message === HTTP.message ? readFields(entry) : readPrintf(entry.message);
  if (logged === null) return null;
  const { verb, url, status, userAgent, auditId } = logged;
  const durationMs = parseDurationMs(logged.latency);
  if (verb === null || url === null || durationMs === null) return null;
  const path = readApiPath(url);
  return {
    verb,
    url,
    resource: path?.resource ?? null,
    namespace: path?.namespace ?? null,
    status: STATUS.test(status ?? '') ? Number(status) : null,
    durationMs,
    longRunning: isLongRunning(verb, url, path),
    userAgent,
    client: clientOf(userAgent),
    auditId,
    end: entry.timestamp,
  };
}

function readFields(entry: KlogEntry): Logged {
  const { verb, url, latency, status, userAgent, auditId } = HTTP.fields;
  return {
    verb: nonEmptyField(entry, verb),
    url: nonEmptyField(entry, url),
    latency: nonEmptyField(entry, latency),
    status: nonEmptyField(entry, status),
    userAgent: nonEmptyField(entry, userAgent),
    auditId: nonEmptyField(entry, auditId),
  };
}

function readPrintf(message: string): Logged | null {
  const match = HTTP.printf.exec(message);
  if (match === null) return null;
  const [head, verb = null, url = null, latency = null, status = null] = match;
  const [, agent = ''] = HTTP.printfCaller.exec(message.slice(head.length)) ?? [];
  return { verb, url, latency, status, userAgent: nonEmpty(HTTP.agentList.exec(agent)?.[1] ?? agent), auditId: null };
}

/** Some versions log a watch as GET or LIST, so the URL is checked as well as the verb. */
function isLongRunning(verb: string, url: string, path: ApiPath | null): boolean {
  if (verb === LONG_RUNNING.verb || LONG_RUNNING.watchQuery.test(url) || path?.isWatch) return true;
  if (path?.resource !== LONG_RUNNING.pods || path.subresource === null) return false;
  return path.subresource === LONG_RUNNING.log
    ? LONG_RUNNING.followQuery.test(url)
    : LONG_RUNNING.streams.test(path.subresource);
}

/**
 * Groups the server's requests by one of their properties, and gives each group's count, failures and latency. The
 * largest group comes first. The log must have been written with `-v=3` or more.
 *
 * @example
 * ```ts
 * for (const { key, count, failed, latency } of run(parseKlog(text), httpRequests('client'))) {
 *   console.log(key, count, failed, latency?.p99);
 * }
 * ```
 */
export function httpRequests(
  by: 'verb' | 'resource' | 'namespace' | 'client' | 'userAgent' | 'status',
): Reducer<KlogEntry, HttpRequestGroup[]> {
  checkGrouping(by, GROUPINGS);
  const each = combine({
    count: count(),
    failed: filter(hasFailed, count()),
    latency: distribution(({ longRunning, durationMs }: HttpRequest) => (longRunning ? null : durationMs)),
  });
  const groups = groupBy((request: HttpRequest) => request[by]?.toString() ?? NO_KEY, each);
  return mapResult(select(httpRequest, groups), (found) =>
    found
      .map(({ key, value }) => ({ key: key === NO_KEY ? null : key, ...value }))
      .sort((a, b) => b.count - a.count || Number(a.key === null) - Number(b.key === null)),
  );
}

export function hasFailed({ status }: HttpRequest): boolean {
  return status !== null && (status === TOO_MANY_REQUESTS || status >= FIRST_SERVER_ERROR);
}
