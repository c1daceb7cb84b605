import { once } from 'node:events';
import { createReadStream, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { PassThrough, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogText } from '../../../src/fast-check/index.js';
import { parseKlogLines, parseKlogLineStream } from '../../../src/index.js';
import { HEADER } from '../../helpers.js';

const PATH = 'test/fixtures/captures/kube-apiserver-1.34-v2.log';
const OPTIONS = { year: 2026, timeZone: 'UTC' };

async function collect(entries) {
  const found = [];
  for await (const entry of entries) found.push(entry);
  return found;
}

test('gives what parseKlogLines gives', async () => {
  const toInput = fc.constantFrom(
    (lines) => lines,
    Readable.from,
    (lines) => ReadableStream.from(lines),
  );
  const toItem = fc.constantFrom(
    (text) => text,
    (text) => ({ text, pod: 'api-0' }),
  );
  await fc.assert(
    fc.asyncProperty(klogText({ damaged: true }), toInput, toItem, async (log, asInput, asItem) => {
      const lines = log.split('\n').map((text) => asItem(text));
      expect(await collect(parseKlogLineStream(asInput(lines), OPTIONS))).toEqual(parseKlogLines(lines, OPTIONS));
    }),
  );
});

test.each([
  ['readline', (file) => createInterface({ input: file.createReadStream() })],
  ['filehandle.readLines()', (file) => file.readLines()],
])('%s loses no line when the loop starts late', async (_, toLines) => {
  const file = await open(PATH);
  const lines = toLines(file);
  const entries = parseKlogLineStream(lines, OPTIONS);
  await once(lines, 'line');
  await sleep(20);
  expect((await collect(entries)).map(({ raw }) => raw).join('')).toBe(readFileSync(PATH, 'utf8'));
  await file.close();
});

test("an error in readline's input rejects a loop that starts late", async () => {
  const input = createReadStream('missing.log');
  const entries = parseKlogLineStream(createInterface({ input }));
  await new Promise((resolve) => input.on('close', resolve));
  await expect(collect(entries)).rejects.toMatchObject({ code: 'ENOENT' });
});

test('flushAfterMs yields a waiting record, and leaving closes readline', async () => {
  const input = new PassThrough();
  const lines = createInterface({ input });
  const closed = once(lines, 'close');
  const entries = parseKlogLineStream(lines, { flushAfterMs: 1 });
  input.write(`${HEADER}live\n`);
  expect((await entries.next()).value.message).toBe('live');
  await entries.return();
  await closed;
});

test('an endless iterable is read no further than its entries are', async () => {
  let count = 0;
  function* endless() {
    for (;;) yield `${HEADER}"m" n=${++count}`;
  }
  for await (const { fields } of parseKlogLineStream(endless())) if (fields.n === 3) break;
  expect(count).toBe(3);
});

test('what is not lines is refused', async () => {
  expect(() => parseKlogLineStream('text')).toThrow(/use parseKlog/);
  expect(() => parseKlogLineStream({})).toThrow(/iterable of lines/);
  expect(() => parseKlogLineStream(new PassThrough({ encoding: 'utf8' }))).toThrow(/Use parseKlogStream/);
  const closed = createInterface({ input: new PassThrough() });
  closed.close();
  expect(() => parseKlogLineStream(closed)).toThrow(/lines are lost/);
  await expect(collect(parseKlogLineStream([5]))).rejects.toThrow(TypeError);
});
