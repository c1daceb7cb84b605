import { combine, count, countBy, filter, mapResult, select, take } from '../../index.js';
import { isRecord, type Count, type KlogEntry, type Reducer, type TimeRange, type Timestamp } from '../../index.js';
import { totalsBy } from '../shared/totals.js';
import { WEBHOOK_CAUSES, WEBHOOK_FAILURE, WEBHOOK_URL } from './wording.js';

/** One call to an admission webhook that got no answer. */
export interface WebhookFailure {
  readonly webhook: string;
  /** If `false`, the request was rejected. */
  readonly failedOpen: boolean;
  readonly cause:
    'connection-refused' | 'service-not-found' | 'no-endpoints' | 'timeout' | 'tls' | 'other' | (string & {});
  readonly url: string | null;
  readonly error: string;
  readonly timestamp: Timestamp;
}

/** The failures of one webhook. */
export interface FailingWebhook {
  webhook: string;
  failedOpen: number;
  failedClosed: number;
  causes: Count[];
  range: TimeRange;
  sample: WebhookFailure;
}

/** Reads the line that gives the failure policy, so a failure that is logged twice counts once. */
export function webhookFailure(entry: KlogEntry): WebhookFailure | null {
  if (!isRecord(entry)) return null;
  const { message, timestamp } = entry;
  const [, policy, webhook, error] = WEBHOOK_FAILURE.exec(message) ?? [];
  if (webhook === undefined || error === undefined) return null;
  const [cause = 'other'] = WEBHOOK_CAUSES.find(([, wording]) => wording.test(error)) ?? [];
  return { webhook, failedOpen: policy === 'open', cause, url: WEBHOOK_URL.exec(error)?.[1] ?? null, error, timestamp };
}

/**
 * Webhooks that rejected requests come first.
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
