import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  openSync,
  writeSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { afterAll, describe, expect, test } from 'vitest';
import * as apiserver from '../../src/findings/apiserver/index.js';
import * as cluster from '../../src/findings/cluster/index.js';
import {
  count,
  countBySeverity,
  groupByTime,
  isAtLeast,
  isRecord,
  parseKlog,
  patterns,
  runAsync,
  splitKlog,
  toIsoString,
} from '../../src/index.js';
import { openLog, readLog, readLogs } from '../../src/node/index.js';
import { codes, fixture, HEADER, jsonLines, lines } from '../helpers.js';

const CAPTURE = fixture('captures/kube-apiserver-1.34-v2.log');
const TRACE = `${HEADER}Trace[1]: "Get" (12-Apr-2019 09:59:59.000) (total time: 900ms):\nTrace[1]: [900ms] [900ms] END\n`;
const parseCsv = (text, { delimiter }) => parse(text, { delimiter, columns: true });

const root = mkdtempSync(join(tmpdir(), 'klog-read-'));
afterAll(() => rmSync(root, { recursive: true }));
const newFolder = () => mkdtempSync(join(root, 'case-'));

function saved(contents, name = 'a.log', folder = newFolder()) {
  const path = join(folder, name);
  writeFileSync(path, contents);
  utimesSync(path, new Date('2031-06-01'), new Date('2031-06-01'));
  return path;
}

