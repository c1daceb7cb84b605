import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createParser, parseKlogStream } from '../../../src/index.js';
import { HEADER } from '../../helpers.js';

/** What `parseKlogStream` would be, were it not for speed and for silent inputs. */
async function* model(input) {
  const parser = createParser();
  let failure = null;
  async function* untilFailure() {
    try {
      yield* input;
    } catch (error) {
      failure = error;
    }
  }
  for await (const chunk of untilFailure()) yield* parser.push(chunk);
  yield* parser.end();
  if (failure !== null) throw failure;
}

function* chunksOf({ sizes, fails }) {
  let count = 0;
  for (const size of sizes) yield Array.from({ length: size }, () => `${HEADER}m${count++}\n`).join('');
  if (fails) throw new Error('reset');
}

async function* later(chunks) {
  yield* chunks;
}

async function* thenSilent(chunks) {
  yield* chunks;
  await new Promise(() => {});
}

const INPUTS = {
  'an iterable': (chunks) => chunks,
  'an async iterable': later,
  'a Web stream': (chunks) => ReadableStream.from(chunks),
};

const logs = fc.record({ sizes: fc.array(fc.nat(3), { maxLength: 5 }), fails: fc.boolean() });
const method = fc.constantFrom('next', 'next', 'next', 'next', 'return', 'throw');
const calls = fc.array(fc.record({ method, microtasksBefore: fc.nat(12) }), { maxLength: 14 });

/** The outcomes in the order in which they settle. */
async function play(iterator, script) {
  const outcomes = [];
  const settling = [];
  for (const [index, { method, microtasksBefore }] of script.entries()) {
    for (let waited = 0; waited < microtasksBefore; waited++) await null;
    const call = iterator[method](method === 'throw' ? new Error(`thrown ${index}`) : index);
    settling.push(
      call.then(
        ({ done, value }) => outcomes.push({ index, done, value: value?.message ?? value }),
        (error) => outcomes.push({ index, error: error.message }),
      ),
    );
  }
  await Promise.all(settling);
  return outcomes;
}

test.each(Object.entries(INPUTS))('any order of calls on %s gives what a generator would', async (_, toInput) => {
  await fc.assert(
    fc.asyncProperty(logs, calls, fc.constantFrom(undefined, 60_000), async (log, script, flushAfterMs) => {
      const outcomes = await play(parseKlogStream(toInput(chunksOf(log)), { flushAfterMs }), script);
      expect(outcomes).toEqual(await play(model(chunksOf(log)), script));
    }),
  );
});

test('on an input that falls silent, leaving ends the calls before it', async () => {
  await fc.assert(
    fc.asyncProperty(logs, calls, async ({ sizes }, start) => {
      const script = [...start, { method: 'return', microtasksBefore: 0 }];
      const log = { sizes, fails: false };
      const parser = createParser();
      const atHand = [...chunksOf(log)].flatMap(parser.push);
      const outcomes = await play(parseKlogStream(thenSilent(chunksOf(log))), script);
      expect(outcomes).toEqual(await play(later(atHand), script));
    }),
  );
});

test('an error thrown in through yield* comes back, and cancels the input', async () => {
  const input = Readable.from(Array(1000).fill(`${HEADER}"m"\n`));
  const outer = later(parseKlogStream(input));
  await outer.next();
  await expect(outer.throw(new Error('enough'))).rejects.toThrow('enough');
  expect(input.destroyed).toBe(true);
});

test('an error in cancelling rejects return, but not in place of the error that is thrown in', async () => {
  const close = vi.fn(() => Promise.reject(new Error('stuck')));
  const input = { [Symbol.asyncIterator]: () => ({ next: () => ({ value: '' }), return: close }) };
  await expect(parseKlogStream(input).return()).rejects.toThrow('stuck');
  await expect(parseKlogStream(input).throw(new Error('enough'))).rejects.toThrow('enough');
  expect(close).toHaveBeenCalledTimes(2);
});
