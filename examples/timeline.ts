// Several logs as one, in time order. `--object` follows one pod, node or other object through them.
//   tsx examples/timeline.ts [--object NAMESPACE/NAME] [--since TIME] [--until TIME] PATH...
import { parseArgs } from 'node:util';
import { elapsedMs, mergeByTime, type KlogEntry, type Timestamp } from 'klog-parser';
import { objectRefs } from 'klog-parser/cluster';
import { findFiles, pathsOrStdin, readLog } from './lib/input.js';
import { dateAndClock, main, printable, printLines } from './lib/terminal.js';
import { withoutGuessedYear } from './triage/guessed-year.js';
import { createLogNamer, shortNames } from './triage/log-names.js';
import { createWindowTest, toWindow, type Window } from './triage/window.js';

const OPTIONS = { object: { type: 'string' }, since: { type: 'string' }, until: { type: 'string' } } as const;
/** Goroutines log a little out of order. */
const MAX_DISORDER_MS = 60_000;

/** `mergeByTime` hands back the entries that it is given, so each can carry its log's name. */
type NamedEntry = KlogEntry & { readonly log: string };
type Logs = Record<string, AsyncIterable<NamedEntry> | NamedEntry[]>;

main(async (args) => {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const window = toWindow(values);
  const paths = await findFiles(pathsOrStdin(positionals));
  const names = shortNames(paths);
  const files = Object.fromEntries(paths.map((path, index) => [path, entriesOf(path, names[index] ?? path, window)]));

  let printed = 0;
  const logs = values.object === undefined ? files : await recordsAbout(values.object, files);
  const checkOrder = createOrderCheck();
  for await (const { entry } of mergeByTime(logs)) {
    checkOrder(entry as NamedEntry);
    await printLines(linesOf(entry as NamedEntry));
    printed++;
  }
  if (printed === 0) throw new Error(`No klog records found${values.object ? ` about ${values.object}` : ''}.`);
});

/** A log begins at its first record or panic, which leaves out files that hold no klog. */
async function* entriesOf(path: string, file: string, window: Window): AsyncIterable<NamedEntry> {
  const logOf = createLogNamer(file);
  const isInWindow = createWindowTest(window);
  const begun = new Set<string>();
  try {
    for await (const entry of readLog(path, { quiet: true })) {
      const log = logOf(entry);
      if (entry.kind === 'record' || entry.format === 'go-panic') begun.add(log);
      if (!isInWindow(log, entry) || !begun.has(log) || entry.format === 'blank') continue;
      yield entry.kind === 'text'
        ? { ...entry, log }
        : { ...entry, log, timestamp: withoutGuessedYear(entry.timestamp) };
    }
  } catch (error) {
    console.error(printable(`Warning: ${file}: ${(error as Error).message}`));
  }
}

/** These are few enough to hold, so even the logs that follow each other in one file can be merged. */
async function recordsAbout(object: string, files: Logs): Promise<Logs> {
  const byLog = new Map<string, NamedEntry[]>();
  for (const entries of Object.values(files)) {
    for await (const entry of entries) {
      const isAbout = objectRefs(entry).some(
        ({ namespace, name }) => object === name || object === `${namespace}/${name}`,
      );
      if (!isAbout) continue;
      const kept = byLog.get(entry.log) ?? [];
      // A clone keeps no chunk of the file alive.
      kept.push(structuredClone(entry));
      byLog.set(entry.log, kept);
    }
  }
  return Object.fromEntries(byLog);
}

/** Each file keeps its own order, so a dump whose logs follow each other goes back in time. */
function createOrderCheck(): (entry: NamedEntry) => void {
  let previous: Timestamp | null = null;
  return ({ timestamp, log }) => {
    if (timestamp !== null && previous !== null && elapsedMs(timestamp, previous) > MAX_DISORDER_MS) {
      console.error(printable(`Warning: time goes back at ${log}, whose file is not in time order.`));
    }
    previous = timestamp ?? previous;
  };
}

/** Only a record starts at the margin, so no text in a message can pass for one. */
function linesOf(entry: NamedEntry): string[] {
  if (entry.kind === 'text') return [`    ${entry.log}  ${entry.message}`];
  const { timestamp, severity, log, message, fields } = entry;
  const time = `${dateAndClock(timestamp).slice(-'mm-dd hh:mm:ss'.length)}.${String(timestamp.microsecond).padStart(6, '0')}`;
  const pairs = Object.keys(fields).map((key) => ` ${key}=${JSON.stringify(fields[key])}`);
  const [first, ...later] = message.split('\n');
  return [
    `${time} ${severity.charAt(0).toUpperCase()} ${log}  ${first}${pairs.join('')}`,
    ...later.map((line) => `    ${line}`),
  ];
}
