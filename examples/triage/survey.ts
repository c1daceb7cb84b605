import { combine, count, createLogNamer, filter, groupBy, runAsync, select, type KlogEntry } from 'klog-parser';
import { readLogs } from 'klog-parser/node';
import { READ_OPTIONS, UNREAD } from '../lib/input.js';
import { shortNames } from './log-names.js';
import { logReducer, type Log } from './reducer.js';
import { createWindowTest, type Window } from './window.js';

interface NamedEntry {
  readonly log: string;
  readonly entry: KlogEntry;
  readonly isInWindow: boolean;
}

/** What was read, and what was not. */
export interface Survey {
  readonly logs: Log[];
  readonly filesWithoutKlog: string[];
  /** Files that could not be read, or not to their end. */
  readonly warnings: { readonly file: string; readonly problem: string }[];
  recordsOutsideWindow: number;
  /** Lines that are no klog, in the files that hold some. */
  otherLines: number;
}

const fileReducer = combine({
  byLog: groupBy(
    ({ log, isInWindow }: NamedEntry) => (isInWindow ? log : null),
    select(({ entry }: NamedEntry) => entry, logReducer),
  ),
  recordsOutsideWindow: filter(({ entry, isInWindow }: NamedEntry) => !isInWindow && entry.kind === 'record', count()),
});

export async function survey(files: readonly string[], window: Window): Promise<Survey> {
  const seen: Survey = { logs: [], filesWithoutKlog: [], warnings: [], recordsOutsideWindow: 0, otherLines: 0 };
  const names = shortNames(files);
  for (const [index, path] of files.entries()) {
    await addFile(seen, path, names[index] ?? path, window);
  }
  return seen;
}

async function* namedEntries(
  path: string,
  file: string,
  window: Window,
  problems: Set<string>,
): AsyncIterable<NamedEntry> {
  const [logOf, isInWindow] = [createLogNamer(file), createWindowTest(window)];
  for await (const { entry } of readLogs(path, READ_OPTIONS)) {
    for (const { code, message } of entry.diagnostics) if (UNREAD.includes(code)) problems.add(message);
    const log = logOf(entry);
    yield { log, entry, isInWindow: isInWindow(log, entry) };
  }
}

async function addFile(seen: Survey, path: string, file: string, window: Window): Promise<void> {
  const problems = new Set<string>();
  const entries = namedEntries(path, file, window, problems);
  const { byLog, recordsOutsideWindow } = await runAsync(entries, fileReducer);
  const parts = byLog.map(({ key, value }) => ({ name: key, ...value }));
  const logs = parts.filter(hasKlogOrPanic);
  if (logs.length > 0) seen.otherLines += parts.reduce((sum, { summary }) => sum + summary.textLines, 0);
  for (const log of logs) seen.logs.push(log);
  for (const problem of problems) seen.warnings.push({ file, problem });
  seen.recordsOutsideWindow += recordsOutsideWindow;
  if (logs.length + problems.size + recordsOutsideWindow === 0) seen.filesWithoutKlog.push(file);
}

/** A process may panic before it logs anything. `Error: ` alone could be any program's. */
function hasKlogOrPanic({ summary, crashes }: Log): boolean {
  return summary.records > 0 || crashes.some(({ kind }) => kind === 'panic');
}
