import type { KlogEntry } from '../../model/entry.js';
import type { PushParser } from '../../parse/parser.js';
import type { Batches } from './batch-iterator.js';
import { startTimer, type Awaitable, type Reader } from './reader.js';

type Read<Item> = IteratorResult<Item, unknown>;

// Every runtime has it, but only the DOM's and Node's types declare it.
declare const performance: { now(): number };

/**
 * The least total wait after which idle writers are flushed. With less, the short waits of a busy input could add up to
 * a flush in the middle of a record.
 */
const MIN_IDLE_MS = 250;

/** Feeds a push parser from a reader. Each batch holds the entries that one chunk or line completed. */
export class EntryBatches<Item> implements Batches<KlogEntry> {
  /** The pending read. If a flush comes first, the read is kept here for the next batch. */
  private reading: Promise<Read<Item>> | null = null;
  private stopFlushTimer: (() => void) | null = null;
  /** How long the input has kept the parser waiting since the last flush. */
  private waitedMs = 0;
  private isOver = false;
  /** The input's error, which is thrown once the entries before it have been handed out. */
  private failure: { readonly error: unknown } | null = null;

  constructor(
    private readonly reader: Reader<Item>,
    private readonly parser: PushParser<Item>,
    private readonly flushAfterMs: number | null,
  ) {}

  read(): Awaitable<KlogEntry[] | null> {
    if (this.failure !== null) throw this.failure.error;
    if (this.isOver) return null;
    if (this.reading !== null) return this.reading.then(this.feed, this.fail);

    let read: Awaitable<Read<Item>>;
    try {
      read = this.reader.read();
    } catch (error) {
      return this.fail(error);
    }
    if (!(read instanceof Promise)) return this.feed(read);
    this.reading = read;
    return this.flushAfterMs === null ? read.then(this.feed, this.fail) : this.feedOrFlush(read, this.flushAfterMs);
  }

  async cancel(): Promise<void> {
    this.stopFlushTimer?.();
    if (this.isOver) return;
    this.isOver = true;
    await this.reader.cancel(this.reading !== null);
  }

  private async feedOrFlush(reading: Promise<Read<Item>>, delayMs: number): Promise<KlogEntry[]> {
    const startMs = performance.now();
    const isSilent = await new Promise<boolean>((resolve) => {
      const stop = (this.stopFlushTimer = startTimer(delayMs, () => {
        resolve(true);
      }));
      const onSettled = (): void => {
        stop();
        resolve(false);
      };
      reading.then(onSettled, onSettled);
    });
    this.waitedMs = isSilent ? 0 : this.waitedMs + performance.now() - startMs;
    if (isSilent) return this.parser.flush();
    const entries = await reading.then(this.feed, this.fail);
    if (this.isOver || this.waitedMs < Math.max(delayMs, MIN_IDLE_MS)) return entries;
    // An input in which some writer keeps sending lines is never silent. The last record of a quiet writer must still
    // come out.
    this.waitedMs = 0;
    return entries.concat(this.parser.flushIdle());
  }

  private readonly feed = (read: Read<Item>): KlogEntry[] => {
    this.reading = null;
    if (this.isOver) return [];
    if (read.done !== true) return this.parser.push(read.value);
    this.isOver = true;
    return this.parser.end();
  };

  private readonly fail = (error: unknown): KlogEntry[] => {
    this.failure = { error };
    return this.feed({ done: true, value: undefined });
  };
}
