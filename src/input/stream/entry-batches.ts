import type { KlogEntry } from '../../model/entry.js';
import type { PushParser } from '../../parse/parser.js';
import type { Batches } from './batch-iterator.js';
import { startTimer, type Awaitable, type Reader } from './reader.js';

type Read<Item> = IteratorResult<Item, unknown>;

/** Feeds a push parser from a reader, one item for each batch. */
export class EntryBatches<Item> implements Batches<KlogEntry> {
  /** A read that has not been fed to the parser. It stays across a flush. */
  private reading: Promise<Read<Item>> | null = null;
  private stopFlushTimer: (() => void) | null = null;
  private isOver = false;
  /** The input's error, thrown once the entries before it are out. */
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
    return isSilent ? this.parser.flush() : reading.then(this.feed, this.fail);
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
