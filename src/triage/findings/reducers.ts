// Runs the reducers of `/apiserver` and `/cluster` on one log.
import { hasFailed } from '../../findings/apiserver/http-requests.js';
import { httpRequest, stalls, startups, webhookFailures, type HttpRequest } from '../../findings/apiserver/index.js';
import * as SERVER from '../../findings/apiserver/wording.js';
import { leaderElections, podProblems, throttling, watchFailures } from '../../findings/cluster/index.js';
import { ANY_LEASE_LINE } from '../../findings/cluster/lease-line.js';
import { ANY_POD_PRINTF } from '../../findings/cluster/pod-problems.js';
import { POD, THROTTLE, UNHANDLED_ERROR, WATCH } from '../../findings/cluster/wording.js';
import { anyOf } from '../../findings/shared/text.js';
import { combine, count, countBy, select } from '../../index.js';
import type { KlogEntry, KlogRecord, ResultOf, Timestamp } from '../../index.js';
import { rangeOfTimes } from '../../reducers/summaries/time-range.js';

export type LogFindings = ResultOf<ReturnType<typeof logFindings>>;

export function logFindings() {
  const failedRequests = combine({
    count: count(),
    range: rangeOfTimes(),
    statuses: countBy(({ status }: TimedRequest) => status?.toString()),
    clients: countBy(({ client }: TimedRequest) => client),
  });
  return combine({
    startups: startups(),
    elections: leaderElections(),
    webhooks: webhookFailures(),
    failedRequests: select(failedRequest, failedRequests),
    stalls: stalls(),
    watches: watchFailures(),
    pods: podProblems(),
    throttling: throttling(),
  });
}

type TimedRequest = HttpRequest & { readonly timestamp: Timestamp };

/** A health check that answers 500 has turned nobody away. */
function failedRequest(entry: KlogEntry): TimedRequest | null {
  const request = httpRequest(entry);
  if (request === null || request.resource === null || !hasFailed(request)) return null;
  return { ...request, timestamp: request.end };
}

/** How the messages that those reducers read start. */
const WORDINGS = /* @__PURE__ */ anyWording();

function anyWording(): RegExp {
  const { OPENING, VERSION, STARTING, SERVING, CACHE_WAIT, CACHE_SYNCED, UNNAMED_CACHE, WEBHOOK_FAILURE, HTTP } =
    SERVER;
  const messages = [
    ...[HTTP.message, UNNAMED_CACHE.waiting, UNNAMED_CACHE.done, THROTTLE.message, WATCH.message, UNHANDLED_ERROR],
    ...[POD.syncFailed, POD.probeFailed, POD.probeErrored],
  ];
  return anyOf([
    ...[OPENING, VERSION, STARTING, SERVING, CACHE_WAIT, CACHE_SYNCED, WEBHOOK_FAILURE, HTTP.printf],
    ...[ANY_LEASE_LINE, THROTTLE.printf, POD.scheduling, ANY_POD_PRINTF],
    new RegExp(`^(?:${messages.join('|')})$`),
  ]);
}

/**
 * Most records interest none of the reducers, and one pattern says so sooner than they do. The flags are left out too:
 * a start logs hundreds, which `startups` would keep, and its version line is enough to show it.
 */
export function mayHoldFinding({ severity, trace, message }: KlogRecord): boolean {
  if (trace !== null || (severity !== 'info' && message.includes(WATCH.printfStart))) return true;
  return WORDINGS.test(message) && !message.startsWith('FLAG: ');
}
