import { combine, count, countBy, filter, mapResult, select, take } from '../../index.js';
import { isRecord, type Count, type KlogEntry, type Reducer, type TimeRange, type Timestamp } from '../../index.js';
import { totalsBy } from '../shared/totals.js';
import { WEBHOOK_CAUSES, WEBHOOK_FAILURE, WEBHOOK_URL } from './wording.js';

/** One failed call to an admission webhook. A webhook that answers with a denial has not failed. */
export interface WebhookFailure {
  /** The name of the webhook. */
  readonly webhook: string;
  /** Whether the request went ahead without the webhook. If it is `false`, the request was rejected. */
  readonly failedOpen: boolean;
  /** The kind of error. Later versions may add values. */
  readonly cause:
    'connection-refused' | 'service-not-found' | 'no-endpoints' | 'timeout' | 'tls' | 'other' | (string & {});
  /** The URL that the server called; `null` if the error does not give it. */
  readonly url: string | null;
  /** The error, as it was logged. */
  readonly error: string;
  /** When the failure was logged. */
  readonly timestamp: Timestamp;
}

/** The failures of one webhook. */
export interface FailingWebhook {
  /** The name of the webhook. */
  webhook: string;
  /** The number of failed calls after which the request went ahead. */
  failedOpen: number;
  /** The number of failed calls after which the request was rejected. */
  failedClosed: number;
  /** The failures counted by their `cause`, most frequent first. */
  causes: Count[];
  /** The times of the earliest and the latest failure. */
  range: TimeRange;
  /** The first failure in the log. */
  sample: WebhookFailure;
}

/**
 * Reads a `Failed calling webhook` record. Returns `null` for any other entry, including the second line that the
 * server logs for the same failure.
 *
 * @example
 * ```ts
 * for (const failed of parseKlog(text).map(webhookFailure)) {
 *   if (failed) console.log(failed.webhook, failed.cause);
 * }
 * ```
 */
export function webhookFailure(entry: KlogEntry): WebhookFailure | null {
  if (!isRecord(entry)) return null;
  const { message, timestamp } = entry;
  const [, policy, webhook, error] = WEBHOOK_FAILURE.exec(message) ?? [];
  if (webhook === undefined || error === undefined) return null;
  const [cause = 'other'] = WEBHOOK_CAUSES.find(([, wording]) => wording.test(error)) ?? [];
  return { webhook, failedOpen: policy === 'open', cause, url: WEBHOOK_URL.exec(error)?.[1] ?? null, error, timestamp };
}

/**
 * Lists the admission webhooks that the server could not call. The one that caused the most rejected requests comes
 * first.
 *
 * @example
 * ```ts
 * for (const { webhook, failedClosed, causes } of run(parseKlog(text), webhookFailures())) {
 *   console.log(webhook, `rejected ${failedClosed}`, causes[0]?.key);
 * }
 * ```
 */
export function webhookFailures(): Reducer<KlogEntry, FailingWebhook[]> {
  const failures = combine({
    failedOpen: filter((failure: WebhookFailure) => failure.failedOpen, count()),
    failedClosed: filter((failure: WebhookFailure) => !failure.failedOpen, count()),
    causes: countBy((failure: WebhookFailure): string => failure.cause),
    first: take<WebhookFailure>(1),
  });
  const byWebhook = totalsBy(({ webhook }: WebhookFailure) => webhook, failures);
  return mapResult(select(webhookFailure, byWebhook), (rows) =>
    rows
      .flatMap(({ key: webhook, range, details: { first, ...counts } }) =>
        first.map((sample) => ({ webhook, ...counts, range, sample })),
      )
      .sort((a, b) => b.failedClosed - a.failedClosed || b.failedOpen - a.failedOpen),
  );
}
