import { combine, count, filter, groupBy, runAsync, select } from 'klog-parser';
import { shortNames } from './log-names.js';
import { namedEntries, type NamedEntry } from './named-entries.js';
import { logReducer, type Log } from './reducer.js';
import type { Window } from './window.js';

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
    if (files.length > 1) showProgress(`Reading file ${index + 1} of ${files.length}`);
    await addFile(seen, path, names[index] ?? path, window);
  }
  if (files.length > 1) showProgress('');
  return seen;
}

function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

async function addFile(seen: Survey, path: string, file: string, window: Window): Promise<void> {
  const problems: string[] = [];
  const entries = namedEntries({ path, file }, window, (problem) => problems.push(problem));
  const { byLog, recordsOutsideWindow } = await runAsync(entries, fileReducer);
  const parts = byLog.map(({ key, value }) => ({ name: key, ...value }));
  const logs = parts.filter(hasKlogOrPanic);
  if (logs.length > 0) seen.otherLines += parts.reduce((sum, { summary }) => sum + summary.textLines, 0);
  for (const log of logs) seen.logs.push(log);
  for (const problem of problems) seen.warnings.push({ file, problem });
  seen.recordsOutsideWindow += recordsOutsideWindow;
  if (logs.length + problems.length + recordsOutsideWindow === 0) seen.filesWithoutKlog.push(file);
}

/** A process may panic before it logs anything. `Error: ` alone could be any program's. */
function hasKlogOrPanic({ summary, crashes }: Log): boolean {
  return summary.records > 0 || crashes.some(({ kind }) => kind === 'panic');
}
