import { elapsedMs, mapResult, select, take, type KlogEntry, type Reducer, type Timestamp } from '../../index.js';
import { cacheEvent, processEvent, type CacheEvent, type ProcessEvent } from './lifecycle.js';

/** One start of a process. */
export interface Startup {
  version: string | null;
  start: Timestamp;
  servingMs: number | null;
  caches: { name: string; waitMs: number | null }[];
}

type StartupEvent = ProcessEvent | CacheEvent;

/**
 * One per process start. A `waitMs` of `null` is a cache that never synced.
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
      // A rotated log begins after the start.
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

/** A process opens with its flags, each once, and then its version. The pid is no guide: it is 1 in a container. */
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

/** Names repeat in kube-controller-manager, so each sync answers the oldest wait of its name. */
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
