import { combine, count, distribution, filter, groupBy, mapResult, parseDurationMs, select } from '../../index.js';
import { isRecord, type Distribution, type KlogEntry, type Reducer, type Timestamp } from '../../index.js';
import { readApiPath, type ApiPath } from '../shared/api-path.js';
import { nonEmpty, nonEmptyField } from '../shared/text.js';
import { checkGrouping, clientOf, NO_KEY } from './grouping.js';
import { HTTP, LONG_RUNNING } from './wording.js';

/** A request that the server answered. */
export interface HttpRequest {
  /** As logged: `GET`, `LIST`, `WATCH`, `APPLY`. */
  readonly verb: string;
  readonly url: string;
  /** From the URL; `null` for `/healthz` and the like. */
  readonly resource: string | null;
  readonly namespace: string | null;
  /** `null` for a hijacked connection, or where the log has 0. */
  readonly status: number | null;
  readonly durationMs: number;
  /** A watch, exec, attach, port-forward or followed log: its duration is no latency. */
  readonly longRunning: boolean;
  readonly userAgent: string | null;
  /** The user agent up to its first `/`. */
  readonly client: string | null;
  readonly auditId: string | null;
  readonly end: Timestamp;
}

/** The requests that share a key. */
export interface HttpRequestGroup {
  key: string | null;
  count: number;
  failed: number;
  latency: Distribution | null;
}

/** The parts of a request's line, as text. */
type Logged = Record<keyof typeof HTTP.fields, string | null>;

const GROUPINGS = ['verb', 'resource', 'namespace', 'client', 'userAgent', 'status'];
const STATUS = /^[1-9]\d\d$/;
const TOO_MANY_REQUESTS = 429;
const FIRST_SERVER_ERROR = 500;

/** Reads the line that `-v=3` writes for every request, in each of its wordings; `null` for other entries. */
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

/** Some versions log a watch as GET or LIST, so the URL is asked too. */
function isLongRunning(verb: string, url: string, path: ApiPath | null): boolean {
  if (verb === LONG_RUNNING.verb || LONG_RUNNING.watchQuery.test(url) || path?.isWatch) return true;
  if (path?.resource !== LONG_RUNNING.pods || path.subresource === null) return false;
  return path.subresource === LONG_RUNNING.log
    ? LONG_RUNNING.followQuery.test(url)
    : LONG_RUNNING.streams.test(path.subresource);
}

/**
 * Who calls, and how it goes. Most requests first. `failed` counts 429 and 5xx; `latency` leaves out long-running
 * requests.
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
