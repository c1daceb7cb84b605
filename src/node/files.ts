import { constants, createReadStream, openSync, type Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { Socket } from 'node:net';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { InputFile } from '../input/files/read-files.js';
import { describe } from '../support/arguments.js';
import { openDecompressor } from './gzip.js';

const STDIN = '-';
/** Each read is a trip to another thread, so reads are four times as large as Node's default. */
const READ_BYTES = 262_144;

export function toPath(path: string | URL): string {
  if (typeof path === 'string') return path;
  if (path instanceof URL) return fileURLToPath(path);
  throw new TypeError(
    `path must be a string or a file URL, but got ${describe(path)}. A stream goes to parseKlogStream.`,
  );
}

export async function findFile(path: string): Promise<InputFile> {
  return toInputFile(path, await statOf(path));
}

/**
 * Lists the files that were named, and those under each directory in sorted order. Links are followed, and a file that
 * has several names is listed once. A path that cannot be opened stays in the list, so that reading it reports why.
 */
export async function findFiles(paths: readonly string[]): Promise<InputFile[]> {
  const files: InputFile[] = [];
  const seen = new Set<string>();

  async function add(path: string, isNamed: boolean): Promise<void> {
    const stats = await statOf(path);
    // Some file systems have no inode numbers, and Windows has ones that a number cannot hold.
    const identity =
      stats?.ino && Number.isSafeInteger(stats.ino)
        ? `${stats.dev} ${stats.ino}`
        : await realpath(path).catch(() => path);
    if (seen.has(identity)) return;
    seen.add(identity);
    const names = stats?.isDirectory() ? await readdir(path).catch(() => null) : null;
    if (names !== null) for (const name of names.sort()) await add(pathIn(path, name), false);
    // Reading a pipe or a device that merely lies in a directory might never end.
    else if (isNamed || stats === null || stats.isFile() || stats.isDirectory()) files.push(toInputFile(path, stats));
  }

  for (const path of paths) await add(path, true);
  return files;
}

/** `join` drops a leading `./`, without which a file named `-` would be standard input. */
function pathIn(directory: string, name: string): string {
  const path = join(directory, name);
  return path === STDIN ? `.${sep}${path}` : path;
}

/** Returns `null` for standard input, and for a path that cannot be opened. */
async function statOf(path: string): Promise<Stats | null> {
  return path === STDIN ? null : stat(path).catch(() => null);
}

function toInputFile(path: string, stats: Stats | null): InputFile {
  const isPipe = stats === null ? path === STDIN : !stats.isFile() && !stats.isDirectory();
  return {
    path,
    sizeBytes: isPipe ? null : (stats?.size ?? 0),
    mtimeMs: stats?.isFile() ? stats.mtimeMs : undefined,
    open: () => (path === STDIN ? process.stdin : stats?.isFIFO() ? openFifo(path) : openFile(path)),
    openDecompressor,
  };
}

function openFile(path: string): AsyncIterable<Uint8Array> {
  return createReadStream(path, { highWaterMark: READ_BYTES });
}

/**
 * A file stream waits for a FIFO in a thread that nothing can interrupt, which keeps the process alive. A socket waits
 * in the event loop, but only Linux reliably tells it when the writer has left, and only Node makes one from a FIFO.
 */
function openFifo(path: string): AsyncIterable<Uint8Array> {
  if (process.platform !== 'linux' || 'bun' in process.versions || 'deno' in process.versions) {
    return createReadStream(path);
  }
  return new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
}
