import type { KlogEntry, NamedEntry } from '../model/entry.js';
import { describe } from '../support/arguments.js';
import { elapsedMs } from '../time/undated.js';
import { iterateBatches, type Batches } from './stream/batch-iterator.js';
import { isInput, openReader, type Awaitable, type Reader } from './stream/reader.js';

/**
 * Merges several logs into one timeline, and yields each entry with the name of its log. It holds only one entry of
 * each log at a time.
 *
 * Each log keeps its own order, and a text entry stays directly after the entry before it. Records with the same time
 * come in the order of the keys of `logs`. Records that have no year are compared as {@link elapsedMs} does. Leaving
 * the loop, or an error in one log, closes all the logs.
 *
 * @example
 * ```ts
 * const api = parseKlog('I0412 10:00:02.000000       1 a.go:1] second\n');
 * const kubelet = parseKlog('I0412 10:00:01.000000       1 b.go:1] first\n');
 * for await (const { log, entry } of mergeByTime({ api, kubelet })) console.log(log, entry.message);
 * ```
 *
 * @category Several logs
 */
export function mergeByTime<Name extends string, Entry extends KlogEntry = KlogEntry>(
  logs: Readonly<Record<Name, AsyncIterable<Entry> | Iterable<Entry>>>,
): AsyncIterableIterator<NamedEntry<Name, Entry>> {
  checkLogs(logs);
  const names = Object.keys(logs) as Name[];
  return iterateBatches(
    new Merger(names.map((name, rank) => ({ name, rank, reader: openReader(logs[name]), state: 'idle' }))),
  );
}

interface Log<Name, Entry> {
  readonly name: Name;
  /** The log's index among the keys, which orders entries that have the same time. */
  readonly rank: number;
  readonly reader: Reader<Entry>;
  state: 'idle' | 'reading' | 'over';
}

/** The entry that a log has next. */
interface Front<Name, Entry> {
  readonly log: Log<Name, Entry>;
  readonly entry: Entry;
}

type Merged<Name extends string, Entry extends KlogEntry> = NamedEntry<Name, Entry>[] | null;

class Merger<Name extends string, Entry extends KlogEntry> implements Batches<NamedEntry<Name, Entry>> {
  private readonly fronts = new Heap<Front<Name, Entry>>(precedes);
  /** The log whose entry went out last. It is read again only when the next entry is asked for. */
  private taken: Log<Name, Entry> | null = null;

  constructor(private readonly logs: readonly Log<Name, Entry>[]) {}

  read(): Awaitable<Merged<Name, Entry>> {
    const advanced =
      this.taken === null ? Promise.all(this.logs.map(async (log) => this.advance(log))) : this.advance(this.taken);
    return advanced instanceof Promise ? advanced.then(this.takeFirst) : this.takeFirst();
  }

  async cancel(): Promise<void> {
    const open = this.logs.filter(({ state }) => state !== 'over');
    const outcomes = await Promise.allSettled(open.map(({ reader, state }) => reader.cancel(state === 'reading')));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  private readonly takeFirst = (): Merged<Name, Entry> => {
    const front = this.fronts.takeFirst();
    if (front === undefined) return null;
    this.taken = front.log;
    return [{ log: front.log.name, entry: front.entry }];
  };

  private advance(log: Log<Name, Entry>): Promise<void> | undefined {
    log.state = 'reading';
    const read = log.reader.read();
    if (read instanceof Promise) {
      return read.then((result) => {
        this.hold(log, result);
      });
    }
    this.hold(log, read);
    return undefined;
  }

  private hold(log: Log<Name, Entry>, read: IteratorResult<Entry, unknown>): void {
    log.state = read.done === true ? 'over' : 'idle';
    if (read.done === true) return;
    checkEntry(log.name, read.value);
    this.fronts.add({ log, entry: read.value });
  }
}

/**
 * A text entry comes before any record of another log, so that it stays directly after the previous entry of its own.
 */
function precedes(a: Front<string, KlogEntry>, b: Front<string, KlogEntry>): boolean {
  const from = a.entry.timestamp;
  const to = b.entry.timestamp;
  const lead = from !== null && to !== null ? elapsedMs(from, to) : Number(from === null) - Number(to === null);
  return lead === 0 ? a.log.rank < b.log.rank : lead > 0;
}

function checkLogs(logs: unknown): void {
  // A Map has no keys of its own, and would pass for no logs at all.
  if (typeof logs !== 'object' || logs === null || (isInput(logs) && !Array.isArray(logs))) {
    throw new TypeError(`logs must be an object such as { api: parseKlogStream(file) }, but got ${describe(logs)}.`);
  }
  for (const [name, log] of Object.entries(logs)) {
    if (typeof log === 'string' || !isInput(log)) throw notEntries(name, log);
  }
}

function checkEntry(name: string, entry: unknown): void {
  if (typeof entry !== 'object' || entry === null || !('timestamp' in entry)) throw notEntries(name, entry);
}

function notEntries(name: string, found: unknown): TypeError {
  const advice = 'Parse it first, with parseKlog or parseKlogStream.';
  return new TypeError(`The log ${describe(name)} must hold entries, but got ${describe(found)}. ${advice}`);
}

/** A binary heap whose first item is the least. */
class Heap<Item> {
  private readonly items: Item[] = [];

  constructor(private readonly precedes: (a: Item, b: Item) => boolean) {}

  add(item: Item): void {
    let index = this.items.length;
    while (index > 0) {
      const parentIndex = (index - 1) >> 1;
      const parent = this.items[parentIndex] as Item;
      if (!this.precedes(item, parent)) break;
      this.items[index] = parent;
      index = parentIndex;
    }
    this.items[index] = item;
  }

  takeFirst(): Item | undefined {
    const [first] = this.items;
    const last = this.items.pop();
    if (last !== undefined && this.items.length > 0) this.sinkFromTop(last);
    return first;
  }

  private sinkFromTop(item: Item): void {
    const { items } = this;
    let index = 0;
    for (let child = 1; child < items.length; child = 2 * index + 1) {
      if (child + 1 < items.length && this.precedes(items[child + 1] as Item, items[child] as Item)) child++;
      if (!this.precedes(items[child] as Item, item)) break;
      items[index] = items[child] as Item;
      index = child;
    }
    items[index] = item;
  }
}
