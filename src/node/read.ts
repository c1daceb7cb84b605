import { createLogNamer, createParser, type KlogEntry, type NamedEntry, type ParseOptions } from '../index.js';
import { BatchIterator } from '../input/stream/batch-iterator.js';
import { EntryBatches } from '../input/stream/entry-batches.js';
import { openReader } from '../input/stream/reader.js';
import { checkFunction } from '../support/arguments.js';
import { FileParser, toDiagnosticEntry } from './file-parser.js';
import { findFiles, readBytes, shortNames, statFile, STDIN, toPath, type File } from './files.js';

/** The options of {@link readLog} and {@link readLogs}. */
export interface ReadOptions extends ParseOptions {
  /**
   * Your CSV library: gets the text from its header row on, and returns a row object for each line. Without it, CSV
   * gets `export-file`.
   */
  readonly parseCsv?: ((text: string, format: { readonly delimiter: string }) => readonly object[]) | undefined;
  /** Bytes on disk, over all the files; the total is `null` for a pipe. */
  readonly onProgress?:
    ((progress: { file: string; bytesRead: number; bytesTotal: number | null }) => void) | undefined;
  /** Ends the loop with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** After this long, a pipe that has sent some entries is taken for a live log. */
const MAX_SILENCE_MS = 300;

/**
 * The entries of a file, or of standard input for `'-'`: a log or an export, gzipped or not, with no call to choose. A
 * file that shows no year is dated by its mtime. If reading fails, the loop rejects after the entries that were read.
 *
 * @example
 * ```ts
 * for await (const entry of readLog('kubelet.log.gz')) if (isAtLeast(entry, 'error')) console.log(entry.message);
 * ```
 */
export function readLog(path: string | URL, options: ReadOptions = {}): AsyncIterableIterator<KlogEntry> {
  const name = toPath(path);
  return iterate(options, async function* (loopExit) {
    const file = await statFile(name);
    for await (const { entries, failure } of new FileReader([file], options, loopExit).read(file)) {
      yield entries;
      if (failure !== null) throw failure;
    }
  });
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
  return iterate(options, async function* (loopExit) {
    const files = await findFiles(given);
    const names = shortNames(files);
    const reader = new FileReader(files, options, loopExit);
    for (const [index, file] of files.entries()) {
      const { path } = file;
      const name = names[index] ?? path;
      const nameOf = createLogNamer(name);
      let last: KlogEntry | undefined;
      for await (const { entries, hasLineNumbers, failure } of reader.read(file)) {
        yield entries.map((entry) => ({
          log: nameOf(entry),
          entry,
          file: path,
          line: hasLineNumbers ? entry.lineNumber : null,
        }));
        last = entries.at(-1) ?? last;
        if (failure === null) continue;
        const message = `The file could not be read${last ? ' to its end' : ''}: ${failure.message}`;
        yield [
          { log: name, entry: toDiagnosticEntry({ code: 'unreadable-file', message }, last), file: path, line: null },
        ];
      }
    }
  });
}

/** Hands out the items of batches. `open`'s signal aborts when the loop is left, which ends a silent read. */
function iterate<Item>(
  options: ReadOptions,
  open: (loopExit: AbortSignal) => AsyncGenerator<Item[], void>,
): AsyncIterableIterator<Item> {
  // A mistake in the options throws now, and is not blamed on a file.
  createParser(options);
  for (const name of ['parseCsv', 'onProgress'] as const) {
    if (options[name] !== undefined) checkFunction(name, options[name]);
  }
  const loopExit = new AbortController();
  const batches = open(loopExit.signal);
  return new BatchIterator({
    read: async () => {
      const next = await batches.next();
      return next.done === true ? null : next.value;
    },
    async cancel() {
      loopExit.abort();
      await batches.return(undefined);
    },
  });
}

interface Batch {
  readonly entries: KlogEntry[];
  readonly hasLineNumbers: boolean;
  /** Only a file's last batch has one. */
  readonly failure: Error | null;
}

class FileReader {
  private bytesRead = 0;
  private readonly bytesTotal: number | null;

  constructor(
    files: readonly File[],
    private readonly options: ReadOptions,
    private readonly loopExit: AbortSignal,
  ) {
    this.bytesTotal = files.some(isPipe) ? null : files.reduce((sum, { stats }) => sum + (stats?.size ?? 0), 0);
  }

  async *read(file: File): AsyncGenerator<Batch> {
    const { path, stats } = file;
    const { options, loopExit } = this;
    const { parseCsv, onProgress, signal } = options;
    const failures: Error[] = [];
    // As Node's own errors do, it says which file failed.
    const fail = (error: unknown): [] => {
      failures.push(Object.assign(error instanceof Error ? error : new Error(String(error)), { path }));
      return [];
    };

    const needsYear = (options.year ?? options.referenceDate ?? options.after?.year ?? null) === null;
    const mtimeMs = needsYear && stats?.isFile() && stats.mtimeMs >= 0 ? stats.mtimeMs : undefined;
    const parser = new FileParser(
      { ...options, referenceDate: options.referenceDate ?? mtimeMs },
      needsYear,
      parseCsv && ((text, format) => attempt(() => parseCsv(text, format), fail)),
    );
    const bytes = readBytes(path, signal ? [signal, loopExit] : [loopExit], (count) => (this.bytesRead += count), fail);
    const batches = new EntryBatches(openReader(bytes), parser, isPipe(file) ? MAX_SILENCE_MS : null);
    try {
      while (parser.mode !== 'refused') {
        const entries = await batches.read();
        signal?.throwIfAborted();
        if (entries === null) break;
        // A file may have grown since it was measured.
        const bytesTotal = this.bytesTotal === null ? null : Math.max(this.bytesTotal, this.bytesRead);
        onProgress?.({ file: path, bytesRead: this.bytesRead, bytesTotal });
        yield { entries, hasLineNumbers: parser.hasLineNumbers, failure: null };
      }
    } finally {
      await batches.cancel();
    }
    if (failures[0] !== undefined) yield { entries: [], hasLineNumbers: true, failure: failures[0] };
  }
}

function isPipe({ path, stats }: File): boolean {
  return stats === null ? path === STDIN : !stats.isFile() && !stats.isDirectory();
}

function attempt<Result>(action: () => Result, onError: (error: unknown) => Result): Result {
  try {
    return action();
  } catch (error) {
    return onError(error);
  }
}
