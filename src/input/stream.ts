import { checkNumber } from '../support/arguments.js';
import type { KlogEntry } from '../model/entry.js';
import type { ParseOptions } from '../parse/options.js';
import { createParser, type KlogParser } from '../parse/parser.js';
import { checkSource, openSource, type ChunkReader, type ChunkSource } from './source.js';

// Every runtime has these, but only the DOM's and Node's types declare them.
declare function setTimeout(callback: () => void, delayMs: number): unknown;
declare function clearTimeout(timer: unknown): void;

/** The options of {@link parseKlogStream}. */
export interface StreamOptions extends ParseOptions {
  /** For live tails: flush when the source has been silent for this long. Default: never. */
  readonly flushAfterMs?: number | undefined;
}

const MAX_TIMER_MS = 2 ** 31 - 1;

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
export function parseKlogStream(source: ChunkSource, options?: StreamOptions): AsyncIterableIterator<KlogEntry> {
  checkSource(source);
  const parser = createParser(options);
  const flushAfterMs = options?.flushAfterMs;
  if (flushAfterMs !== undefined) {
    checkNumber(
      'flushAfterMs',
      flushAfterMs,
      `from 0 to ${MAX_TIMER_MS} milliseconds`,
      (ms) => ms >= 0 && ms <= MAX_TIMER_MS,
    );
  }
  return new EntryIterator(source, parser, flushAfterMs ?? null);
}

type Result = IteratorResult<KlogEntry, undefined>;

/** Written by hand because an async generator costs several promises for each entry. */
class EntryIterator implements AsyncIterableIterator<KlogEntry> {
  private batch: KlogEntry[] = [];
  private index = 0;
  private reader: ChunkReader | null = null;
  /** A read that outlasted `flushAfterMs`, or that is being waited for. */
  private reading: ReturnType<ChunkReader['read']> | null = null;
  private refilling: Promise<void> | null = null;
  private isOver = false;
  /** Thrown once the entries before it have been yielded. */
  private failure: { readonly error: unknown } | null = null;

  constructor(
    private readonly source: ChunkSource,
    private readonly parser: KlogParser,
    private readonly flushAfterMs: number | null,
  ) {}

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<Result> {
    const entry = this.refilling === null ? this.batch[this.index] : undefined;
    if (entry === undefined) return this.nextAfterRefill();
    this.index++;
    return Promise.resolve({ done: false, value: entry });
  }

  async return(): Promise<Result> {
    const wasOver = this.isOver;
    this.isOver = true;
    this.batch = [];
    this.failure = null;
    if (!wasOver) await this.open().cancel(this.reading !== null);
    return { done: true, value: undefined };
  }

  private async nextAfterRefill(): Promise<Result> {
    if (this.refilling !== null || !this.isOver) {
      await (this.refilling ??= this.refill().finally(() => (this.refilling = null)));
      return this.next();
    }
    const { failure } = this;
    this.failure = null;
    if (failure !== null) throw failure.error;
    return { done: true, value: undefined };
  }

  /** Reads until there are entries or the source is over. */
  private async refill(): Promise<void> {
    this.batch = [];
    this.index = 0;
    try {
      while (this.batch.length === 0 && !this.isOver) await this.readBatch();
    } catch (error) {
      if (this.isOver) return;
      this.isOver = true;
      this.failure = { error };
      this.batch = this.parser.end();
    }
  }

  private async readBatch(): Promise<void> {
    const isNewRead = this.reading === null;
    const reading = (this.reading ??= this.open().read());
    if (isNewRead && this.flushAfterMs !== null && (await outlasts(reading, this.flushAfterMs))) {
      if (!this.isOver) this.batch = this.parser.flush();
      return;
    }
    const read = await reading;
    this.reading = null;
    if (this.isOver) return;
    try {
      this.batch = read.done === true ? this.parser.end() : this.parser.push(read.value);
      this.isOver = read.done === true;
    } catch (error) {
      await this.open().cancel(false);
      throw error;
    }
  }

  private open(): ChunkReader {
    return (this.reader ??= openSource(this.source));
  }
}

/** Whether the promise is still pending after the delay. */
function outlasts(promise: Promise<unknown>, delayMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      resolve(true);
    }, delayMs);
    const onSettled = (): void => {
      clearTimeout(timer);
      resolve(false);
    };
    promise.then(onSettled, onSettled);
  });
}
