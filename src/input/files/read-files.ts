import type { FileEntry, KlogEntry } from '../../model/entry.js';
import type { Chunk } from '../../parse/decode/decoder.js';
import { toSettings, type ParseOptions } from '../../parse/options.js';
import { checkFunction } from '../../support/arguments.js';
import { encodeUtf8 } from '../../support/unicode.js';
import { createLogNamer } from '../log-namer.js';
import { iterateGenerated } from '../stream/batch-iterator.js';
import { EntryBatches } from '../stream/entry-batches.js';
import { openReader, type Input } from '../stream/reader.js';
import { FileParser, toDiagnosticEntry } from './file-parser.js';
import { gunzip, isGzip, type OpenDecompressor } from './gzip.js';
import { needsYear } from './mtime.js';
import { toWindow, type WindowTest } from './window.js';

/**
 * The options of {@link readBlobs}, and of `readLog` and `readLogs` in Node.
 *
 * @category Streams and files
 */
export interface ReadOptions extends ParseOptions {
  /**
   * Keeps only the entries from this time on. Text without a zone, such as `10:03`, `04-12 10:03:30` or `2026-04-12`,
   * is compared with the clocks as they were logged. A Date, epoch milliseconds or text such as `2026-04-12T10:03:00Z`
   * is compared with each record's instant.
   *
   * Another logger's line is judged by its own time. Any other text entry is kept if the record before it is, or if it
   * has a diagnostic.
   */
  readonly since?: string | Date | number | undefined;
  /** Keeps only the entries before this time, which is written as for `since`. */
  readonly until?: string | Date | number | undefined;
  /**
   * Reads CSV with a library of your choice. It gets the text from the header row on, and must return an object for
   * each row. Without it, a CSV file gets the diagnostic `export-file`.
   */
  readonly parseCsv?: ((text: string, format: { readonly delimiter: string }) => readonly object[]) | undefined;
  /** Is called again and again as the files are read, for a progress bar. */
  readonly onProgress?: ((progress: ReadProgress) => void) | undefined;
  /** An `AbortSignal`. When it is aborted, reading stops and the loop throws the signal's reason. */
  readonly signal?:
    | (typeof globalThis extends { AbortSignal: { prototype: infer PlatformSignal } }
        ? PlatformSignal
        : {
            throwIfAborted(): void;
            addEventListener(type: 'abort', listener: () => void): void;
            removeEventListener(type: 'abort', listener: () => void): void;
          })
    | undefined;
}

/**
 * How far reading has come. Bytes are counted as they are stored, so a gzipped file counts with its compressed size.
 *
 * @category Streams and files
 */
export interface ReadProgress {
  /** The file that is being read. */
  file: string;
  /** How many bytes have been read so far, of all the files together. */
  bytesRead: number;
  /** The size of all the files together, or `null` if one of them is a pipe. */
  bytesTotal: number | null;
}

/** What a platform knows of a file, and how it reads one. */
export interface InputFile {
  readonly path: string;
  /** The path in the folder that a browser's user chose. If it is there, logs are named after it instead of `path`. */
  readonly pathInFolder?: string | undefined;
  /** The size as stored, or `null` for a pipe. */
  readonly sizeBytes: number | null;
  readonly mtimeMs: number | undefined;
  /** Opens the file's bytes, without decompressing them. */
  readonly open: () => Input<Chunk>;
  readonly openDecompressor: OpenDecompressor;
}

/** A pipe that has kept the reader waiting for this long is taken for a live log. */
const LIVE_PIPE_WAIT_MS = 500;
/** A Blob may hand over all its bytes at once, which would be one huge batch. */
const MAX_CHUNK_BYTES = 65_536;

/** The entries of one file. If reading fails, the loop rejects after the entries that were read. */
export function readFile(find: () => Promise<InputFile>, options: ReadOptions): AsyncIterableIterator<KlogEntry> {
  return iterate(options, async function* (reader) {
    const file = await find();
    const [nameOf, isInWindow] = [createLogNamer(''), reader.createWindowTest?.()];
    reader.expect([file]);
    for await (const { entries, failure } of reader.read(file)) {
      yield isInWindow ? entries.filter((entry) => isInWindow(nameOf(entry), entry)) : entries;
      if (failure !== null) throw failure;
    }
  });
}

/** The entries of one file after another. A file that fails ends in a text entry with `unreadable-file`. */
export function readFiles(find: () => Promise<InputFile[]>, options: ReadOptions): AsyncIterableIterator<FileEntry> {
  return iterate(options, async function* (reader) {
    const files = await find();
    const names = shortNames(files);
    reader.expect(files);
    for (const [index, file] of files.entries()) {
      const { path } = file;
      const name = names[index] ?? path;
      const [nameOf, isInWindow] = [createLogNamer(name), reader.createWindowTest?.()];
      let last: KlogEntry | undefined;
      for await (const { entries, hasLineNumbers, failure } of reader.read(file)) {
        const named = entries.map((entry) => ({
          log: nameOf(entry),
          entry,
          file: path,
          line: hasLineNumbers ? entry.lineNumber : null,
        }));
        yield isInWindow ? named.filter(({ log, entry }) => isInWindow(log, entry)) : named;
        last = entries.at(-1) ?? last;
        if (failure === null) continue;
        const message = `The file could not be read${last ? ' to its end' : ''}: ${failure.message}`;
        const entry = toDiagnosticEntry({ code: 'unreadable-file', message }, last);
        yield [{ log: name, entry, file: path, line: null }];
      }
    }
  });
}

