import { ignore, startTimer, type Awaitable } from './reader.js';

/** A source of items that come several at a time. `read` is not called again until the last read has settled. */
export interface Batches<Item> {
  /** Returns the next items, which may be none, or `null` after the last. */
  read(): Awaitable<readonly Item[] | null>;
  /** Releases the source. It is called once, however the loop ends, and perhaps while a read is pending. */
  cancel(): Promise<void>;
}

const TAKE_READY = /* @__PURE__ */ Symbol('takeReady');

/** Takes the rest of the current batch from an iterator of this library, which spares a loop an `await` for each item. */
export function takeReady<Item>(items: AsyncIterable<Item> | Iterable<Item>): readonly Item[] {
  return (items as { [TAKE_READY]?: () => Item[] })[TAKE_READY]?.() ?? [];
}

/** Yields each item of each batch. Unlike a plain async generator, it can be left while it waits for a silent source. */
export function iterateBatches<Item>(batches: Batches<Item>): AsyncIterableIterator<Item> {
  let batch: readonly Item[] = [];
  let index = 0;
  let pendingCallCount = 0;
  let lastCall = Promise.resolve();
  let abandonRead = ignore;

  async function* generate(): AsyncGenerator<Item, unknown> {
    let hasFailed = false;
    try {
      // A generator that is left before it has started skips its `finally`, so this one is run up to here at once.
      yield undefined as never;
      for (;;) {
        const read = batches.read();
        const next = read instanceof Promise ? await unlessAbandoned(read) : read;
        if (next === null) return undefined;
        for (batch = next, index = 0; index < batch.length;) yield batch[index++] as Item;
      }
    } catch (error) {
      hasFailed = true;
      throw error;
    } finally {
      index = batch.length;
      // As in a `for await` loop, an error in cancelling must not hide the error that ended the loop.
      await (hasFailed ? batches.cancel().catch(ignore) : batches.cancel());
    }
  }

  const unlessAbandoned = (read: Promise<readonly Item[] | null>): typeof read =>
    new Promise((resolve, reject) => {
      abandonRead = resolve.bind(null, null);
      read.then(resolve, reject);
    });

  /** The generator has a queue of its own, but in V8 that takes quadratic time when many calls overlap. */
  function inTurn<Result>(start: () => Promise<Result>, stopTimer = ignore): Promise<Result> {
    const call = pendingCallCount++ === 0 ? start() : lastCall.then(start);
    const onSettled = (): void => {
      pendingCallCount--;
      stopTimer();
    };
    lastCall = call.then(onSettled, onSettled);
    return call;
  }

  /** Earlier calls of `next` still get what the source has at hand. If a timer fires first, the source is silent. */
  const abandonSoon = (): (() => void) =>
    startTimer(0, () => {
      abandonRead();
    });

  const generator = generate();
  void generator.next();
  const iterator = {
    [Symbol.asyncIterator]: () => iterator,
    [TAKE_READY]: () => batch.slice(index, (index = batch.length)),
    // A generator costs several promises for each item, so an item that is at hand bypasses it.
    next: (): Promise<IteratorResult<Item>> =>
      pendingCallCount === 0 && index < batch.length
        ? Promise.resolve({ done: false, value: batch[index++] as Item })
        : inTurn(() => generator.next()),
    return: (value?: unknown) => inTurn(() => generator.return(value), abandonSoon()),
    throw: (error?: unknown) => inTurn(() => generator.throw(error), abandonSoon()),
  };
  return iterator;
}

/** {@link iterateBatches} for a generator of batches. `interrupt` must make the generator stop waiting for its input. */
export function iterateGenerated<Item>(
  batches: AsyncGenerator<Item[], void>,
  interrupt: () => void,
): AsyncIterableIterator<Item> {
  return iterateBatches({
    read: async () => (await batches.next()).value ?? null,
    async cancel() {
      interrupt();
      await batches.return();
    },
  });
}
