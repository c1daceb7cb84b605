import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { parseKlogStream, toDate, type KlogEntry } from 'klog-parser';
import { printable } from './terminal.js';

export const STDIN = '-';

/** How far into a file to look for its year. */
const PROBED_ENTRIES = 20_000;
const PROGRESS_EVERY_MS = 500;

/** The files that were named, or else standard input. */
export function pathsOrStdin(args: string[]): string[] {
  if (args.length === 0 && process.stdin.isTTY) throw new Error('Name a log file, or pipe one in.');
  return args.length === 0 ? [STDIN] : args;
}

/** The entries of each log in turn. */
export async function* readLogs(paths: readonly string[]): AsyncIterable<KlogEntry> {
  for (const path of paths) {
    const referenceDate = await findReferenceDate(path);
    yield* parseKlogStream(withProgress(readBytes(path), path), { referenceDate });
  }
}

/** A file's or standard input's bytes, decompressed if they are gzip. */
export async function* readBytes(path: string): AsyncIterable<Buffer> {
  const chunks: AsyncIterableIterator<Buffer> = (path === STDIN ? process.stdin : createReadStream(path))[
    Symbol.asyncIterator
  ]();
  const first = await chunks.next();
  if (first.done) return;
  async function* all(): AsyncIterable<Buffer> {
    try {
      yield first.value;
      yield* chunks;
    } finally {
      await chunks.return?.();
    }
  }
  // An error in either stage reaches the reader through the last one.
  yield* isGzip(first.value) ? pipeline(all(), createGunzip(), () => {}) : all();
}

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

/** A stream cannot go back to date its first records, so look ahead for the year, and fall back on the file's mtime. */
async function findReferenceDate(path: string): Promise<Date | undefined> {
  const file = path === STDIN ? null : await stat(path);
  // A pipe can be read only once.
  if (!file?.isFile()) return undefined;
  let count = 0;
  for await (const { timestamp } of parseKlogStream(readBytes(path))) {
    const date = timestamp && toDate(timestamp);
    if (date) return date;
    if (++count === PROBED_ENTRIES) break;
  }
  if (count > 0)
    console.error(`${printable(path)} shows no year, so it is dated by its mtime, ${file.mtime.toISOString()}.`);
  return file.mtime;
}

async function* withProgress(chunks: AsyncIterable<Buffer>, path: string): AsyncIterable<Buffer> {
  let bytes = 0;
  let isShown = false;
  let nextAtMs = performance.now() + PROGRESS_EVERY_MS;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (process.stderr.isTTY && performance.now() >= nextAtMs) {
      process.stderr.write(`\r\x1b[K${printable(path)}: ${Math.round(bytes / 1e6)} MB`);
      nextAtMs = performance.now() + PROGRESS_EVERY_MS;
      isShown = true;
    }
    yield chunk;
  }
  if (isShown) process.stderr.write('\r\x1b[K');
}
