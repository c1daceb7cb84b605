import { describe, hasMethod } from '../support/arguments.js';
import type { Chunk } from '../parse/decode.js';

/** Chunks keep their newlines, so `readline` is not a source. A bare string throws a TypeError. */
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

/** Any kind of source, behind one interface. */
export interface ChunkReader {
  read(): Promise<IteratorResult<Chunk, unknown>>;
  /** `isReading` says that a `read` has not settled yet. */
  cancel(isReading: boolean): Promise<void>;
}

export function checkSource(source: unknown): void {
  if (typeof source === 'string' || ArrayBuffer.isView(source)) {
    throw new TypeError(
      'parseKlogStream takes a stream or an iterable of chunks. For one string or buffer, use parseKlog.',
    );
  }
  if (hasMethod(source, 'question')) {
    throw new TypeError(
      'parseKlogStream needs the newlines that readline removes. Pass the stream that readline would read.',
    );
  }
  if (!['getReader', Symbol.asyncIterator, Symbol.iterator].some((method) => hasMethod(source, method))) {
    throw new TypeError(
      `source must be a Node stream, a Web stream or an iterable of chunks, but got ${describe(source)}.`,
    );
  }
}

export function openSource(source: ChunkSource): ChunkReader {
  return 'getReader' in source ? openWebStream(source) : openIterable(source);
}

function openWebStream(stream: WebStreamLike): ChunkReader {
  const reader = stream.getReader();
  return {
    async read() {
      let isOver = true;
      try {
        const { done, value = '' } = await reader.read();
        isOver = done;
        return done ? { done, value } : { value };
      } finally {
        if (isOver) reader.releaseLock();
      }
    },
    async cancel() {
      // It rejects if the stream has ended or failed meanwhile, which no longer concerns a reader that is leaving.
      await reader.cancel().catch(() => undefined);
      reader.releaseLock();
    },
  };
}

function openIterable(source: Iterable<Chunk> | AsyncIterable<Chunk>): ChunkReader {
  const iterator = Symbol.asyncIterator in source ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
  return {
    read: async () => iterator.next(),
    async cancel(isReading) {
      const returned = Promise.resolve(iterator.return?.());
      // An iterator handles `return` only after the pending read, which a silent source never finishes.
      if (isReading) returned.catch(() => undefined);
      else await returned;
      if (isDestroyable(source)) source.destroy();
    },
  };
}

function isDestroyable(source: object): source is { destroy(): void } {
  return hasMethod(source, 'destroy');
}
