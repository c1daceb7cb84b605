import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { isRecord, parseKlog, readBlobs } from '../../../src/index.js';
import { codes, fixture, HEADER, jsonLines, lines } from '../../helpers.js';

const CAPTURE = fixture('captures/kube-apiserver-1.34-v2.log');

async function read(blobs, options?) {
  const all = [];
  for await (const item of readBlobs(blobs, options)) all.push(item);
  return all;
}

test.each([
  ['a log', [CAPTURE]],
  ['gzip', [gzipSync(CAPTURE)]],
  ['gzip in two members', [gzipSync(CAPTURE.slice(0, 5000)), gzipSync(CAPTURE.slice(5000))]],
])('reads %s', async (_, parts) => {
  expect((await read(new Blob(parts))).map(({ entry }) => entry)).toEqual(parseKlog(CAPTURE));
});

test.each(jsonLines('exports.jsonl').filter(({ shape }) => shape !== 'csv'))(
  'reads $id',
  async ({ input, expect: expected }) => {
    const records = (await read(new Blob([input]))).map(({ entry }) => entry).filter(isRecord);
    expect(records.map(({ source }) => source.line)).toEqual(expected.map(({ line }) => line));
  },
);

test('gives what a cut gzip holds, says that it failed, and goes on', async () => {
  const found = await read([new Blob([gzipSync(CAPTURE).subarray(0, -4)]), new Blob([`${HEADER}m\n`])]);
  expect(found.slice(0, -2).map(({ entry }) => entry)).toEqual(parseKlog(CAPTURE));
  expect(found.slice(-2).map(({ file, entry }) => [file, codes(entry)])).toEqual([
    ['0', ['unreadable-file']],
    ['1', []],
  ]);
});

test('files of one name are logs of their own, dated by their mtimes', async () => {
  const file = (year, webkitRelativePath = '') =>
    Object.assign(new File([`${HEADER}m\n`], '0.log', { lastModified: Date.UTC(year, 6) }), { webkitRelativePath });
  const logs = async (files) => (await read(files)).map(({ log, file, entry }) => [log, file, entry.timestamp.year]);
  expect(await logs([file(2020), file(2021)])).toEqual([
    ['0.log', '0.log', 2020],
    ['0.log (2)', '0.log', 2021],
  ]);
  expect(await logs([file(2020, 'pods/a/0.log'), file(2021, 'pods/b/0.log')])).toEqual([
    ['a/0.log', '0.log', 2020],
    ['b/0.log', '0.log', 2021],
  ]);
});

test.each([-1, 2 ** 52])('an mtime of %d dates nothing', async (lastModified) => {
  const [{ entry }] = await read(new File([`${HEADER}m\n`], 'a.log', { lastModified }));
  expect(entry.timestamp.year).toBeNull();
});

test('a signal ends the wait for a silent stream, and cancels it', async () => {
  let isCancelled = false;
  const silent = { size: 1, stream: () => new ReadableStream({ cancel: () => void (isCancelled = true) }) };
  await expect(read(silent, { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({ name: 'TimeoutError' });
  expect(isCancelled).toBe(true);
});

test.each([['text'], [new Uint8Array(3)], [null], [[Promise.resolve()]]])('throws at once for %j', (blobs) => {
  expect(() => readBlobs(blobs)).toThrow(/takes a Blob/);
});

const at = (time, message = time) => HEADER.replace('0412 10:00:00.000001', `${time}.000000`) + message;
const kept = async (log, options, lastModified?) => {
  const blob = lastModified ? new File([lines(...log)], 'a.log', { lastModified }) : new Blob([lines(...log)]);
  return (await read(blob, options)).map(({ line }) => line);
};

test.each([
  ['10:01', '10:02'],
  ['04-12 10:00:30', '2026-04-12 10:01:00.000001'],
  ['2026-04-12T08:01:00Z', '2026-04-12T10:02:00+02:00'],
  [new Date('2026-04-12T08:01:00Z'), Date.parse('2026-04-12T08:02:00Z')],
])('from %s up to %s keeps a record and its panic, however the log is dated', async (since, until) => {
  const log = ['10:00:00', '10:01:00', '10:02:00'].flatMap((clock) => [at(`0412 ${clock}`), 'panic: boom']);
  const options = { since, until, timeZone: 'Europe/Berlin' };
  expect(await kept(log, options)).toEqual([3, 4]);
  expect(await kept(log, { ...options, year: 2026 })).toEqual([3, 4]);
  expect(await kept(log, options, Date.UTC(2031, 6))).toEqual([3, 4]);
});

test.each([
  ['23:50', '00:10'],
  ['12-31 23:50', '01-01 00:10'],
  ['2025-12-31 23:50', '2026-01-01T00:10:00Z'],
])('from %s up to %s crosses New Year', async (since, until) => {
  const log = ['1231 23:40:00', '1231 23:55:00', '0101 00:05:00', '0101 00:15:00'].map((time) => at(time));
  for (const mtime of [undefined, Date.UTC(2026, 0, 2), Date.UTC(2030, 5)]) {
    expect(await kept(log, { since, until }, mtime)).toEqual([2, 3]);
  }
});

test("a log is never later than its mtime, and the caller's referenceDate is trusted", async () => {
  const log = [at('1120 10:00:00')];
  expect(await kept(log, { since: 0, until: '2027-02-01' }, Date.UTC(2026, 11))).toEqual([1]);
  expect(await kept([at('1231 10:00:00')], { since: '2020-01-01' })).toEqual([1]);
  expect(await kept([at('0101 10:00:00')], { since: '2025-12-31 09:00', until: '2025-12-31 11:00' })).toEqual([]);
  expect(await kept(log, { since: '2027-02-01' }, Date.UTC(2026, 11))).toEqual([]);
  expect(await kept(log, { until: '2020-12-01', referenceDate: Date.UTC(2026, 11) })).toEqual([]);
});

test("another logger's line goes by its own time, text with its own log, and a diagnostic stays", async () => {
  const zap = (clock) => JSON.stringify({ level: 'info', ts: `2026-04-12T${clock}Z`, msg: 'm' });
  const window = { since: '10:00', until: '10:05' };
  expect(
    await kept([at('0412 09:00:00', '"m"'), zap('10:01:00'), '\tstack', zap('10:06:00'), '\tstack'], window),
  ).toEqual([2, 3]);
  const pods = [
    `[pod/a/c] ${at('0412 10:01:00')}`,
    `[pod/b/c] ${at('0412 10:06:00')}`,
    '[pod/a/c] panic: a',
    '[pod/b/c] panic: b',
  ];
  expect(await kept(pods, window)).toEqual([1, 3]);
  expect(await kept([at('0412 09:00:00', '"m"'), 'x'.repeat(150)], { ...window, maxEntryLength: 99 })).toEqual([2]);
});

test.each(['noon', '', '10:00Z', '25:00', '10:61', '02-30', '2025-02-29', '04-12 ', NaN, new Date(NaN), null])(
  '%j is no time',
  (since) => {
    expect(() => readBlobs([], { since })).toThrow(/^since must be a time such as/);
  },
);
