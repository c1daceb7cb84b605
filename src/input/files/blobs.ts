import type { FileEntry } from '../../model/entry.js';
import { describe, hasMethod } from '../../support/arguments.js';
import { ignore, openReader, type WebStreamLike } from '../stream/reader.js';
import type { Decompressor } from './gzip.js';
import { readFiles, type InputFile, type ReadOptions } from './read-files.js';

/**
 * The part of a Blob or a File that the library uses. It is declared here so that you need neither DOM nor Node types.
 *
 * @category Streams and files
 */
export interface BlobLike {
  /** The name of the file. A bare Blob has none. */
  readonly name?: string | undefined;
  /** The file's path in the folder that the user chose. If it is there, logs are named after it. */
  readonly webkitRelativePath?: string | undefined;
  /** When the file was last changed, in epoch milliseconds. It gives the year if nothing else does. */
  readonly lastModified?: number | undefined;
  /** The length of the file in bytes. */
  readonly size: number;
  /** Opens a stream of the file's bytes. */
  stream(): WebStreamLike;
}

/**
 * Reads files that were dropped on a page or fetched, one after another, as `readLogs` does in Node. A file may be a
 * log or a store's export, and may be gzipped.
 *
 * `file` is the file's name, or for a bare Blob its index in the list. If a file cannot be read to its end, its last
 * entry is a text entry with the diagnostic `unreadable-file`.
 *
 * @example
 * ```ts
 * const dropped = [new File(['E0412 10:00:00.000100       1 db.go:9] "Query failed"\n'], 'api.log')];
 * for await (const { file, line, entry } of readBlobs(dropped)) {
 *   console.log(`${file}:${line}`, entry.message); // api.log:1 Query failed
 * }
 * ```
 *
 * @throws TypeError or RangeError for an invalid argument; the message says how to fix it.
 * @category Streams and files
 */
export function readBlobs(
  blobs: BlobLike | Iterable<BlobLike>,
  options: ReadOptions = {},
): AsyncIterableIterator<FileEntry> {
  // A browser empties the list of dropped files when the event is over, so it is copied at once.
  const isList = typeof blobs === 'object' && hasMethod(blobs, Symbol.iterator);
  const files = (isList ? [...(blobs as Iterable<BlobLike>)] : [blobs as BlobLike]).map(toInputFile);
  return readFiles(() => Promise.resolve(files), options);
}

function toInputFile(blob: BlobLike, index: number): InputFile {
  if (!hasMethod(blob, 'stream')) {
    throw new TypeError(
      `readBlobs takes a Blob, a File or a list of them, but got ${describe(blob)}. ` +
        'Wrap text or bytes in new Blob([...]), and await response.blob().',
    );
  }
  return {
    path: blob.name || String(index),
    pathInFolder: blob.webkitRelativePath,
    sizeBytes: blob.size,
    mtimeMs: blob.lastModified,
    open: () => blob.stream(),
    openDecompressor,
  };
}

// Every runtime has it, but only the DOM's and Node's types declare it.
declare const DecompressionStream: new (format: 'gzip') => {
  readonly readable: WebStreamLike;
  readonly writable: { getWriter(): { write(bytes: Uint8Array): Promise<void>; close(): Promise<void> } };
};

function openDecompressor(onOutput: (bytes: Uint8Array) => void): Decompressor {
  const { readable, writable } = new DecompressionStream('gzip');
  const [reader, writer] = [openReader(readable), writable.getWriter()];
  // A stream that fails drops the output that it holds, so that is taken as soon as it comes.
  const drained = (async () => {
    for (let read = await reader.read(); read.done !== true; read = await reader.read()) {
      onOutput(read.value as Uint8Array);
    }
  })();
  drained.catch(ignore);
  return {
    async write(bytes) {
      // If the input turns out to be truncated, Node drops the output of the last write. So the last write is a single
      // byte.
      await writer.write(bytes.subarray(0, -1));
      await writer.write(bytes.subarray(-1));
      // This empty write waits until the output of the earlier ones has been read.
      await writer.write(bytes.subarray(0, 0));
    },
    async end() {
      await Promise.all([writer.close(), drained]);
    },
    destroy: () => void reader.cancel(true).catch(ignore),
  };
}
