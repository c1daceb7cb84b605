import { ignore, startTimer, type Awaitable } from './reader.js';

/** What a {@link BatchIterator} hands out. It is never read while a read is pending, or after its end or an error. */
export interface Batches<Item> {
  /** The next items, perhaps none; `null` after the last. */
  read(): Awaitable<readonly Item[] | null>;
  /** Called at most once: after an error, or when the loop is left early. A read may be pending. */
  cancel(): Promise<void>;
}

/** The items that an iterator of this library has at hand, which spares a loop an `await` for each. */
export function takeReady<Item>(items: AsyncIterable<Item> | Iterable<Item>): readonly Item[] {
  return items instanceof BatchIterator ? (items as BatchIterator<Item>).takeBatch() : NO_ITEMS;
}

const NO_ITEMS: readonly never[] = [];

type Result<Item> = IteratorResult<Item, unknown>;

/** A call that waits for its turn. */
interface Call<Item> {
  /** Gives the outcome of `return` or `throw`, once the batches are cancelled; `null` for `next`. */
  readonly leave: ((cancelled: Promise<void>) => Promise<Result<Item>>) | null;
  readonly resolve: (result: Result<Item>) => void;
  readonly reject: (error: unknown) => void;
  following: Call<Item> | null;
}

/**
 * Behaves as an async generator that yields each item of each batch, except that `return` and `throw` do not wait
 * for a silent input. Written by hand for that reason, and because a generator costs several promises an item.
 */
export class BatchIterator<Item> implements AsyncIterableIterator<Item> {
  private batch: readonly Item[] = [];
  private index = 0;
  /** `'reading'` and `'leaving'` hold the calls up. `'abandoned'` has given up on a read, and is not yet cancelled. */
  private state: 'ready' | 'reading' | 'abandoned' | 'leaving' | 'over' = 'ready';
  private firstCall: Call<Item> | null = null;
  private lastCall: Call<Item> | null = null;
  private stopAbandonTimer: (() => void) | null = null;

  constructor(private readonly batches: Batches<Item>) {}

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<Result<Item>> {
    if (this.firstCall !== null || this.index === this.batch.length) return this.enqueue(null);
    return Promise.resolve(this.takeItem());
  }

  takeBatch(): readonly Item[] {
    const ready = this.batch.slice(this.index);
    this.index = this.batch.length;
    return ready;
  }

  return(value?: unknown): Promise<Result<Item>> {
    return this.enqueueLeaving(async (cancelled) => {
      await cancelled;
      return { done: true, value: await value };
    });
  }

  throw(error?: unknown): Promise<Result<Item>> {
    return this.enqueueLeaving(rejectWith(error));
  }

  /** The calls before it get what the input has at hand. An input that lets a timer fire first is silent. */
  private enqueueLeaving(leave: Call<Item>['leave']): Promise<Result<Item>> {
    if (this.state === 'reading') {
      this.stopAbandonTimer ??= startTimer(0, () => {
        if (this.state === 'reading') this.resume('abandoned');
      });
    }
    return this.enqueue(leave);
  }

  private enqueue(leave: Call<Item>['leave']): Promise<Result<Item>> {
    return new Promise((resolve, reject) => {
      const call = { leave, resolve, reject, following: null };
      if (this.lastCall === null) this.firstCall = call;
      else this.lastCall.following = call;
      this.lastCall = call;
      this.serve();
    });
  }

  private dequeue(call: Call<Item>): Call<Item> {
    this.firstCall = call.following;
    if (this.firstCall === null) this.lastCall = null;
    return call;
  }

  /** Answers the calls in order, until one has to wait. */
  private serve(): void {
    while (this.firstCall !== null && this.state !== 'reading' && this.state !== 'leaving') {
      const call = this.firstCall;
      if (call.leave !== null) this.leave(call, call.leave);
      else if (this.index < this.batch.length) this.dequeue(call).resolve(this.takeItem());
      else if (this.state === 'ready') this.read(call);
      else this.dequeue(call).resolve({ done: true, value: undefined });
    }
  }

  private resume(state: 'ready' | 'abandoned' | 'over'): void {
    this.state = state;
    this.serve();
  }

  private takeItem(): Result<Item> {
    return { done: false, value: this.batch[this.index++] as Item };
  }

  private read(call: Call<Item>): void {
    this.state = 'reading';
    try {
      const batch = this.batches.read();
      if (batch instanceof Promise) this.waitFor(batch, call);
      else this.state = this.hold(batch);
    } catch (error) {
      this.leave(call, rejectWith(error));
    }
  }

  private waitFor(reading: Promise<readonly Item[] | null>, call: Call<Item>): void {
    reading.then(
      (batch) => {
        if (this.state === 'reading') this.resume(this.hold(batch));
      },
      (error: unknown) => {
        if (this.state === 'reading') this.leave(call, rejectWith(error));
      },
    );
  }

  private hold(batch: readonly Item[] | null): 'ready' | 'over' {
    this.batch = batch ?? [];
    this.index = 0;
    return batch === null ? 'over' : 'ready';
  }

  private leave(call: Call<Item>, outcome: NonNullable<Call<Item>['leave']>): void {
    const wasOver = this.state === 'over';
    this.state = 'leaving';
    this.hold(null);
    this.stopAbandonTimer?.();
    void outcome(wasOver ? Promise.resolve() : this.batches.cancel())
      .then(call.resolve, call.reject)
      .then(() => {
        this.dequeue(call);
        this.resume('over');
      });
  }
}

/** As in a `for await` loop, the first error wins over one in cancelling. */
function rejectWith(error: unknown): (cancelled: Promise<void>) => Promise<never> {
  return async (cancelled) => {
    await cancelled.catch(ignore);
    throw error;
  };
}
