import { setTimeout as sleep } from 'node:timers/promises';
import { warn } from '../lib/terminal.js';

/** OTLP/HTTP says to retry these, and no others. */
const RETRYABLE_STATUSES = [429, 502, 503, 504];
const FIRST_WAIT_MS = 500;
const MAX_BACK_OFF_MS = 30_000;
const MAX_TOTAL_WAIT_MS = 300_000;

/** Sends until the receiver gives a final answer. Returns its last refusal if waiting on would take too long. */
export async function withRetries(
  send: () => Promise<Response>,
  wait: (ms: number) => Promise<unknown> = sleep,
): Promise<Response> {
  for (let retryCount = 0, totalWaitMs = 0; ; retryCount++) {
    const response = await send();
    if (!RETRYABLE_STATUSES.includes(response.status)) return response;
    // The random part keeps many senders from coming back at once.
    const backOffMs = Math.min(MAX_BACK_OFF_MS, FIRST_WAIT_MS * 2 ** retryCount) * (0.5 + Math.random() / 2);
    const waitMs = Math.max(backOffMs, retryAfterMs(response));
    totalWaitMs += waitMs;
    if (totalWaitMs > MAX_TOTAL_WAIT_MS) return response;
    await response.body?.cancel();
    warn(`The receiver answered ${response.status}. Trying again in ${(waitMs / 1000).toFixed(1)} s.`);
    await wait(waitMs);
  }
}

/** `Retry-After` holds seconds or a date. It is 0 if there is none. */
function retryAfterMs({ headers }: Response): number {
  const value = headers.get('retry-after') ?? '';
  return Number(value) * 1000 || Date.parse(value) - Date.now() || 0;
}
