import * as fc from 'fast-check';
import { describe } from '../support/arguments.js';
import { encodeUtf8 } from '../support/unicode.js';
import { LF } from '../syntax/characters.js';

const MAX_SPLITS = 100;

/**
 * Generates ways to cut a text's UTF-8 bytes into chunks, at any place, even inside a character. A failing case shrinks
 * to the cuts that cause the failure.
 *
 * @example
 * ```ts
 * fc.assert(
 *   fc.property(chunksOf(text), (chunks) => {
 *     const parser = createParser();
 *     return [...chunks.flatMap(parser.push), ...parser.end()].length === parseKlog(text).length;
 *   }),
 * );
 * ```
 */
export function chunksOf(text: string): fc.Arbitrary<Uint8Array[]> {
  if (typeof text !== 'string') throw new TypeError(`chunksOf takes a string, but got ${describe(text)}.`);
  const bytes = encodeUtf8(text);
  // Readers go wrong inside a character and beside a newline, which chance alone would seldom hit in a long text.
  const awkward: number[] = [];
  bytes.forEach((byte, at) => {
    if ((byte & 0xc0) === 0x80 || byte === LF || bytes[at - 1] === LF) awkward.push(at);
  });
  const split = fc.oneof(
    fc.nat(bytes.length),
    fc.nat(awkward.length).map((index) => awkward[index] ?? 0),
  );
  return fc.array(split, { maxLength: Math.min(bytes.length, MAX_SPLITS), size: 'max' }).map((splits) => {
    const bounds = [...new Set([0, ...splits, bytes.length])].sort((a, b) => a - b);
    return bounds.slice(1).map((end, index) => bytes.slice(bounds[index], end));
  });
}
