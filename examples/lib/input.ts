import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Diagnostic } from 'klog-parser';
import { readLogs, type ReadOptions } from 'klog-parser/node';
import { showStatus, warn } from './terminal.js';

export const STDIN = '-';

export const WINDOW_FLAGS = { since: { type: 'string' }, until: { type: 'string' } } as const;

/** These say that there may be a log that the library could not see. */
const UNREAD: readonly Diagnostic['code'][] = [
  ...['compressed-input', 'export-file', 'joined-lines', 'no-log-text', 'unknown-wrapper', 'unreadable-file'],
  ...['wrong-encoding', 'wrong-line-ends'],
];

/** For `readLog` and `readLogs`: CSV through csv-parse, and progress on a terminal. */
export const READ_OPTIONS: ReadOptions = {
  parseCsv: (text, { delimiter }) =>
    parse<object>(text, {
      delimiter,
      columns: true,
      record_delimiter: ['\r\n', '\n'],
      relax_quotes: true,
      skip_empty_lines: true,
      skip_records_with_error: true,
      on_skip(error) {
        warn(`A row of the CSV is left out. ${error?.message}`);
        process.exitCode = 1;
      },
    }),
  onProgress({ file, bytesRead, bytesTotal }) {
    const total = bytesTotal === null ? '' : ` of ${Math.ceil(bytesTotal / 1e6)}`;
    showStatus(`${Math.floor(bytesRead / 1e6)}${total} MB: ${file}`);
  },
};

/** The paths that were named, or else standard input. */
export function inputsOf(paths: readonly string[]): readonly string[] {
  if (paths.length === 0 && process.stdin.isTTY) throw new Error('Name a log file, or pipe one in.');
  return paths.length === 0 ? [STDIN] : paths;
}

/** `readLogs`, with a warning for each reason why some of a file was not read. A failed read sets the exit code. */
export async function* readInputs(paths: readonly string[], options?: ReadOptions): ReturnType<typeof readLogs> {
  const warned = new Set<string>();
  for await (const named of readLogs(inputsOf(paths), { ...READ_OPTIONS, ...options })) {
    for (const { code, message } of named.entry.diagnostics) {
      if (code === 'unreadable-file') process.exitCode = 1;
      const key = `${code} ${named.file}`;
      if (UNREAD.includes(code) && !warned.has(key)) warn(`${named.file}: ${message}`);
      warned.add(key);
    }
    yield named;
  }
}

/** For scripts that read files side by side: the files that were named, and those under each directory, once each. */
export async function listFiles(paths: readonly string[]): Promise<string[]> {
  const byRealPath = new Map<string, string>();
  for (const path of inputsOf(paths)) {
    const isDirectory = (await stat(path).catch(() => null))?.isDirectory() === true;
    const names = isDirectory ? await readdir(path, { recursive: true }) : null;
    for (const file of names?.sort().map((name) => join(path, name)) ?? [path]) {
      const real = await realpath(file).catch(() => file);
      const isSkipped = isDirectory && (await stat(file).catch(() => null))?.isFile() === false;
      if (!isSkipped && !byRealPath.has(real)) byRealPath.set(real, file);
    }
  }
  return [...byRealPath.values()];
}

/** Names each file as `readLogs` would: by what its path does not share with all the others. */
export function shortNames(paths: readonly string[]): string[] {
  const split = paths.map((path) => path.split(/[/\\]/));
  const [first = []] = split;
  const shared = first.findIndex((name, depth) =>
    split.some((parts) => parts[depth] !== name || depth === parts.length - 1),
  );
  return split.map((parts) => parts.slice(shared).join('/'));
}
