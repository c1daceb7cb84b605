import type { KlogEntry } from '../../model/entry.js';
import type { LogLine } from '../../model/log-line.js';
import type { Chunk } from '../../parse/decode/decoder.js';
import type { ParseOptions } from '../../parse/options.js';
import type { PushParser } from '../../parse/parser.js';
import { checkNumber, describe } from '../../support/arguments.js';
import { createItemParser } from '../lines.js';
import { createChunkParser } from '../text.js';
import { iterateBatches } from './batch-iterator.js';
import { EntryBatches } from './entry-batches.js';
import { isInput, isReadline, MAX_TIMER_MS, openReader, type Input, type WebStreamLike } from './reader.js';

/**
 * The options of {@link parseKlogStream} and {@link parseKlogLineStream}.
 *
 * @category Streams and files
 */
export interface StreamOptions extends ParseOptions {
  /**
   * For a live log: yields a record once it has waited this many milliseconds for a line that might continue it. By
   * default, such a record waits until the next line comes.
   */
  readonly flushAfterMs?: number | undefined;
}

/** The entries that a push parser makes of an input's items. */
function streamEntries<Item>(
  input: Input<Item>,
  parser: PushParser<Item>,
  { flushAfterMs }: StreamOptions = {},
): AsyncIterableIterator<KlogEntry> {
  if (flushAfterMs !== undefined) {
    const expected = `from 0 to ${MAX_TIMER_MS} milliseconds`;
    checkNumber('flushAfterMs', flushAfterMs, expected, (ms) => ms >= 0 && ms <= MAX_TIMER_MS);
  }
  return iterateBatches(new EntryBatches(openReader(input), parser, flushAfterMs ?? null));
}

/**
 * What {@link parseKlogStream} reads: a Node stream, a Web stream, or any iterable of strings or bytes. The chunks must
 * keep their newlines, so give `readline` to {@link parseKlogLineStream} instead.
 *
 * @category Streams and files
 */
export type ChunkSource = (Iterable<Chunk> & object) | AsyncIterable<Chunk> | WebStreamLike;

/**
 * Parses a Node stream, a Web stream or any iterable of chunks as it arrives, in constant memory. Leaving the loop
 * cancels the source. If the source fails, you get the entries that were read before the loop throws its error.
 *
 * @example
 * ```ts
 * for await (const entry of parseKlogStream(process.stdin, { flushAfterMs: 200 })) {
 *   if (isAtLeast(entry, 'error')) console.log(entry.source?.file, entry.message);
 * }
 * ```
 *
 * @category Streams and files
 */
export function parseKlogStream(
  source: ChunkSource | AsyncIterable<ArrayBuffer>,
  options?: StreamOptions,
): AsyncIterableIterator<KlogEntry> {
  checkChunks(source);
  const parser = createChunkParser(options);
  const push = (chunk: Chunk | ArrayBuffer): KlogEntry[] =>
    parser.push(isArrayBuffer(chunk) ? new Uint8Array(chunk) : chunk);
  return streamEntries<Chunk | ArrayBuffer>(source, { ...parser, push }, options);
}

function checkChunks(input: unknown): void {
  if (typeof input === 'string' || ArrayBuffer.isView(input)) {
    throw new TypeError(
      'parseKlogStream takes a stream or an iterable of chunks. For one string or buffer, use parseKlog.',
    );
  }
  if (isReadline(input)) {
    throw new TypeError(
      'parseKlogStream needs the newlines that readline removes. For lines, use parseKlogLineStream.',
    );
  }
  if (!isInput(input)) {
    throw new TypeError(
      `source must be a Node stream, a Web stream or an iterable of chunks, but got ${describe(input)}.`,
    );
  }
}

/** `instanceof` would reject the buffers of another realm, such as a test runner's sandbox. */
function isArrayBuffer(chunk: unknown): chunk is ArrayBuffer {
  return typeof chunk === 'object' && Object.prototype.toString.call(chunk) === '[object ArrayBuffer]';
}

/**
 * Parses lines as they arrive, in constant memory. It takes the same lines as {@link parseKlogLines}. Leaving the loop
 * cancels the input.
 *
 * @example
 * ```ts
 * const { createInterface } = await import('node:readline');
 * for await (const entry of parseKlogLineStream(createInterface({ input: process.stdin }))) {
 *   if (isAtLeast(entry, 'error')) console.log(entry.lineNumber, entry.message);
 * }
 * ```
 *
 * @category Streams and files
 */
export function parseKlogLineStream(
  lines: AsyncIterable<string | LogLine> | (Iterable<string | LogLine> & object),
  options?: StreamOptions,
): AsyncIterableIterator<KlogEntry> {
  checkLines(lines);
  return streamEntries(lines, createItemParser(options), options);
}

function checkLines(lines: unknown): void {
  if (typeof lines === 'string' || ArrayBuffer.isView(lines)) {
    throw new TypeError('parseKlogLineStream takes an iterable of lines. For one string or buffer, use parseKlog.');
  }
  if (!isInput(lines)) throw new TypeError(`lines must be an iterable of lines, but got ${describe(lines)}.`);
  // Its iterator would wait for ever.
  if (isReadline(lines) && lines.closed === true) {
    throw new TypeError(
      'readline has closed, and its lines are lost. Call parseKlogLineStream as soon as you create it.',
    );
  }
  // Its chunks end anywhere, and would pass for lines once it has an encoding.
  if ((lines as { readableObjectMode?: unknown }).readableObjectMode === false) {
    throw new TypeError('This stream gives chunks, not lines. Use parseKlogStream.');
  }
}
