import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { PassThrough, Readable } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { parseKlogStream } from '../../../src/index.js';
import { HEADER } from '../../helpers.js';

const CHUNKS = [`${HEADER}a\n${HEADER.slice(0, 9)}`, Buffer.from(`${HEADER.slice(9)}b\n`)];

async function collect(entries, seen = []) {
  for await (const { message } of entries) seen.push(message);
  return seen;
}

afterEach(() => vi.useRealTimers());

test.each([
  ['an array', () => CHUNKS],
  [
    'an async generator',
    async function* () {
      yield* CHUNKS;
    },
  ],
  ['a Node stream', () => Readable.from(CHUNKS)],
  ['a Web stream', () => new Blob(CHUNKS).stream()],
  ['ArrayBuffers', () => ReadableStream.from(CHUNKS.map((chunk) => new Blob([chunk]).arrayBuffer()))],
])('reads %s', async (_, make) => expect(await collect(parseKlogStream(make()))).toEqual(['a', 'b']));

test('yields the held entries before the error of a source that fails', async () => {
  async function* failing() {
    yield `${HEADER}a\n${HEADER}cut`;
    throw new Error('reset');
  }
  const seen = [];
  await expect(collect(parseKlogStream(failing()), seen)).rejects.toThrow('reset');
  expect(seen).toEqual(['a', 'cut']);
});

test('leaving the loop cancels a Web stream and unlocks it', async () => {
  const cancel = vi.fn();
  const stream = new ReadableStream({ pull: (controller) => controller.enqueue(`${HEADER}"m"\n`), cancel });
  for await (const entry of parseKlogStream(stream)) if (entry.message === 'm') break;
  expect([cancel.mock.calls.length, stream.locked]).toEqual([1, false]);
});

test('flushAfterMs yields a waiting record, and leaving then destroys the silent source', async () => {
  const source = new PassThrough();
  source.write(`${HEADER}live\n`);
  for await (const entry of parseKlogStream(source, { flushAfterMs: 1 })) {
    expect(entry.message).toBe('live');
    break;
  }
  expect(source.destroyed).toBe(true);
});

test('flushAfterMs loses no chunk that arrives after a flush, and leaves no timer', async () => {
  vi.useFakeTimers();
  async function* slow() {
    yield `${HEADER}a\n`;
    await new Promise((resolve) => setTimeout(resolve, 500));
    yield `late\n${HEADER}b\n`;
  }
  const seen = [];
  const done = collect(parseKlogStream(slow(), { flushAfterMs: 100 }), seen);
  await vi.advanceTimersByTimeAsync(200);
  expect(seen).toEqual(['a']);
  await vi.advanceTimersByTimeAsync(300);
  expect([await done, vi.getTimerCount()]).toEqual([['a', 'late', 'b'], 0]);
});

test.each(['close', 'error'])('leaving the loop is quiet after a Web stream has come to a %s', async (ending) => {
  let controller;
  const stream = new ReadableStream({ start: (given) => (controller = given).enqueue(`${HEADER}m\n`) });
  for await (const { message } of parseKlogStream(stream, { flushAfterMs: 1 })) {
    controller[ending]();
    await new Promise(setImmediate);
    if (message === 'm') break;
  }
  expect(stream.locked).toBe(false);
});

test('returning before the first entry destroys a Node stream', async () => {
  const source = new PassThrough();
  await parseKlogStream(source).return();
  expect(source.destroyed).toBe(true);
});

test('overlapping calls of next get the entries in order', async () => {
  const entries = parseKlogStream(CHUNKS);
  const results = await Promise.all([entries.next(), entries.next(), entries.next()]);
  expect(results.map(({ value }) => value?.message)).toEqual(['a', 'b', undefined]);
});

test.each([[5], [null]])('a chunk of %j fails the stream and closes the source', async (chunk) => {
  let isClosed = false;
  function* source() {
    try {
      yield chunk;
    } finally {
      isClosed = true;
    }
  }
  await expect(collect(parseKlogStream(source()))).rejects.toThrow(/string or a Uint8Array/);
  expect(isClosed).toBe(true);
});

test('a wrong argument throws at once', () => {
  expect(() => parseKlogStream('text')).toThrow(/use parseKlog/);
  expect(() => parseKlogStream(Buffer.from('x'))).toThrow(/use parseKlog/);
  expect(() => parseKlogStream(createInterface({ input: Readable.from([]) }))).toThrow(/parseKlogLineStream/);
  expect(() => parseKlogStream({})).toThrow(/Node stream/);
  expect(() => parseKlogStream([], { flushAfterMs: -1 })).toThrow(RangeError);
});

test('filehandle.readLines() is refused, as readline is', async () => {
  const file = await open(new URL(import.meta.url));
  expect(() => parseKlogStream(file.readLines())).toThrow(/parseKlogLineStream/);
  await file.close();
});

test('a missing file rejects a loop that starts late', async () => {
  const file = createReadStream(new URL('missing.log', import.meta.url));
  const entries = parseKlogStream(file);
  await new Promise((resolve) => file.on('close', resolve));
  await expect(collect(entries)).rejects.toMatchObject({ code: 'ENOENT' });
});

test.each([
  ['a Node stream', () => new PassThrough()],
  ['a Web stream', () => new ReadableStream({ cancel: () => new Promise(() => {}) })],
  [
    'an async generator',
    async function* () {
      yield await new Promise(() => {});
    },
  ],
])('return settles a pending next on %s that is silent, and leaves no timer', async (_, make) => {
  vi.useFakeTimers();
  const entries = parseKlogStream(make(), { flushAfterMs: 60_000 });
  const calls = Promise.all([entries.next(), entries.next(), entries.return('left')]);
  await vi.advanceTimersByTimeAsync(1);
  expect((await calls).map(({ done, value }) => [done, value])).toEqual([
    [true, undefined],
    [true, undefined],
    [true, 'left'],
  ]);
  expect(vi.getTimerCount()).toBe(0);
});

test('50,000 calls of next at once all get their entry', async () => {
  const chunks = Array.from({ length: 50_000 }, (_, index) => `${HEADER}"m" n=${index}\n`);
  const entries = parseKlogStream(Readable.from(chunks));
  const results = await Promise.all(chunks.map(() => entries.next()));
  expect(results.findIndex(({ value }, index) => value.fields.n !== index)).toBe(-1);
});

test.each([
  ['a chunk', `${HEADER}"m"\n${HEADER}"m"\n`],
  ['a flush', `${HEADER}m\n`],
])('an exception from where in %s rejects the loop and cancels the source', async (_, text) => {
  const source = new PassThrough();
  source.write(text);
  const where = vi.fn(() => {
    throw new Error('mine');
  });
  const entries = parseKlogStream(source, { where, flushAfterMs: 1 });
  await expect(entries.next()).rejects.toThrow('mine');
  expect([source.destroyed, (await entries.next()).done, where.mock.calls.length]).toEqual([true, true, 1]);
});