/**
 * Names each file by its path without the folders that all the paths share. Files that were dropped on a page may have
 * the same name, and are then numbered.
 */
function shortNames(files: readonly InputFile[]): string[] {
  const split = files.map(({ path, pathInFolder }) =>
    (pathInFolder || path).split(/[/\\]/).filter((name) => name !== '.'),
  );
  const [first = []] = split;
  const shared = first.findIndex((name, depth) =>
    split.some((parts) => parts[depth] !== name || depth === parts.length - 1),
  );
  const counts = new Map<string, number>();
  return split.map((parts) => {
    const name = parts.slice(shared).join('/');
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}

/** Yields the items that `open` makes with a new reader. Leaving the loop stops the reader, even on a silent input. */
function iterate<Item>(
  options: ReadOptions,
  open: (reader: FileReader) => AsyncGenerator<Item[], void>,
): AsyncIterableIterator<Item> {
  const reader = new FileReader(options);
  return iterateGenerated(open(reader), reader.stop);
}

interface Batch {
  readonly entries: KlogEntry[];
  readonly hasLineNumbers: boolean;
  /** Why the file could not be read to its end. Only a file's last batch can have a failure. */
  readonly failure: Error | null;
}

class FileReader {
  readonly createWindowTest: (() => WindowTest) | null;
  private bytesRead = 0;
  private bytesTotal: number | null = null;
  private isStopped = false;
  /** Makes the pending read end as if the file had. */
  private endRead: (() => void) | null = null;

  /** A mistake in the options throws now, and is not blamed on a file. */
  constructor(private readonly options: ReadOptions) {
    const { zone } = toSettings(options);
    for (const name of ['parseCsv', 'onProgress'] as const) {
      if (options[name] !== undefined) checkFunction(name, options[name]);
    }
    this.createWindowTest = toWindow(options, zone, needsYear(options));
  }

  expect(files: readonly InputFile[]): void {
    const total = files.reduce((sum, { sizeBytes }) => sum + (sizeBytes ?? NaN), 0);
    this.bytesTotal = Number.isNaN(total) ? null : total;
  }

  readonly stop = (): void => {
    this.isStopped = true;
    this.endRead?.();
  };

  async *read(file: InputFile): AsyncGenerator<Batch> {
    const { path } = file;
    const { parseCsv, onProgress, signal } = this.options;
    const failures: Error[] = [];
    // The error gets a `path`, as Node's own errors have, to say which file failed.
    const fail = (error: unknown): [] => {
      failures.push(Object.assign(error instanceof Error ? error : new Error(String(error)), { path }));
      return [];
    };
    const parseCsvOrFail: typeof parseCsv = (text, format) => {
      try {
        return parseCsv?.(text, format) ?? [];
      } catch (error) {
        return fail(error);
      }
    };

    signal?.throwIfAborted();
    const parser = new FileParser(this.options, file.mtimeMs, parseCsv && parseCsvOrFail);
    const flushAfterMs = file.sizeBytes === null ? LIVE_PIPE_WAIT_MS : null;
    const batches = new EntryBatches(openReader(this.readUnpacked(file, fail)), parser, flushAfterMs);
    signal?.addEventListener('abort', this.stop);
    try {
      while (!parser.isRefused) {
        const entries = await batches.read();
        signal?.throwIfAborted();
        if (entries === null) break;
        // A file may have grown since it was measured.
        const bytesTotal = this.bytesTotal === null ? null : Math.max(this.bytesTotal, this.bytesRead);
        onProgress?.({ file: path, bytesRead: this.bytesRead, bytesTotal });
        yield { entries, hasLineNumbers: parser.hasLineNumbers, failure: null };
      }
    } finally {
      signal?.removeEventListener('abort', this.stop);
      this.endRead?.();
      await batches.cancel();
    }
    if (failures[0] !== undefined) yield { entries: [], hasLineNumbers: true, failure: failures[0] };
  }

  /**
   * Yields the file's bytes, decompressed if they are gzip. A failure is reported to `onFailure` and ends the bytes, so
   * that those before it can still be parsed.
   */
  private async *readUnpacked(file: InputFile, onFailure: (error: unknown) => void): AsyncGenerator<Uint8Array> {
    const stored = this.readStored(file);
    async function* startingWith(first: Uint8Array): AsyncGenerator<Uint8Array> {
      yield first;
      yield* stored;
    }
    try {
      const { done, value: first } = await stored.next();
      if (done !== true) {
        yield* isGzip(first) ? gunzip(startingWith(first), file.openDecompressor) : startingWith(first);
      }
    } catch (error) {
      onFailure(error);
    } finally {
      await stored.return();
    }
  }

  private async *readStored(file: InputFile): AsyncGenerator<Uint8Array, void> {
    const input = openReader(file.open());
    try {
      while (!this.isStopped) {
        const read = await new Promise<IteratorResult<Chunk, unknown>>((resolve, reject) => {
          this.endRead = resolve.bind(null, { done: true, value: undefined });
          Promise.resolve(input.read()).then(resolve, reject);
        });
        if (read.done === true) return;
        const bytes = typeof read.value === 'string' ? encodeUtf8(read.value) : read.value;
        for (let start = 0; start < bytes.length; start += MAX_CHUNK_BYTES) {
          const chunk = bytes.subarray(start, start + MAX_CHUNK_BYTES);
          this.bytesRead += chunk.length;
          yield chunk;
        }
      }
    } finally {
      // A read may be pending, and may never settle.
      await input.cancel(true);
    }
  }
}
