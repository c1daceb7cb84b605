import type { Diagnostic, KlogEntry } from 'klog-parser';
import { readLog } from '../lib/input.js';
import { createLogNamer } from './log-names.js';
import { createWindowTest, type Window } from './window.js';

export interface NamedEntry {
  readonly log: string;
  readonly entry: KlogEntry;
  readonly isInWindow: boolean;
}

/** These say that there may be a log that the parser could not see. */
const UNREADABLE: readonly Diagnostic['code'][] = [
  'compressed-input',
  'export-file',
  'joined-lines',
  'wrong-encoding',
  'wrong-line-ends',
];

/**
 * A file's entries, each with the name of its log. A failure ends them, so that what came before it is still
 * reported. `warn` hears of it, and once of each other reason why some of the file could not be read.
 */
export async function* namedEntries(
  { path, file }: { readonly path: string; readonly file: string },
  window: Window,
  warn: (problem: string) => void,
): AsyncIterable<NamedEntry> {
  const logOf = createLogNamer(file);
  const isInWindow = createWindowTest(window);
  const warned = new Set<string>();
  try {
    for await (const entry of readLog(path, { quiet: true })) {
      for (const { code, message } of entry.diagnostics) {
        if (!UNREADABLE.includes(code) || warned.has(code)) continue;
        warned.add(code);
        warn(message);
      }
      const log = logOf(entry);
      yield { log, entry, isInWindow: isInWindow(log, entry) };
    }
  } catch (error) {
    warn((error as Error).message);
  }
}
