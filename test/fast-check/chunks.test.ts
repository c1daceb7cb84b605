import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf } from '../../src/fast-check/index.js';

test('the chunks add up to the text, and none is empty', () => {
  const textAndChunks = fc.string({ unit: 'binary' }).chain((text) => fc.tuple(fc.constant(text), chunksOf(text)));
  fc.assert(
    fc.property(textAndChunks, ([text, chunks]) => {
      expect(Buffer.concat(chunks)).toEqual(Buffer.from(text));
      expect(chunks.filter(({ length }) => length === 0)).toEqual([]);
    }),
  );
});

test('a reader that decodes each chunk alone fails on the one wide character of a long text, at one cut', () => {
  const text = `${'a'.repeat(50_000)}é${'b'.repeat(50_000)}`;
  const property = fc.property(chunksOf(text), (chunks) => chunks.map((chunk) => Buffer.from(chunk)).join('') === text);
  expect(fc.check(property).counterexample[0].map(({ length }) => length)).toEqual([50_001, 50_001]);
});

test('takes only strings', () => expect(() => chunksOf(Buffer.from('x'))).toThrow(/takes a string/));
