import { groupBy, runAsync, select, type Diagnostic, type KlogEntry } from 'klog-parser';
import { findFiles, readLog } from '../lib/input.js';
import { createLogNamer, shortNames } from './log-names.js';
import { logReducer, type Log } from './reducer.js';
import { createWindowTest, type Window } from './window.js';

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

interface NamedEntry {
  readonly log: string;
  readonly entry: KlogEntry;
}

/** These say that there may be a log that the parser could not see. */
const UNREADABLE: readonly Diagnostic['code'][] = [
  'compressed-input',
  'export-file',
  'joined-lines',
  'wrong-encoding',
  'wrong-line-ends',
];

const eachLog = groupBy(
  ({ log }: NamedEntry) => log,
  select(({ entry }: NamedEntry) => entry, logReducer),
);

export async function survey(paths: readonly string[], window: Window): Promise<Survey> {
  const seen: Survey = { logs: [], filesWithoutKlog: [], warnings: [], recordsOutsideWindow: 0, otherLines: 0 };
  const files = await findFiles(paths);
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
  const logOf = createLogNamer(file);
  const isInWindow = createWindowTest(window);
  const problems = new Set<string>();
  let recordsOutsideWindow = 0;

  // A failure ends the entries, so that what came before it is still reported.
  async function* entries(): AsyncIterable<NamedEntry> {
    try {
      for await (const entry of readLog(path, { quiet: true })) {
        const log = logOf(entry);
        for (const { code, message } of entry.diagnostics) if (UNREADABLE.includes(code)) problems.add(message);
        if (isInWindow(log, entry)) yield { log, entry };
        else if (entry.kind === 'record') recordsOutsideWindow++;
      }
    } catch (error) {
      problems.add((error as Error).message);
    }
  }

  const parts = (await runAsync(entries(), eachLog)).map(({ key, value }) => ({ name: key, ...value }));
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
