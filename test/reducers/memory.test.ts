import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import * as k from '../../src/index.js';
import { HEADER } from '../helpers.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** How much of the heap the value that `build` returns keeps alive. */
function retainedBytes(build) {
  collectGarbage();
  const before = process.memoryUsage().heapUsed;
  const kept = build();
  collectGarbage();
  const after = process.memoryUsage().heapUsed;
  expect(kept).toBeDefined();
  return after - before;
}

const CHUNK_BYTES = 500_000;
const CHUNKS = 40;

/** The first record of each of many large chunks. */
function* firstRecords(bodyOf) {
  for (let index = 0; index < CHUNKS; index++) {
    yield k.parseKlog(`${HEADER}${bodyOf(index)}\n${HEADER}${'x'.repeat(CHUNK_BYTES)}\n`)[0];
  }
}

test.each([
  ['an input', k.take(Infinity), (index) => `"a message to be kept" note="and its field ${index}"`],
  ['a key', k.countBy((entry) => entry.message), (index) => `a message to be counted ${index}`],
])('%s that is kept does not keep its chunk alive', (_, reducer, bodyOf) => {
  const retained = retainedBytes(() => [...firstRecords(bodyOf)].reduce(reducer.step, reducer.init()));
  expect(retained).toBeLessThan((CHUNKS * CHUNK_BYTES) / 4);
});

test('a kept record with an integer key is about as small as any other, and equal to the original', () => {
  const [named, integer] = ['name', '1000'].map((key) => {
    const entries = k.parseKlog(`${HEADER}"m" ${key}=1 nested={"${key}":1,"__proto__":2}\n`.repeat(2000));
    expect(JSON.stringify(k.run(entries, k.take(1)))).toBe(JSON.stringify([entries[0]]));
    return retainedBytes(() => k.run(entries, k.take(Infinity)));
  });
  expect(integer).toBeLessThan(3 * named);
});
