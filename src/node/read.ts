import { readFile, readFiles, type ReadOptions } from '../input/files/read-files.js';
import type { FileEntry, KlogEntry } from '../model/entry.js';
import { findFile, findFiles, toPath } from './files.js';

/**
 * Reads the entries of one file, or of standard input if the path is `'-'`. The file may be a log or a store's export,
 * and may be gzipped: its content decides how it is read.
 *
 * A file that shows no year is dated by its mtime. From a live pipe, each entry comes within about a second. If reading
 * fails, you get the entries that were read before the loop throws the error.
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
 * Reads files and directories, one file after another, as {@link readLog} reads each. Every entry comes with the name
 * of its log, its file and its line. If a file cannot be read to its end, its last entry is a text entry with the
 * diagnostic `unreadable-file`, and reading goes on with the next file.
 *
 * @example
 * ```ts
 * for await (const { file, line, entry } of readLogs(['kubelet.log', 'pods'])) {
 *   if (isAtLeast(entry, 'error')) console.log(`${file}:${line}`, entry.message);
 * }
 * ```
 */
export function readLogs(
  paths: string | URL | readonly (string | URL)[],
  options: ReadOptions = {},
): AsyncIterableIterator<FileEntry> {
  const given = [paths].flat().map(toPath);
  return readFiles(() => findFiles(given), options);
}
