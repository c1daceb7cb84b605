import {
  createLogNamer,
  elapsedMs,
  formatClock,
  mergeByTime,
  type KlogEntry,
  type ReadOptions,
  type Timestamp,
} from 'klog-parser';
import { mentions } from 'klog-parser/cluster';
import { listFiles, shortNames, readInputs, WINDOW_FLAGS } from './lib/input.js';
import { main, noRecordsError, printLines, warn } from './lib/terminal.js';

const USAGE = `Several logs as one, in time order. --object follows one pod, node or other object through them.
  tsx examples/timeline.ts [--object NAMESPACE/NAME] [--since TIME] [--until TIME] PATH...`;

/** Goroutines log a little out of order. */
const MAX_DISORDER_MS = 60_000;
/** A container's id, or an image's. A shell still finds the file by its start. */
const LONG_ID = /\b([\da-f]{12})[\da-f]{52}\b/g;

/** `mergeByTime` hands back the entries that it is given, so each can carry its log's name. */
type LoggedEntry = KlogEntry & { readonly log: string };
type Logs = Record<string, AsyncIterable<LoggedEntry> | LoggedEntry[]>;

main(USAGE, { object: { type: 'string' }, ...WINDOW_FLAGS }, async (positionals, values) => {
  const { object, since, until } = values;
  const paths = await listFiles(positionals);
  const names = shortNames(paths);
  const files = Object.fromEntries(
    paths.map((path, index) => [path, entriesOf(path, names[index] ?? path, { since, until })]),
  );

  let printed = 0;
  const checkOrder = createOrderCheck();
  for await (const { log, entry } of mergeByTime(object === undefined ? files : await recordsAbout(object, files))) {
    checkOrder(log, entry);
    await printLines(linesOf(entry));
    printed++;
  }
  if (printed > 0) return;
  throw noRecordsError(`${object ? ` about ${object}` : ''}${(since ?? until) ? ' in that time' : ''}`);
});

/** A log begins at its first record or panic, which leaves out files that hold no klog. */
async function* entriesOf(path: string, file: string, window: ReadOptions): AsyncIterable<LoggedEntry> {
  const logOf = createLogNamer(file);
  const begun = new Set<string>();
  for await (const { entry } of readInputs([path], window)) {
    const log = logOf(entry);
    if (entry.kind === 'record' || entry.format === 'go-panic') begun.add(log);
    if (!begun.has(log) || entry.format === 'blank') continue;
    yield entry.kind === 'text' ? { ...entry, log } : { ...entry, log, timestamp: withoutGuessedYear(entry.timestamp) };
  }
}

/** A log that shows no year is dated by its file's mtime, which a copy changes. Clocks are compared without it. */
function withoutGuessedYear(time: Timestamp): Timestamp {
  return time.yearFrom === 'reference'
    ? { ...time, year: null, epochMicros: null, yearFrom: null, zoneFrom: null }
    : time;
}

/** These are few enough to hold, so even the logs that follow each other in one file can be merged. */
async function recordsAbout(object: string, files: Logs): Promise<Logs> {
  const byLog = new Map<string, LoggedEntry[]>();
  for (const entries of Object.values(files)) {
    for await (const entry of entries) {
      if (!mentions(entry, object)) continue;
      const kept = byLog.get(entry.log) ?? [];
      // A clone keeps no chunk of the file alive.
      kept.push(structuredClone(entry));
      byLog.set(entry.log, kept);
    }
  }
  return Object.fromEntries(byLog);
}

/** Each input keeps its own order, so a dump whose logs follow each other goes back in time. Warns once for each. */
function createOrderCheck(): (input: string, entry: LoggedEntry) => void {
  const previousByInput = new Map<string, Timestamp>();
  const warned = new Set<string>();
  return (input, { timestamp, log }) => {
    if (timestamp === null || warned.has(input)) return;
    const previous = previousByInput.get(input) ?? timestamp;
    previousByInput.set(input, timestamp);
    if (elapsedMs(timestamp, previous) <= MAX_DISORDER_MS) return;
    warned.add(input);
    warn(`time goes back at ${log}, whose file is not in time order.`);
  };
}

/** Only a record starts at the margin, so no text in a message can pass for one. */
function linesOf(entry: LoggedEntry): string[] {
  const log = entry.log.replace(LONG_ID, '$1*');
  if (entry.kind === 'text') return [`    ${log}  ${entry.message}`];
  const { timestamp, severity, message, fields } = entry;
  const pairs = Object.keys(fields).map((key) => ` ${key}=${JSON.stringify(fields[key])}`);
  const [first, ...later] = message.split('\n');
  return [
    `${formatClock(timestamp)} ${severity.charAt(0).toUpperCase()} ${log}  ${first}${pairs.join('')}`,
    ...later.map((line) => `    ${line}`),
  ];
}
