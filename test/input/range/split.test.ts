import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { splitKlog } from '../../../src/index.js';
import { HEADER, records } from '../../helpers.js';
import { cri, wrap, WRAPPERS } from '../../properties/wrappers.js';
import { expectToAddUp, headerAt, inMemory, logOf, madeOnDemand } from './logs.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const PADDING = '.'.repeat(200);
const SOME = `${HEADER}${PADDING}\n`.repeat(400);

async function split(text, rangeBytes, options?) {
  const bytes = Buffer.from(text);
  const ranges = await splitKlog(inMemory(bytes), rangeBytes, options);
  expectToAddUp(bytes, ranges, options);
  return ranges;
}

test('reads only near the cuts of 100 GB, and carries the year across New Year', async () => {
  const log = madeOnDemand(1e9, Date.UTC(2025, 11, 28), 1);
  const ranges = await splitKlog(log, 5e9 + 1, { year: 2025 });
  expect([ranges.length, log.bytesRead < 1e6]).toEqual([20, true]);
  for (const { start, options } of ranges) {
    expect(records(log.read(start, start + 100), options)[0].timestamp.epochMicros).toBe(log.timeAt(start) * 1000);
  }
});

describe('what is longer than the window', () => {
  const quoted = `\t${HEADER}${PADDING}\n`.repeat(1500);
  const block = `${SOME}${HEADER}"m" log=<\n${quoted} >\n${SOME}`;

  test.each([
    ['a block of quoted headers', block],
    ...['cri', 'journald', 'stern', 'indentation', 'a CI job', 'CRI behind grep'].map((name) => [
      `such a block in ${name}`,
      wrap(block, (line) => WRAPPERS[name](line)),
    ]),
    [
      'a line that quotes a collapsed log',
      `${SOME}${HEADER}${`${HEADER.replace(/ +/g, ' ')}m `.repeat(9000)}\n${SOME}`,
    ],
    [
      'a quote of headers after a collapsed line',
      SOME.replace(/\s+/g, ' ') + `\n${HEADER}${`${HEADER.replace(/ +/g, ' ')}m `.repeat(200)}\n`.repeat(20),
    ],
    ['a run of partial lines', wrap(SOME, cri) + wrap(SOME.repeat(3), (line) => cri(line, 'P')) + wrap(SOME, cri)],
    ['megabytes with no record', `${SOME}${`{"level":"info","msg":"${PADDING}"}\n`.repeat(10_000)}${SOME}`],
    ['megabytes before the first record', `${`${PADDING}\n`.repeat(10_000)}${SOME}${SOME}`],
  ])('%s is not cut, and the rest is', async (_, text) => {
    expect((await split(text, 50_000, { year: 2024, timeZone: 'UTC' })).length).toBeGreaterThan(3);
  });
});

describe('several writers', () => {
  test('a cut avoids the middle of another writer’s record', async () => {
    const turn = `[pod/a/c] ${HEADER}"m" k=<\n[pod/b/c] ${HEADER}"b"\n[pod/a/c] \tline\n[pod/a/c]  >\n`;
    expect((await split(turn.repeat(500), 997)).length).toBeGreaterThan(50);
  });

  test('writers that always overlap are cut all the same, and no record is lost', async () => {
    const turn = (one, other) => `[pod/${one}/c] ${HEADER}m\n[pod/${other}/c] more\n`;
    const bytes = Buffer.from((turn('a', 'b') + turn('b', 'a')).repeat(3000));
    const ranges = await splitKlog(inMemory(bytes), 100_000);
    const counts = ranges.map(({ start, end }) => records(bytes.subarray(start, end)).length);
    expect([ranges.length > 2, counts.reduce((sum, count) => sum + count)]).toEqual([true, 6000]);
  });

  test('a prefix that the start of the log lacks is cut', async () => {
    const text = SOME + wrap(SOME.repeat(12), (line) => `worker-1    | ${line}`);
    expect((await split(text, 450_000)).length).toBe(3);
  });
});

