import type { KlogEntry } from '../../model/entry.js';
import type { Chunk } from '../../parse/decode/decoder.js';
import { describe } from '../../support/arguments.js';
import { createParser } from '../text.js';
import { streamEntries, type StreamOptions } from './entries.js';
import { isInput, isReadline } from './reader.js';

/** Chunks keep their newlines: `readline` goes to `parseKlogLineStream`. A bare string throws a TypeError. */
export type ChunkSource = (Iterable<Chunk> & object) | AsyncIterable<Chunk> | WebStreamLike;

/** The part of a Web `ReadableStream` that is used, so neither DOM nor Node types are needed. */
export interface WebStreamLike {
  /** Locks the stream to one reader. */
  getReader(): {
    /** The next chunk. */
    read(): Promise<{ done: boolean; value?: Chunk | undefined }>;
    /** Called when the loop is left early. */
    cancel(): Promise<void>;
    /** Called when reading is over. */
    releaseLock(): void;
  };
}

/**
 * Parses a Node stream, a Web stream or any iterable of chunks in constant memory. Leaving the
 * loop cancels the source. If the source fails, held entries are yielded before its error.
 *
 * @example
 * ```ts
 * for await (const entry of parseKlogStream(process.stdin, { flushAfterMs: 200 })) {
 *   if (isAtLeast(entry, 'error')) console.log(entry.source?.file, entry.message);
 * }
 * ```
 */
export function parseKlogStream(
  source: ChunkSource | AsyncIterable<ArrayBuffer>,
  options?: StreamOptions,
): AsyncIterableIterator<KlogEntry> {
  checkChunks(source);
  const parser = createParser(options);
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
