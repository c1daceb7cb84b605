import { readFile, readFiles, type ReadOptions } from '../input/files/read-files.js';
import type { KlogEntry, NamedEntry } from '../model/entry.js';
import { findFile, findFiles, toPath } from './files.js';

/**
 * The entries of a file, or of standard input for `'-'`: a log or an export, gzipped or not, with no call to choose. A
 * file that shows no year is dated by its mtime. From a live pipe, an entry comes within about a second. If reading
 * fails, the loop rejects after the entries that were read.
 *
 * @example
 * ```ts
 * for await (const entry of readLog('kubelet.log.gz')) if (isAtLeast(entry, 'error')) console.log(entry.message);
 * ```
 */
export function readLog(path: string | URL, options: ReadOptions = {}): AsyncIterableIterator<KlogEntry> {
  const name = toPath(path);
  return readFile(() => findFile(name), options);
}

/**
 * {@link readLog} for files and directories, one file after another. Each entry comes with the name of its log, and
 * where it was read. A file that fails ends in a text entry with `unreadable-file`.
 *
 * @example
 * ```ts
 * for await (const { file, line, entry } of readLogs('/var/log/pods')) {
 *   if (isAtLeast(entry, 'error')) console.log(`${file}:${line}`, entry.message);
 * }
 * ```
 */
export function readLogs(
  paths: string | URL | readonly (string | URL)[],
  options: ReadOptions = {},
): AsyncIterableIterator<NamedEntry & { readonly file: string; readonly line: number | null }> {
  const given = [paths].flat().map(toPath);
  return readFiles(() => findFiles(given), options);
}
