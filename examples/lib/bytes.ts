import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { printable } from './terminal.js';

export const STDIN = '-';

const PROGRESS_EVERY_MS = 500;

/** A file's or standard input's bytes, decompressed if they are gzip. */
export async function* readBytes(path: string): AsyncIterableIterator<Buffer> {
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
  try {
    // An error in either stage reaches the reader through the last one.
    yield* isGzip(first.value) ? pipeline(all(), createGunzip(), () => {}) : all();
  } catch (error) {
    // As Node's own file errors do, it says which input failed.
    throw Object.assign(error as Error, { path });
  }
}

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

/** Shows on a terminal how much has been read, once that takes a while. */
export async function* withProgress(chunks: AsyncIterable<Buffer>, path: string): AsyncIterableIterator<Buffer> {
  let bytes = 0;
  let isShown = false;
  let nextAtMs = performance.now() + PROGRESS_EVERY_MS;
  try {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (process.stderr.isTTY && performance.now() >= nextAtMs) {
        process.stderr.write(`\r\x1b[K${printable(path)}: ${Math.round(bytes / 1e6)} MB`);
        nextAtMs = performance.now() + PROGRESS_EVERY_MS;
        isShown = true;
      }
      yield chunk;
    }
  } finally {
    if (isShown) process.stderr.write('\r\x1b[K');
  }
}
