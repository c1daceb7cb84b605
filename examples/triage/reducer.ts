import {
  combine,
  count,
  countBy,
  errorCause,
  filter,
  groupBy,
  isAtLeast,
  patterns,
  select,
  summary,
  take,
  timeRange,
} from 'klog-parser';
import type { KlogEntry, ResultOf } from 'klog-parser';
import { httpRequest, stalls, startups, webhookFailures, type HttpRequest } from 'klog-parser/apiserver';
import { crashes, leaderElections, podProblems, throttling, watchFailures } from 'klog-parser/cluster';

/** A health check that answers 500 has turned nobody away. */
function failedRequest(entry: KlogEntry): HttpRequest | null {
  const request = httpRequest(entry);
  if (request === null || request.resource === null || request.status === null) return null;
  return request.status === 429 || request.status >= 500 ? request : null;
}

const failedRequests = combine({
  count: count(),
  range: timeRange(),
  of: select(
    failedRequest,
    combine({
      statuses: countBy(({ status }: HttpRequest) => status?.toString()),
      clients: countBy(({ client }: HttpRequest) => client),
    }),
  ),
});

const errors = combine({
  byCause: groupBy(errorCause, combine({ count: count(), range: timeRange(), first: take(1) })),
  withoutCause: filter((entry) => errorCause(entry) === null, patterns()),
});

/** Everything that is asked of one log. */
export const logReducer = combine({
  summary: summary(),
  startups: startups(),
  crashes: crashes(),
  elections: leaderElections(),
  webhooks: webhookFailures(),
  failedRequests: filter((entry) => failedRequest(entry) !== null, failedRequests),
  stalls: stalls(),
  watches: watchFailures(),
  pods: podProblems(),
  throttling: throttling(),
  errors: filter((entry) => isAtLeast(entry, 'error'), errors),
});

export type Log = { readonly name: string } & ResultOf<typeof logReducer>;
