import type { Chunk } from '../../parse/decode/decoder.js';
import { hasMethod } from '../../support/arguments.js';

/** A value that is ready is returned without a promise, because a promise costs more than parsing a line. */
export type Awaitable<Value> = Value | Promise<Value>;

export type Input<Item> = Iterable<Item> | AsyncIterable<Item> | WebStreamLike<Item>;

/**
 * The part of a Web `ReadableStream` that the library uses. It is declared here so that you need neither DOM nor Node
 * types.
 *
 * @category Streams and files
 */
export interface WebStreamLike<Item = Chunk> {
  /** Locks the stream, and returns its reader. */
  getReader(): {
    /** Reads the next chunk. */
    read(): Promise<{
      /** Whether the stream has ended. */
      done: boolean;
      /** The chunk, unless the stream has ended. */
      value?: Item | undefined;
    }>;
    /** Cancels the stream. It is called when the loop is left early. */
    cancel(): Promise<void>;
    /** Unlocks the stream. It is called when reading is over. */
    releaseLock(): void;
  };
}

/** Any kind of input, behind one interface. */
export interface Reader<Item> {
  read(): Awaitable<IteratorResult<Item, unknown>>;
  /**
   * Releases the input. `isReading` says that a read is pending. That read may never settle, so `cancel` then waits for
   * nothing.
   */
  cancel(isReading: boolean): Promise<void>;
}

export function isInput(value: unknown): boolean {
  return ['getReader', Symbol.asyncIterator, Symbol.iterator].some((method) => hasMethod(value, method));
}

/** What `readline.createInterface` and `filehandle.readLines` return. */
export function isReadline(value: unknown): value is { readonly closed?: boolean; close(): void } {
  return hasMethod(value, 'prompt') && hasMethod(value, 'close');
}

function isNodeStream(value: unknown): value is { on(event: 'error', listener: () => void): void } {
  return hasMethod(value, 'on') && hasMethod(value, 'pipe');
}

function isDestroyable(value: unknown): value is { destroy(): void } {
  return hasMethod(value, 'destroy');
}

export function ignore(): void {
  // This handles an error that is reported elsewhere, or that comes after the caller has left.
}

/** Prepares to read an input. Nothing is read yet, but no line and no error that comes from now on is lost. */
export function openReader<Item>(input: Input<Item>): Reader<Item> {
  return 'getReader' in input ? openWebStream(input) : openIterable(input);
}

function openWebStream<Item>(stream: WebStreamLike<Item>): Reader<Item> {
  let reader: ReturnType<typeof stream.getReader> | undefined;
  return {
    async read() {
      reader ??= stream.getReader();
      try {
        for (;;) {
          const { done, value } = await reader.read();
          if (done) break;
          if (value !== undefined) return { value };
        }
      } catch (error) {
        reader.releaseLock();
        throw error;
      }
      reader.releaseLock();
      return { done: true, value: undefined };
    },
    async cancel(isReading) {
      reader ??= stream.getReader();
      // It rejects if the stream has ended or failed meanwhile, which no longer concerns a reader that is leaving.
      const cancelled = reader.cancel().catch(ignore);
      if (!isReading) await cancelled;
      reader.releaseLock();
    },
  };
}

function openIterable<Item>(input: Iterable<Item> | AsyncIterable<Item>): Reader<Item> {
  // An error that nothing listens for ends the process. The stream keeps it for the first read.
  if (isNodeStream(input)) input.on('error', ignore);
  // readline starts to read at once, and drops its lines until it has an iterator.
  const isAsync = Symbol.asyncIterator in input;
  const iterator = isAsync ? input[Symbol.asyncIterator]() : input[Symbol.iterator]();
  return {
    read: isAsync ? () => Promise.resolve(iterator.next()) : () => iterator.next(),
    async cancel(isReading) {
      try {
        const returned = Promise.resolve(iterator.return?.());
        if (isReading) returned.catch(ignore);
        else await returned;
      } finally {
        if (isReadline(input)) input.close();
        else if (isDestroyable(input)) input.destroy();
      }
    },
  };
}

// Every runtime has these, but only the DOM's and Node's types declare them.
declare function setTimeout(callback: () => void, delayMs: number): unknown;
declare function clearTimeout(timer: unknown): void;

export const MAX_TIMER_MS = 0x7fffffff;

/** Returns the function that stops the timer. */
export function startTimer(delayMs: number, callback: () => void): () => void {
  const timer = setTimeout(callback, delayMs);
  return () => {
    clearTimeout(timer);
  };
}
