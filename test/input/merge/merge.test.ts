import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeByTime, parseKlog, parseKlogStream } from '../../../src/index.js';
import { headerAt } from '../range/logs.js';

const LAST_MINUTE_MS = Date.UTC(2025, 11, 31, 23, 59);
const line = (second, message = second) => `${headerAt(LAST_MINUTE_MS + second * 1000)}"${message}"\n`;

async function merged(logs, rows = []) {
  for await (const { log, entry } of mergeByTime(logs)) rows.push(`${log} ${entry.message}`);
  return rows;
}

/** Each log has the seconds of its records, with the number of text lines after each. */
const logs = fc.array(
  fc.record({
    records: fc.array(fc.tuple(fc.integer({ min: 55, max: 65 }), fc.nat(2))),
    hasTitle: fc.boolean(),
    isDated: fc.boolean(),
    isStream: fc.boolean(),
  }),
  { maxLength: 12 },
);

function parsed({ records, hasTitle, isDated, isStream }) {
  const texts = records.map(([second, count], index) => line(second, index) + `text ${index}\n`.repeat(count));
  const chunks = [hasTitle ? 'title\n' : '', ...texts];
  const options = { year: isDated ? (records[0]?.[0] < 60 ? 2025 : 2026) : undefined };
  return isStream ? parseKlogStream(chunks, options) : parseKlog(chunks.join(''), options);
}

test('merging is a stable sort by the latest time so far in each log, with text behind its record', async () => {
  await fc.assert(
    fc.asyncProperty(logs, async (made) => {
      const rows = made.flatMap(({ records, hasTitle }, log) => {
        let latest = 0;
        const later = records.flatMap(([second, count], index) => {
          latest = Math.max(latest, second);
          return [index, ...Array(count).fill(`text ${index}`)].map((message) => ({
            latest,
            row: `${log} ${message}`,
          }));
        });
        return hasTitle ? [{ latest: 0, row: `${log} title` }, ...later] : later;
      });
      const expected = rows.sort((a, b) => a.latest - b.latest).map(({ row }) => row);
      expect(await merged({ ...made.map(parsed) })).toEqual(expected);
    }),
  );
});

test('dated logs are merged by instant, not by wall clock', async () => {
  const utc = parseKlog(line(1, 'second'), { year: 2025 });
  const tokyo = parseKlog(line(2, 'first'), { year: 2025, timeZone: 'Asia/Tokyo' });
  expect(await merged({ utc, tokyo })).toEqual(['tokyo first', 'utc second']);
});

test('one entry of each log is held, and leaving closes them all', async () => {
  const [entry] = parseKlog(line(1));
  const seen = { read: 0, closed: 0 };
  function* endless() {
    try {
      for (;;) yield (seen.read++, entry);
    } finally {
      seen.closed++;
    }
  }
  const rows = mergeByTime({ a: endless(), b: endless(), c: endless() });
  expect(seen.read).toBe(0);
  await rows.next();
  await rows.next();
  await rows.return();
  expect(seen).toEqual({ read: 4, closed: 3 });
});

test.each([
  ['at once', [], []],
  ['later', [1], ['failing 1']],
])('a log that fails %s closes the others, even a silent one', async (_, seconds, before) => {
  async function* failing() {
    yield* parseKlog(seconds.map((second) => line(second)).join(''));
    throw new Error('reset');
  }
  const other = new PassThrough();
  for (const second of seconds) other.write(line(second + 1));
  const rows = [];
  await expect(merged({ other: parseKlogStream(other), failing: failing() }, rows)).rejects.toThrow('reset');
  await new Promise((resolve) => (other.closed ? resolve() : other.on('close', resolve)));
  expect(rows).toEqual(before);
});

test('return does not wait for a silent log', async () => {
  const silent = new PassThrough({ objectMode: true });
  const rows = mergeByTime({ a: parseKlog(line(1)), silent });
  const [pending] = await Promise.all([rows.next(), rows.return()]);
  expect([pending.done, silent.destroyed]).toEqual([true, true]);
});

test('what is not a set of parsed logs is refused', async () => {
  expect(await merged({})).toEqual([]);
  expect(() => mergeByTime(new Map([['a', []]]))).toThrow(/logs must be an object/);
  expect(() => mergeByTime({ a: line(1) })).toThrow(/"a" must hold entries/);
  await expect(merged({ a: [Buffer.from(line(1))] })).rejects.toThrow(/Parse it first/);
});
