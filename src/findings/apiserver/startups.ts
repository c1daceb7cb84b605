import { elapsedMs, mapResult, select, take, type KlogEntry, type Reducer, type Timestamp } from '../../index.js';
import { cacheEvent, processEvent, type CacheEvent, type ProcessEvent } from './lifecycle.js';

/** One start of a process. */
export interface Startup {
  /** The version that the process logged, such as `v1.34.3`; `null` if the log does not show it. */
  version: string | null;
  /** The time of the first record about this start, such as a flag or the version. */
  start: Timestamp;
  /**
   * The milliseconds from `start` until `Serving securely`; `null` if the log lacks that line or the process's first
   * lines.
   */
  servingMs: number | null;
  /** The caches that the process waited for, in the order in which the waits began. */
  caches: {
    /** The name of the cache, or of the controller that waited for it. */
    name: string;
    /** The milliseconds until the cache synced; `null` if it never synced in this log. */
    waitMs: number | null;
  }[];
}

type StartupEvent = ProcessEvent | CacheEvent;

/**
 * Lists each start of the process, with its version and how long it took to serve and to sync its caches.
 *
 * @example
 * ```ts
 * for (const { version, servingMs, caches } of run(parseKlog(text), startups())) {
 *   console.log(version, servingMs, caches.filter(({ waitMs }) => waitMs === null));
 * }
 * ```
 */
export function startups(): Reducer<KlogEntry, Startup[]> {
  // An event and its process's start may be in different parts of the log, so they are joined only at the end.
  const events = select((entry: KlogEntry) => processEvent(entry) ?? cacheEvent(entry), take<StartupEvent>(Infinity));
  return mapResult(events, (all) =>
    splitIntoProcesses(all).map((events) => {
      const [first] = events;
      // A log that was rotated may begin long after the process started, and then the time to serve is unknown.
      const hasStart = first.kind === 'opening' || first.kind === 'version';
      const serving = hasStart ? events.find(({ kind }) => kind === 'serving') : undefined;
      return {
        version: events.find(({ kind }) => kind === 'version')?.text ?? null,
        start: first.timestamp,
        servingMs: serving === undefined ? null : elapsedMs(first.timestamp, serving.timestamp),
        caches: pairCaches(events),
      };
    }),
  );
}

/**
 * A process first logs each of its flags once, and then its version. The pid does not show a restart, because in a
 * container it is always 1.
 */
function splitIntoProcesses(events: readonly StartupEvent[]): [StartupEvent, ...StartupEvent[]][] {
  const processes: [StartupEvent, ...StartupEvent[]][] = [];
  const openings = new Set<string>();
  for (const event of events) {
    const { kind, text } = event;
    const isRestart =
      kind === 'opening' ? openings.size === 0 || openings.has(text) : kind === 'version' && openings.size === 0;
    const current = processes.at(-1);
    if (current === undefined || isRestart) processes.push([event]);
    else current.push(event);

    if (isRestart || kind === 'version' || kind === 'serving') openings.clear();
    if (kind === 'opening') openings.add(text);
  }
  return processes;
}

/**
 * kube-controller-manager waits for several caches of the same name, so each sync ends the oldest open wait of that
 * name.
 */
function pairCaches(events: readonly StartupEvent[]): Startup['caches'] {
  const caches: Startup['caches'] = [];
  const queues = new Map<
    string,
    { waits: { cache: { waitMs: number | null }; since: Timestamp }[]; answered: number }
  >();
  for (const { kind, text: name, timestamp } of events) {
    const queue = queues.get(name) ?? { waits: [], answered: 0 };
    const oldest = queue.waits[queue.answered];
    if (kind === 'waiting') {
      const cache = { name, waitMs: null };
      caches.push(cache);
      queue.waits.push({ cache, since: timestamp });
      queues.set(name, queue);
    } else if (kind === 'synced' && oldest !== undefined) {
      oldest.cache.waitMs = elapsedMs(oldest.since, timestamp);
      queue.answered++;
    }
  }
  return caches;
}