describe('time', () => {
  const december = Date.UTC(2025, 11, 31, 12);
  const overNewYear = (write) => logOf(1000, (index) => write(december + index * 100_000, index));
  const plain = (epochMs) => `${headerAt(epochMs)}${PADDING}\n`;
  const years = (ranges) => ranges.map(({ options }) => options.year);

  test('a log without a year has ranges without one', async () => {
    expect((await split(overNewYear(plain), 100_000)).map(({ options }) => options)).toEqual([{}, {}, {}]);
  });

  test('referenceDate dates the first record, and the others follow it', async () => {
    expect(years(await split(overNewYear(plain), 70_000, { referenceDate: december - HOUR_MS * 20 }))).toEqual([
      2025, 2025, 2026, 2026,
    ]);
  });

  test.each([
    ['from the `year` option', (text) => records(text, { year: 2025 }), {}],
    ['from the `year` option, which is given again', (text) => records(text, { year: 2025 }), { year: 2025 }],
    ['from `referenceDate`', (text) => records(text, { referenceDate: december }), { year: 1999 }],
  ])('`after` with a year %s dates every range, and is replaced in each', async (_, read, options) => {
    const after = read(plain(december - DAY_MS))[0].timestamp;
    const text = logOf(1000, (index) => plain(december + index * DAY_MS));
    const ranges = await split(text, 70_000, { ...options, after });
    expect(ranges.map(({ options }) => options.after.year)).toEqual([2025, 2026, 2027, 2028]);
  });

  test('`after` tells which of a repeated hour the log starts in', async () => {
    const options = { year: 2025, timeZone: 'Europe/Berlin' };
    const changeMs = Date.UTC(2025, 9, 26, 1);
    const after = records(`${headerAt(changeMs - 1000, 2 * HOUR_MS)}m\n`, options)[0].timestamp;
    const text = logOf(480, (index) => `${headerAt(changeMs + index * 30_000, HOUR_MS)}m\n`);
    const [first] = await split(text, 1000, { ...options, after });
    expect(records(text, first.options)[0].timestamp.epochMicros).toBe(changeMs * 1000);
  });

  test.each([5, 820])('a Trace in record %i dates the ranges on both sides', async (traceIndex) => {
    const trace = (epochMs) => {
      const [, day, month, year, clock] = new Date(epochMs).toUTCString().split(' ');
      const head = `Trace[1]: "Get" (${day}-${month}-${year} ${clock}.000) (total time: 1ms):`;
      return `${headerAt(epochMs)}${head}\nTrace[1]: [1ms] [1ms] END\n`;
    };
    const text = overNewYear((epochMs, index) => (index === traceIndex ? trace : plain)(epochMs));
    expect(years(await split(text, 100_000))).toEqual([2025, 2025, 2026]);
  });

  test('cuts that are more than half a year apart get the right years', async () => {
    const text = logOf(1000, (index) => plain(december + index * DAY_MS));
    expect(years(await split(text, 70_000, { year: 2025 }))).toEqual([2025, 2026, 2027, 2028]);
  });

  test('no range starts in an hour that a clock change repeats', async () => {
    const changeMs = Date.UTC(2025, 9, 26, 1);
    const text = logOf(480, (index) => {
      const epochMs = changeMs - 2 * HOUR_MS + index * 30_000;
      return `${headerAt(epochMs, (epochMs < changeMs ? 2 : 1) * HOUR_MS)}m\n`;
    });
    const ranges = await split(text, 1000, { year: 2025, timeZone: 'Europe/Berlin' });
    expect([ranges.length, ranges.at(-1).options]).toMatchObject([10, { year: 2025, timeZone: 'Europe/Berlin' }]);
  });

  test('envelopes give each range its year and zone, and none starts at a line that was collected late', async () => {
    const text = overNewYear((epochMs, index) => {
      const collected = new Date(epochMs + (index % 7 === 3 ? 54 * 60_000 : 0)).toISOString();
      return `${collected} stderr F ${headerAt(epochMs, 9 * HOUR_MS)}m\n`;
    });
    const ranges = await split(text, 1000);
    expect([ranges.length > 50, new Set(years(ranges))]).toEqual([true, new Set([2025, 2026])]);
  });
});

