import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { seekKlog } from '../../../src/index.js';
import { records } from '../../helpers.js';
import { essence, headerAt, inMemory, logOf, madeOnDemand, recordsIn } from './logs.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const FIRST_MS = Date.UTC(2025, 11, 28);
const PADDING = '.'.repeat(200);

test.each([Date.UTC(2025, 11, 29), Date.UTC(2025, 11, 31, 23, 59, 30), Date.UTC(2026, 0, 6)])(
  'finds the minute from %i in 100 GB',
  async (since) => {
    const log = madeOnDemand(1e9, FIRST_MS, 1);
    const { start, end, options } = await seekKlog(log, { since, until: new Date(since + MINUTE_MS) }, { year: 2025 });
    expect([start, end].map((position) => Math.round((log.timeAt(position) - since) / 1000))).toEqual([-60, 120]);
    expect(records(log.read(start, start + 100), options)[0].timestamp.epochMicros).toBe(log.timeAt(start) * 1000);
    expect(log.bytesRead).toBeLessThan(2.5e6);
  },
);

test('`after` gives the year, also ten months on', async () => {
  const after = records(`${headerAt(FIRST_MS)}m\n`, { year: 2025 })[0].timestamp;
  const log = madeOnDemand(3e7, Date.UTC(2026, 0, 1), 1000);
  const since = Date.UTC(2026, 9, 1);
  const { start, options } = await seekKlog(log, { since }, { after });
  const [{ timestamp }] = records(log.read(start, start + 100), { after, ...options });
  expect(timestamp.epochMicros).toBe(log.timeAt(start) * 1000);
  expect(Math.ceil((since - log.timeAt(start)) / (10 * MINUTE_MS))).toBe(1);
});

test('a window may be open, or lie outside the log', async () => {
  const log = madeOnDemand(1e7, FIRST_MS, 10);
  const seek = (window) => seekKlog(log, window, { year: 2025 });
  expect(await seek({})).toEqual({ start: 0, end: log.size, options: { year: 2025 } });
  expect(await seek({ until: FIRST_MS - HOUR_MS })).toMatchObject({ start: 0, end: 0 });
  expect(log.size - (await seek({ since: Date.UTC(2026, 5) })).start).toBeLessThan(20_000);
  expect(await seekKlog(inMemory(Buffer.alloc(0)), { since: 0 })).toEqual({ start: 0, end: 0, options: {} });
});

test("takes another realm's Date", async () => {
  const log = madeOnDemand(1e6, FIRST_MS, 100);
  const seek = (since) => seekKlog(log, { since }, { year: 2025 });
  expect(await seek(runInNewContext(`new Date(${FIRST_MS + HOUR_MS})`))).toEqual(await seek(FIRST_MS + HOUR_MS));
});

const CHANGE_MS = Date.UTC(2025, 9, 26, 1);
const inBerlin = (epochMs) => `${headerAt(epochMs, (epochMs < CHANGE_MS ? 2 : 1) * HOUR_MS)}${PADDING}`;

test.each([
  ['a named zone', inBerlin, { year: 2025, timeZone: 'Europe/Berlin' }],
  ['the zone of its envelopes', (epochMs) => `${new Date(epochMs).toISOString()} stderr F ${inBerlin(epochMs)}`, {}],
  ['JSON', (ts) => JSON.stringify({ ts, caller: 'a.go:1', msg: PADDING, v: 0 }), { timeZone: 'Asia/Tokyo' }],
])('a log in %s is bisected across a clock change', async (_, write, options) => {
  const bytes = logOf(4000, (index) => `${write(CHANGE_MS - 5 * HOUR_MS + index * 9000)}\n`);
  const whole = records(bytes, options).map(essence);
  for (const minutes of [-200, -30, 30, 61, 200]) {
    const since = CHANGE_MS + minutes * MINUTE_MS;
    const isInWindow = ({ timestamp }) => Math.floor((timestamp.epochMicros / 1000 - since) / MINUTE_MS) === 0;
    const found = recordsIn(bytes, await seekKlog(inMemory(bytes), { since, until: since + MINUTE_MS }, options));
    expect(found.filter(isInWindow)).toEqual(whole.filter(isInWindow));
    expect([found.filter(isInWindow).length >= 6, found.length < 1100]).toEqual([true, true]);
  }
});

test('refuses a log that it cannot bisect', async () => {
  const window = { since: FIRST_MS + HOUR_MS };
  const day = logOf(1440, (index) => `${headerAt(FIRST_MS + index * MINUTE_MS)}m\n`);
  const seek = (log) => seekKlog(log, window, { year: 2025 });
  await expect(seekKlog(inMemory(day), window)).rejects.toThrow(/shows no year/);
  await expect(seek(madeOnDemand(1e7, FIRST_MS, -10))).rejects.toThrow(/newest first/);
  await expect(seek(inMemory(Buffer.concat([day, day])))).rejects.toThrow(/not in time order/);
  await expect(seek(inMemory(gzipSync(day)))).rejects.toThrow(/gzip/);
});

test('a wrong window is refused', async () => {
  const seek = (window) => seekKlog(inMemory(Buffer.alloc(0)), window);
  await expect(seek(new Date(0))).rejects.toThrow(/such as \{ since, until \}/);
  await expect(seek({ since: '2025-01-01' })).rejects.toThrow(TypeError);
  await expect(seek({ until: new Date('never') })).rejects.toThrow(RangeError);
  await expect(seek({ since: 2, until: 1 })).rejects.toThrow(/Swap/);
});
