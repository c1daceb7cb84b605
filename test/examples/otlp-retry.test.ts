import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { withRetries } from '../../examples/otlp/retry.js';

beforeEach(() => void vi.spyOn(console, 'error').mockImplementation(() => {}));
afterEach(() => void vi.restoreAllMocks());

/** The final status and the waits, for a receiver that gives these answers and then repeats the last. */
async function sendTo(...answers) {
  const waitsMs = [];
  const send = async () => {
    const [status, retryAfter] = answers[Math.min(waitsMs.length, answers.length - 1)];
    return new Response('{}', { status, headers: retryAfter ? { 'retry-after': retryAfter } : {} });
  };
  const { status } = await withRetries(send, async (ms) => waitsMs.push(ms));
  return { status, waitsMs };
}

test.each([429, 502, 503, 504])('tries again after %i', async (status) => {
  expect(await sendTo([status], [200])).toEqual({ status: 200, waitsMs: [expect.any(Number)] });
});

test.each([200, 400, 404, 500])('takes %i for final', async (status) => {
  expect(await sendTo([status, '1'])).toEqual({ status, waitsMs: [] });
});

test('waits as long as Retry-After says, in seconds or up to a date', async () => {
  vi.spyOn(Date, 'now').mockReturnValue(Date.UTC(2024, 3, 12));
  const { waitsMs } = await sendTo([429, '7'], [503, 'Fri, 12 Apr 2024 00:01:00 GMT'], [200]);
  expect(waitsMs).toEqual([7000, 60_000]);
});

test.each([undefined, '0', 'soon'])('backs off for at most five minutes with Retry-After: %s', async (retryAfter) => {
  vi.spyOn(Math, 'random').mockReturnValue(1);
  expect(await sendTo([503, retryAfter])).toEqual({
    status: 503,
    waitsMs: [500, 1000, 2000, 4000, 8000, 16_000, ...Array(8).fill(30_000)],
  });
});

test('gives up at once if it is told to wait longer than that', async () => {
  expect(await sendTo([429, '3600'])).toEqual({ status: 429, waitsMs: [] });
});
