import { appendFileSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { klogLog } from '../../../src/fast-check/index.js';
import { createParser, parseKlog, toIsoString } from '../../../src/index.js';
import { followLog } from '../../../src/node/index.js';
import { HEADER, lines } from '../../helpers.js';
import { cri, row } from '../../properties/wrappers.js';
import { followFor, logged, newLog, OPTIONS, outline, startFollowing } from './follow.js';

const at = (time, message = '"m"') => `I${time}.000100       1 a.go:1] ${message}\n`;
const FEWER_RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 5) };

describe('stopping and resuming', () => {
  /** Appends each part, and follows with a new follower until the parser has nothing more to give. */
  async function followInParts(parts, options) {
    const path = newLog('');
    const parser = createParser(options);
    const entries = [];
    const seen = new Set();
    let [dueCount, from] = [0, undefined];
    for (const part of parts) {
      appendFileSync(path, part);
      dueCount += parser.push(part).length;
      const follower = startFollowing(path, { ...options, from, flushAfterMs: Infinity });
      while (seen.size < dueCount) {
        for (const entry of await follower.take(1)) {
          entries.push(entry);
          seen.add(entry.offset);
        }
      }
      from = follower.position ?? from;
      await follower.stop();
    }
    return entries;
  }

  function cutAt(text, cuts) {
    const bytes = Buffer.from(text);
    const bounds = [0, ...cuts.map((seed) => seed % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
    return bounds.slice(1).map((end, index) => bytes.subarray(bounds[index], end));
  }
  const cuts = fc.array(fc.nat(), { minLength: 1, maxLength: 6 });
  const dating = { year: 2024, timeZone: 'UTC' };
  // A panic in progress is forgotten.
  const withoutPanic = (entry) => (entry.format === 'go-panic' ? { ...entry, format: 'unknown' } : entry);

  test('at any bytes gives each entry of an uninterrupted run once', () =>
    fc.assert(
      fc.asyncProperty(klogLog({ maxRecords: 12, noisy: true }), cuts, async ({ text }, cuts) => {
        const entries = await followInParts(cutAt(text, cuts), dating);
        expect(entries.map(withoutPanic)).toEqual(createParser(dating).push(text).map(withoutPanic));
      }),
      FEWER_RUNS,
    ));

  test('among interleaved pods loses no entry, and repeats only whole ones', () =>
    fc.assert(
      fc.asyncProperty(klogLog({ maxRecords: 12, writers: 3 }), cuts, async ({ text }, cuts) => {
        const entries = await followInParts(cutAt(text, cuts), dating);
        const distinct = [...new Set(entries.map((entry) => JSON.stringify(entry)))].map((json) => JSON.parse(json));
        expect(distinct).toEqual(createParser(dating).push(text));
      }),
      FEWER_RUNS,
    ));

  test('keeps the time at New Year and in the repeated hour, and the place after a mark and bad bytes', async () => {
    const options = { year: 2025, timeZone: 'Europe/Berlin' };
    const parts = [
      `\ufeff${at('1231 23:59:59', '"größe 🚀"').replace('\n', '\r\n')}`,
      Buffer.from(`bad \xff\xe2\x82\n`, 'latin1'),
      Buffer.from(`\xff\xfe is no mark here\n`, 'latin1'),
      ...['0101 00:00:01', '0601 12:00:00', '1025 02:50:00', '1025 02:10:00', '1025 02:20:00'].map((time) => at(time)),
    ].map((part) => Buffer.from(part));
    const entries = await followInParts(parts, options);
    expect(entries).toEqual(parseKlog(Buffer.concat(parts), options));
    expect(toIsoString(entries.at(-1).timestamp)).toBe('2026-10-25T01:20:00.000100Z');
  });

  test('at a line that looks like the start of an export gives no diagnostic', async () => {
    const entries = await followInParts([logged('one'), lines('{', '"message": "x"', '}')], dating);
    expect(outline(entries)).toEqual(['one', '{', '"message": "x"', '}']);
  });

  test('in a line that is still in parts repeats what overtook it', async () => {
    const path = newLog(lines(cri(`${HEADER}"first `, 'P'), cri(`${HEADER}"other"`, 'F', 'stdout')));
    const { entries, position } = await followFor(path, 1);
    appendFileSync(path, lines(cri('half"')));
    const resumed = await followFor(path, 2, { from: position });
    expect([outline(entries), outline(resumed.entries)]).toEqual([['other'], ['first half', 'other']]);
  });

  test('in an open block loses nothing, though a record of the same length has overtaken it', async () => {
    const [a, b] = ['a', 'b'].map((pod) => (line) => `[pod/${pod}/c] ${line}`);
    const later = 'x'.repeat(`${HEADER}"b" k=<`.length);
    const path = newLog(lines(a(`${HEADER}a:`), b(`${HEADER}"b" k=<`), a(later), a(`${HEADER}"c"`)));
    const { position } = await followFor(path, 2);
    appendFileSync(path, lines(b('\tv'), b(' >')));
    expect(outline((await followFor(path, 3, { from: position })).entries)).toEqual([`a:\n${later}`, 'b', 'c']);
  });

  test('moves on among writers whose records always overlap', async () => {
    const turn = (pod) => lines(`[pod/${pod}/c] more`, `[pod/${pod}/c] ${HEADER}m:`);
    const { position } = await followFor(newLog((turn('a') + turn('b')).repeat(3000)), 6000);
    expect(position.lineNumber).toBeGreaterThan(10_000);
  });

  test('with `where` passes the entries that it leaves out', async () => {
    const where = ({ severity }) => severity === 'error';
    const error = (message) => `E${logged(message).slice(1)}`;
    const path = newLog(`${logged('quiet')}text\n${error('one')}${logged('quiet')}`);
    const { entries, position } = await followFor(path, 1, { where });
    appendFileSync(path, error('two'));
    entries.push(...(await followFor(path, 1, { from: position })).entries);
    expect(entries).toMatchObject([
      { message: 'one', lineNumber: 3 },
      { message: 'two', lineNumber: 5 },
    ]);
  });

  test('behind a line over maxEntryLength goes on at the next', async () => {
    const options = { ...dating, maxEntryLength: 100 };
    const parts = [logged('x'.repeat(200_000)), logged('next')];
    expect(await followInParts(parts, options)).toEqual(parseKlog(parts.join(''), options));
  });
});

describe('the stored position', () => {
  const stored = (name) => readFileSync(new URL(name, import.meta.url));
  const LOG = at('1231 23:59:59', '"Größe"');
  /** No fixture can hold the inode or the time of creation. */
  const fixtureFor = (path, name) => {
    const position = JSON.parse(stored(name));
    const { ino, birthtimeMs } = statSync(path, { bigint: true });
    const created = 'createdMs' in position.file && { createdMs: Number(birthtimeMs) };
    return { ...position, file: { ...position.file, inode: String(ino), ...created } };
  };

  test('is written as version 1 with all its optional members', async () => {
    const path = newLog(LOG);
    utimesSync(path, new Date('2026-01-01'), new Date('2026-01-01'));
    const { position } = await followFor(path, 1, { year: 2025, timeZone: 'Europe/Berlin' });
    expect(position).toEqual(fixtureFor(path, 'position-v1-full.json'));
  });

  test.each(['position-v1.json', 'position-v1-full.json'])('in %s is read', async (name) => {
    const path = newLog(LOG + at('0101 00:00:01'));
    const { entries } = await followFor(path, 1, {
      from: fixtureFor(path, name),
      year: undefined,
      timeZone: 'Europe/Berlin',
    });
    expect(entries).toMatchObject([{ lineNumber: 2, offset: LOG.length, timestamp: { year: 2026 }, diagnostics: [] }]);
  });

  test.each([
    [{ version: 2 }, RangeError, /has version 2, but this release reads only version 1/],
    [{ version: 1 }, TypeError, /position is damaged/],
    ['{"version":1}', TypeError, /Parse stored JSON first/],
    ['beginning', TypeError, /from must be 'start', 'end' or/],
  ])('%j is refused at once', (from, type, message) => {
    expect(() => followLog('a.log', { from })).toThrow(type);
    expect(() => followLog('a.log', { from })).toThrow(message);
  });
});

describe('a live file', () => {
  test('is waited for, and is then read from its start', async () => {
    const path = newLog();
    const taken = startFollowing(pathToFileURL(path), { from: 'end' }).take(1);
    await sleep(200);
    writeFileSync(path, logged('one'));
    expect(outline(await taken)).toEqual(['one']);
  });

  test("from 'end' gives a half-written line whole, and counts from there", async () => {
    const text = logged('old', 'new');
    const path = newLog(text.slice(0, -9));
    const follower = startFollowing(path, { from: 'end' });
    const taken = follower.take(1);
    await sleep(200);
    appendFileSync(path, text.slice(-9));
    expect(await taken).toMatchObject([{ message: 'new', lineNumber: 1, offset: 0 }]);
    appendFileSync(path, logged('later'));
    expect((await followFor(path, 1, { from: follower.position })).entries).toMatchObject([{ lineNumber: 2 }]);
  });

  test('gives the later lines of a flushed record as text, resumed or not', async () => {
    const path = newLog(lines(`${HEADER}failed:`));
    const follower = startFollowing(path);
    expect(outline(await follower.take(1))).toEqual(['failed:']);
    const from = follower.position;
    appendFileSync(path, lines('  no route'));
    const entries = await follower.take(1);
    expect(entries).toMatchObject([{ kind: 'text', message: '  no route', lineNumber: 2 }]);
    expect((await followFor(path, 1, { from })).entries).toEqual(entries);
  });

  test('is read in small batches however far behind, and is not flushed in between', async () => {
    const text = lines(`${HEADER}failed:`, 'x'.repeat(500)).repeat(4000);
    const follower = startFollowing(newLog(text));
    const entries = [];
    while (entries.length < 4000) {
      const batch = await follower.take(1);
      expect(batch.length).toBeLessThan(200);
      entries.push(...batch);
    }
    expect(entries).toEqual(parseKlog(text, OPTIONS));
  });

  test('that shows no year is dated by its mtime, even if its first record comes months later', async () => {
    const path = newLog(lines('starting'));
    utimesSync(path, new Date('2031-01-01'), new Date('2031-01-01'));
    const follower = startFollowing(path, { year: undefined });
    await follower.take(1);
    appendFileSync(path, logged('up'));
    utimesSync(path, new Date('2031-04-12T10:00Z'), new Date('2031-04-12T10:00Z'));
    expect(await follower.take(1)).toMatchObject([{ lineNumber: 2, timestamp: { year: 2031, yearFrom: 'reference' } }]);
  });

  test('that spans more than a year reports the records that its mtime dates too late', async () => {
    const path = newLog(['0301', '0801', '0101', '0601'].map((day) => at(`${day} 10:00:00`)).join(''));
    utimesSync(path, new Date('2025-06-02'), new Date('2025-06-02'));
    const { entries } = await followFor(path, 4, { year: undefined });
    expect(outline(entries)).toEqual(['m', 'year-conflict', 'year-conflict', 'year-conflict']);
  });

  test('whose first records cross New Year is not taken for one that runs newest first', async () => {
    const inPods = (time) => ['a', 'b'].map((pod) => `[pod/${pod}/c] ${at(time)}`).join('');
    const { entries } = await followFor(newLog(inPods('1231 23:59:59') + inPods('0101 00:00:00')), 4);
    expect(entries.map(({ timestamp }) => timestamp.year)).toEqual([2024, 2024, 2025, 2025]);
  });

  const rows = lines(row(`${HEADER}"one" pod={Name:cart}`));
  const lengths = [1, 30, 90, rows.indexOf('}') + 1, rows.length - 2, rows.length - 1];

  test.each(lengths)('of rows is not refused while only %i bytes are written', async (length) => {
    const path = newLog(rows.slice(0, length));
    const taken = startFollowing(path).take(1);
    await sleep(50);
    appendFileSync(path, rows.slice(length));
    expect(outline(await taken)).toEqual(['one']);
  });
});

const DOCUMENT = { events: [{ timestamp: 1712916000000, message: `${HEADER}m` }] };

test.each([
  ['gzip', 'compressed-input', gzipSync(logged('m'))],
  ['UTF-16', 'wrong-encoding', Buffer.from(`\ufeff${logged('m')}`, 'utf16le')],
  ['a document', 'export-file', JSON.stringify(DOCUMENT, null, 1)],
  ['a document on one line', 'export-file', JSON.stringify(DOCUMENT)],
  ['CSV', 'export-file', lines('timestamp,message', `2024-04-12T10:00:00Z,${HEADER}m`)],
  [
    'rows that run newest first',
    'export-file',
    lines(
      ...[9, 8, 7, 6, 5].map((timestamp) =>
        JSON.stringify({ timestamp: 1712916e6 + timestamp, message: `${HEADER}m` }),
      ),
    ),
  ],
  ['a log that has lost its newlines', 'wrong-line-ends', logged('a', 'b').replace(/\s+/g, ' ')],
])('%s gives one entry that names readLog, and the loop ends', async (_, code, content) => {
  const found = [];
  for await (const { entries } of followLog(newLog(content))) found.push(...entries);
  expect(found).toMatchObject([
    { kind: 'text', diagnostics: [{ code, message: expect.stringContaining('readLog.') }] },
  ]);
});

test('a directory rejects', () => expect(followLog(dirname(newLog())).next()).rejects.toThrow(/no regular file/));

test.each([
  [{ flushAfterMs: -1 }, /flushAfterMs must be/],
  [{ year: 26 }, /year must be/],
])('%j is refused at once', (options, message) => expect(() => followLog('a.log', options)).toThrow(message));

describe.runIf(process.platform === 'linux')('no file stays open', () => {
  const openFiles = () => readdirSync('/proc/self/fd').length;
  const reason = new Error('enough');
  const fail = () => {
    throw reason;
  };

  test.each(
    Object.entries({
      async 'the loop is left'(path) {
        for await (const { entries } of followLog(path)) if (entries.length > 0) break;
      },
      async 'the loop is left while it waits'(path) {
        const batches = followLog(path);
        await batches.next();
        expect(await Promise.all([batches.next(), sleep(20).then(() => batches.return())])).toMatchObject([
          { done: true },
          { done: true },
        ]);
      },
      async 'a signal ends it, with its reason'(path) {
        const controller = new AbortController();
        const batches = followLog(path, { signal: controller.signal });
        await batches.next();
        setTimeout(() => controller.abort(reason), 20);
        await expect(batches.next()).rejects.toBe(reason);
      },
      '`where` throws': (path) => expect(followLog(path, { where: fail }).next()).rejects.toBe(reason),
    }),
  )('when %s', async (_, use) => {
    const path = newLog(logged('one'));
    const before = openFiles();
    await use(path);
    expect(openFiles()).toBeLessThanOrEqual(before);
  });
});