async function toArray(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

describe('readLog', () => {
  test.each(jsonLines('exports.jsonl'))('reads $id, plain and gzipped', async ({ input, expect: expected }) => {
    for (const contents of [input, gzipSync(input)]) {
      const entries = await toArray(readLog(saved(contents), { parseCsv }));
      expect(entries.filter(isRecord).map(({ source }) => source.line)).toEqual(expected.map(({ line }) => line));
      expect(entries.flatMap(codes)).toEqual([]);
    }
  });

  test.each([
    ['a capture', CAPTURE],
    ['a log whose year comes late', `${HEADER}m\n`.repeat(5000) + TRACE + `${HEADER}m\n`.repeat(5000)],
    [
      'a long log whose year comes late',
      `${HEADER}m\n`.repeat(50) + TRACE + `${HEADER}${'m'.repeat(999)}\n`.repeat(1200),
    ],
    ['a dump that starts with JSON', lines('{', '  "kind": "NodeList",', '  "items": []', '}') + TRACE],
    ['a log that starts with other JSON', lines('{', '  "items": [{"message": "x"}]', '}') + TRACE],
  ])('gives the entries of parseKlog for %s, with and without where', async (_, text) => {
    for (const options of [{}, { where: (header) => isAtLeast(header, 'warning') }]) {
      expect(await toArray(readLog(pathToFileURL(saved(text)), options))).toEqual(parseKlog(text, options));
    }
  });

  test('dates a file by its mtime only if neither its first megabyte nor the caller knows better', async () => {
    const yearOf = async (text, options?) => (await toArray(readLog(saved(text), options)))[0].timestamp.year;
    expect(await yearOf(`${HEADER}m\n`)).toBe(2031);
    expect(await yearOf(`${HEADER}m\n`, { year: 2020 })).toBe(2020);
    expect(await yearOf(`${HEADER}m\n`, { referenceDate: new Date('2022-06-01') })).toBe(2022);
    expect(await yearOf(`${HEADER}${'m'.repeat(999)}\n`.repeat(1200) + TRACE)).toBe(2031);
  });

  const at = (second, body) => HEADER.replace(':00.', `:0${second}.`) + body;
  const jsonRecord = (second) =>
    JSON.stringify({ ts: 1712916000000.5 + second, caller: 'a.go:1', msg: `m${second}`, v: 0 });
  const insights = (texts) => JSON.stringify({ results: texts.map((value) => [{ field: '@message', value }]) });
  const events = [1, 2, 3].map((second) => ({ message: at(second, `m${second}`) }));
  const inJournal = (second, line) => `Apr 12 10:00:0${second} n kubelet[1]: ${line}`;
  const audit = (count) => Array(count).fill(JSON.stringify({ kind: 'Event', auditID: 'x'.repeat(1000) }));

  test.each([
    ["one line that holds klog's JSON format", insights([1, 2, 3].map(jsonRecord))],
    [
      'one line whose klog comes late',
      insights([...audit(99), ...events.map(({ message }) => message), ...audit(1200)]),
    ],
    ['pages of which the first is empty', lines('{"events":[]}', JSON.stringify({ events }))],
    ['an array with a JSON record on each line', `[\n${[1, 2, 3].map(jsonRecord).join(',\n')}\n]\n`],
    [
      'a newest-first journal that ends in a long panic',
      lines(
        ...Array(250).fill(inJournal(9, 'main.run()')),
        inJournal(9, 'panic: boom'),
        ...[3, 2, 1].map((second) => inJournal(second, at(second, `m${second}`))),
      ),
    ],
    [
      'one line whose klog comes after its first megabyte',
      insights([...audit(1200), ...events.map(({ message }) => message)]),
    ],
    [
      "an Azure reply that holds klog's JSON format",
      JSON.stringify({
        tables: [{ columns: [{ name: 'Message' }], rows: [1, 2, 3].map((second) => [jsonRecord(second)]) }],
      }),
    ],
  ])('reads %s, with and without where', async (_, text) => {
    if (!text.startsWith('Apr')) expect(parseKlog(text).flatMap(codes)).toContain('export-file');
    for (const where of [undefined, () => true]) {
      const entries = await toArray(readLog(saved(text), { where }));
      expect(entries.filter(isRecord).map(({ message }) => message)).toEqual(['m1', 'm2', 'm3']);
      expect(entries.flatMap(codes)).toEqual([]);
    }
  });

  test('sees that a log is newest first from the records that where leaves out', async () => {
    const text = lines(at(3, 'three'), 'more', at(2, 'two'), at(1, 'one'));
    const where = ({ timestamp }) => timestamp.second === 2;
    expect(await toArray(readLog(saved(text), { where }))).toMatchObject([{ message: 'two\nmore' }]);
  });

  test('reverses the lines of a lone record', async () => {
    const text = lines(inJournal(1, 'more'), inJournal(1, 'Trace[1]: x'), inJournal(0, at(0, 'one')));
    expect((await toArray(readLog(saved(text))))[0].kind).toBe('record');
  });

  test('sorts rows whose records would otherwise get the wrong lines', async () => {
    const texts = [at(1, 'a:'), 'of a', at(2, 'b:'), 'of b'];
    const rows = [0, 2, 1, 3].map((index) =>
      JSON.stringify({ timestamp: 1712916001000 + index, message: texts[index] }),
    );
    const entries = await toArray(readLog(saved(lines(...rows))));
    expect(entries).toMatchObject(['a:\nof a', 'b:\nof b'].map((message) => ({ message, diagnostics: [] })));
  });

  const daily = (days, padding = '') =>
    Array.from({ length: days }, (_, index) => {
      const time = new Date(Date.UTC(2031, 5, 1 - days + index)).toISOString();
      return { time, line: `${HEADER.replace('0412', time.slice(5, 7) + time.slice(8, 10))}m${padding}` };
    });

  test.each([300, 366, 500, 1300])('a log of %i days ends at its mtime, whichever way it runs', async (days) => {
    const written = daily(days);
    for (const given of [written, written.toReversed()]) {
      const entries = await toArray(readLog(saved(lines(...given.map(({ line }) => line))), { where: () => true }));
      expect(entries.map(({ timestamp }) => toIsoString(timestamp)?.slice(0, 10))).toEqual(
        written.map(({ time }) => time.slice(0, 10)),
      );
      expect(entries.flatMap(codes)).toEqual([]);
    }
  });

  test('a streamed log of over a year is dated from its head if that shows it, and else gets year-conflict', async () => {
    const read = (padding) =>
      toArray(readLog(saved(lines(...daily(500, 'm'.repeat(padding)).map(({ line }) => line)))));
    const [dated, late] = [await read(3000), await read(30_000)];
    expect([dated[0].timestamp.year, dated.flatMap(codes)]).toEqual([2030, []]);
    expect([late.at(-1).timestamp.year, codes(late.at(-1))]).toEqual([2032, ['year-conflict']]);
  });

  test.each([
    ['text', [Buffer.from('the end\n')], /other data follows/],
    ['padding and more gzip', [Buffer.alloc(70_000), gzipSync('more\n')], /other data follows/],
    ['padding', [Buffer.alloc(70_000)], null],
    ['an empty member', [gzipSync('')], null],
  ])('gives all of the gzip members before %s', async (_, rest, failure) => {
    for (const text of [`${HEADER}m\n`, CAPTURE.repeat(3), `${HEADER}m\n`.repeat(50_000)]) {
      let read = '';
      const reading = (async () => {
        for await (const { raw } of readLog(saved(Buffer.concat([gzipSync(text), gzipSync(text), ...rest]))))
          read += raw;
      })();
      await (failure ? expect(reading).rejects.toThrow(failure) : reading);
      expect(read === text + text).toBe(true);
    }
  });

  test('keeps a window of time', async () => {
    const path = saved(lines(at(1, 'a'), at(2, 'b'), 'panic: boom', at(3, 'c')));
    const entries = await toArray(readLog(path, { since: '10:00:02', until: '10:00:03' }));
    expect(entries.map(({ message }) => message)).toEqual(['b', 'panic: boom']);
  });

  test('refuses an archive', async () => {
    const folder = newFolder();
    saved(CAPTURE, 'a.log', folder);
    const tar = execFileSync('tar', ['-c', 'a.log'], { cwd: folder });
    const archives = { tar, gzip: gzipSync(CAPTURE), zip: `PK\x03\x04${CAPTURE}`, bzip2: `BZh91AY&SY${CAPTURE}` };
    for (const [name, bytes] of Object.entries(archives)) {
      expect(await toArray(readLog(saved(gzipSync(bytes))))).toMatchObject([
        { kind: 'text', diagnostics: [{ code: 'compressed-input', message: expect.stringContaining(name) }] },
      ]);
    }
  });

  test('gives all that a cut gzip holds, and then fails', async () => {
    // Read slowly, a longer file fails while the stream still holds output.
    for (const truncated of [gzipSync(CAPTURE).subarray(0, 9000), gzipSync(CAPTURE.repeat(12)).subarray(0, -5000)]) {
      let text = '';
      const reading = (async () => {
        for await (const { raw, lineNumber } of readLog(saved(truncated))) {
          text += raw;
          if (lineNumber % 300 === 0) await sleep(3);
        }
      })();
      await expect(reading).rejects.toThrow(/unexpected end/);
      expect(text === String(gunzipSync(truncated, { finishFlush: constants.Z_SYNC_FLUSH }))).toBe(true);
    }
  });

  test('ends with the reason of its signal', async () => {
    const controller = new AbortController();
    const reading = async () => {
      for await (const { kind } of readLog(saved(CAPTURE.repeat(9)), { signal: controller.signal }))
        controller.abort(kind);
    };
    await expect(reading()).rejects.toBe('record');
  });

  test('reads a live pipe without waiting for its end, and lets go of it', async () => {
    const script = `import { readLog } from 'klog-parser/node';
      for await (const { message } of readLog('-')) { console.log(message); break; }`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', script]);
    child.stdin.write(`${HEADER}"up"\n`);
    expect([String(await child.stdout.toArray()), child.exitCode ?? (await once(child, 'exit'))[0]]).toEqual([
      'up\n',
      0,
    ]);
  });

  /** Runs the body with a way to write to a FIFO, and the messages that have been read from it. */
  async function withFifo(body) {
    const path = join(newFolder(), 'pipe');
    execFileSync('mkfifo', [path]);
    const [fifo, controller, messages] = [openSync(path, 'r+'), new AbortController(), []];
    const reading = (async () => {
      for await (const { message } of readLog(path, { signal: controller.signal })) messages.push(message);
    })();
    try {
      await body((text) => writeSync(fifo, text), messages);
    } finally {
      controller.abort('stopped');
      await expect(reading).rejects.toBe('stopped');
      closeSync(fifo);
    }
  }
  const PATIENCE = { timeout: 20_000 };

  test('a live pipe gives a lone row, and the last record of a later burst', () =>
    withFifo(async (write, messages) => {
      for (const message of ['one', 'two']) {
        write(lines(JSON.stringify({ log: `${HEADER}${message}\n`, stream: 'stderr', time: '2024-04-12T10:00:00Z' })));
        await expect.poll(() => messages, PATIENCE).toContain(message);
      }
    }));

  test("a live pipe gives a quiet pod's record while another pod trickles", () =>
    withFifo(async (write, messages) => {
      write(`[pod/a/c] ${HEADER}quiet\n`);
      const trickle = setInterval(() => write(`[pod/b/c] ${HEADER}more\n`), 50);
      await expect
        .poll(() => messages[0], PATIENCE)
        .toBe('quiet')
        .finally(() => clearInterval(trickle));
    }));

  test.runIf(process.platform === 'linux')('a signal frees the process from a FIFO that has no writer', () => {
    const path = join(newFolder(), 'pipe');
    execFileSync('mkfifo', [path]);
    const script = `import { readLog } from 'klog-parser/node';
      await readLog(process.argv[1], { signal: AbortSignal.timeout(200) }).next().catch(({ name }) => console.log(name));`;
    const output = execFileSync(process.execPath, ['--input-type=module', '-e', script, path], PATIENCE);
    expect(String(output)).toBe('TimeoutError\n');
  });

  test.each([[7], ['a', { year: 24 }], ['a', { parseCsv: true }]])('throws at once for %j %j', (path, options?) => {
    for (const read of [readLog, readLogs]) expect(() => read(path, options)).toThrow(/must be/);
  });
});

describe('readLogs', () => {
  test('follows links in sorted order, reads each file once, and goes on after a bad one', async () => {
    const folder = newFolder();
    for (const name of ['containers', 'pods/a']) mkdirSync(join(folder, name), { recursive: true });
    for (const name of ['pods/a/1.log', 'pods/a/0.log']) saved(`${HEADER}m\n`, name, folder);
    symlinkSync(join(folder, 'pods/a/1.log'), join(folder, 'containers/a.log'));
    symlinkSync(join(folder, 'missing'), join(folder, 'containers/gone.log'));
    symlinkSync(folder, join(folder, 'pods/loop'));
    linkSync(join(folder, 'pods/a/0.log'), join(folder, 'pods/a/hard.log'));
    execFileSync('mkfifo', [join(folder, 'pods/pipe')]);
    const progress = [];
    const found = await toArray(
      readLogs([folder, join(folder, 'pods/a/0.log')], { onProgress: (at) => progress.push(at) }),
    );
    expect(found.map(({ log, file, line, entry }) => [log, relative(folder, file), line, codes(entry)])).toEqual([
      ['containers/a.log', 'containers/a.log', 1, []],
      ['containers/gone.log', 'containers/gone.log', null, ['unreadable-file']],
      ['pods/a/0.log', 'pods/a/0.log', 1, []],
    ]);
    expect(progress.at(-1)).toMatchObject({
      bytesRead: 2 * `${HEADER}m\n`.length,
      bytesTotal: 2 * `${HEADER}m\n`.length,
    });
  });

  test('reads a file named - in the working directory, and not standard input', () => {
    const script = `import { readLogs } from 'klog-parser/node';
      process.chdir(process.argv[1]);
      for await (const { log, entry } of readLogs('.')) console.log(log, entry.message);`;
    const folder = dirname(saved(`${HEADER}file\n`, '-'));
    const options = { input: `${HEADER}stdin\n` };
    expect(String(execFileSync(process.execPath, ['--input-type=module', '-e', script, folder], options))).toBe(
      '- file\n',
    );
  });

  test('names the log of each run of entries', async () => {
    const text = lines(...['a', 'b', 'b', 'a'].map((host) => `Apr 12 10:00:00 ${host} kubelet[1]: ${HEADER}m`));
    expect((await toArray(readLogs(saved(text)))).map(({ log }) => log)).toEqual(
      ['a', 'b', 'b', 'a'].map((host) => `a.log: ${host} kubelet`),
    );
  });

  test('a reducer of entries refuses its items, instead of finding nothing', async () => {
    const reducers = Object.values({ ...cluster, ...apiserver })
      .filter(({ length }) => length === 0)
      .map((create) => create());
    expect(reducers.length).toBeGreaterThan(7);
    for (const reducer of [countBySeverity(), groupByTime(1000, count()), patterns(), ...reducers]) {
      await expect(runAsync(readLogs(saved(`${HEADER}m\n`)), reducer)).rejects.toThrow('Use select(');
    }
  });

  test('gives no line for a file whose entries were put in order', async () => {
    const stamped = [3, 2, 1].map((second) => `2024-04-12T10:00:0${second}Z ${HEADER}m${second}`);
    const found = await toArray(readLogs(saved(lines(...stamped))));
    expect(found.map(({ line, entry }) => [line, entry.message])).toEqual(
      [1, 2, 3].map((second) => [null, `m${second}`]),
    );
  });

  test("blames a file for its CSV, and not for the caller's own error", async () => {
    const [{ entry }] = await toArray(readLogs(saved('time,message\n1,"cut'), { parseCsv }));
    expect(entry.diagnostics).toEqual([
      { code: 'unreadable-file', message: expect.stringContaining('Quote Not Closed') },
    ]);
    const where = () => JSON.parse('{');
    await expect(toArray(readLogs(saved(CAPTURE), { where }))).rejects.toThrow(SyntaxError);
  });

  test.runIf(process.platform === 'linux')('closes its file when the loop is left', async () => {
    const path = saved(gzipSync(CAPTURE.repeat(40), { level: 0 }));
    const countOpen = () => readdirSync('/proc/self/fd').length;
    const before = countOpen();
    for (let round = 0; round < 20; round++) {
      const entries = readLogs(path);
      await entries.next();
      await entries.return();
    }
    await expect.poll(countOpen).toBeLessThan(before + 5);
  });
});

test('openLog serves splitKlog, and refuses a directory', async () => {
  const log = await openLog(saved(CAPTURE));
  const ranges = await splitKlog(log, 50_000);
  const parts = await Promise.all(ranges.map(({ start, end }) => log.read(start, end)));
  await log.close();
  expect([ranges.length > 2, String(Buffer.concat(parts))]).toEqual([true, CAPTURE]);
  await expect(openLog(root)).rejects.toThrow(/readLogs/);
});