test.each([
  ['nothing', ''],
  ['no record', 'title\n'.repeat(100)],
])('a log of %s is one range', async (_, text) => {
  expect(await split(text, 10, { year: 2024 })).toEqual([{ start: 0, end: text.length, options: { year: 2024 } }]);
});

test('where and a reused buffer do not move the cuts', async () => {
  const bytes = Buffer.from(`${HEADER}größe\n  →\n`.repeat(4000));
  const buffer = Buffer.alloc(bytes.length);
  const read = async (start, end) => buffer.subarray(0, bytes.copy(buffer, 0, start, end));
  expect(await splitKlog({ size: bytes.length, read }, 999, { where: () => false })).toEqual(await split(bytes, 999));
});

test.each([
  ['gzip', gzipSync(SOME), /cannot be split.*gzip/],
  ['UTF-16', Buffer.from(`\ufeff${SOME}`, 'utf16le'), /cannot be split.*UTF-16/],
  ['a JSON document', Buffer.from(JSON.stringify({ events: [{ message: SOME }] }, null, 2)), /parseKlogExport/],
  ['a JSON document on one line', Buffer.from(JSON.stringify([{ message: SOME }])), /parseKlogExport/],
  ['CSV', Buffer.from(`@timestamp,@message\n2024-04-12 10:00:00.000,"${HEADER}m"\n`), /parseKlogExport/],
  ['a newest-first log', logOf(9, (index) => `2024-04-12T10:00:0${9 - index}Z ${HEADER}m\n`), /newest first/],
  ['UTF-16 with no mark', Buffer.from(SOME, 'utf16le'), /cannot be split.*UTF-16/],
])('%s is refused', async (_, bytes, message) => {
  await expect(splitKlog(inMemory(bytes), 1000)).rejects.toThrow(message);
});

test('a wrong argument is refused', async () => {
  const bytes = Buffer.from(SOME);
  await expect(splitKlog('a.log', 10)).rejects.toThrow(/log must be an object/);
  await expect(splitKlog(bytes, 10)).rejects.toThrow(/log\.size/);
  await expect(splitKlog(inMemory(bytes), 0)).rejects.toThrow(/rangeBytes/);
  await expect(splitKlog(inMemory(bytes), 10, { year: 24 })).rejects.toThrow(/year/);
  await expect(splitKlog({ size: 9, read: () => 'text' }, 10)).rejects.toThrow(/must give a Uint8Array/);
  const inclusive = { size: 2, read: (start, end) => bytes.subarray(start, end + 1) };
  await expect(splitKlog(inclusive, 10)).rejects.toThrow(/must give 2 bytes, but gave 3/);
});

test('a range that starts at a JSON record of 31 December carries New Year to the text records behind it', async () => {
  const json = `{"ts":${Date.UTC(2025, 11, 31, 23, 59)},"caller":"a.go:1","msg":"${PADDING}","v":0}\n`;
  const text = `${headerAt(Date.UTC(2025, 11, 31))}m\n${json.repeat(300)}${headerAt(Date.UTC(2026, 0, 1))}m\n`;
  const [last] = (await split(text, 30_000, { year: 2025 })).slice(-1);
  expect(records(text.slice(last.start), last.options).at(-1).timestamp.year).toBe(2026);
});

test('no range starts inside a partial CRI line, even where a part starts with a header', async () => {
  const part = `${cri(`${HEADER}${'.'.repeat(20_000)}`, 'P')}\n${cri('meanwhile', 'F', 'stdout')}\n`;
  const parts = part.repeat(8) + `${cri(`${HEADER}end`)}\n`;
  const whole = wrap(SOME, (line) => cri(line));
  // Short ranges are found in one scan. For a long one, the scan begins among the parts.
  for (const rangeBytes of [10_000, whole.length + 4 * part.length - 1000]) {
    const ranges = await split(whole + parts + whole, rangeBytes);
    expect(ranges.filter(({ start }) => start > whole.length && start < whole.length + parts.length)).toEqual([]);
  }
});
