import { createReadStream, type Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { addAbortSignal, pipeline } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { createGunzip, type Gunzip } from 'node:zlib';
import { ignore } from '../input/stream/reader.js';
import { describe } from '../support/arguments.js';

export const STDIN = '-';

export interface File {
  readonly path: string;
  /** `null` for standard input, and for what cannot be opened. */
  readonly stats: Stats | null;
}

export function toPath(path: string | URL): string {
  if (typeof path === 'string') return path;
  if (path instanceof URL) return fileURLToPath(path);
  throw new TypeError(
    `path must be a string or a file URL, but got ${describe(path)}. A stream goes to parseKlogStream.`,
  );
}

export async function statFile(path: string): Promise<File> {
  return { path, stats: path === STDIN ? null : await stat(path).catch(() => null) };
}

/**
 * The files that were named, and those under each directory in sorted order. Links are followed, and a file that has
 * several names comes once. What cannot be opened stays in the list, so that reading it says why.
 */
export async function findFiles(paths: readonly string[]): Promise<File[]> {
  const files: File[] = [];
  const seen = new Set<string>();

  async function add(path: string, isNamed: boolean): Promise<void> {
    const file = await statFile(path);
    const { stats } = file;
    // Some file systems have no inode numbers, and Windows has ones that a number cannot hold.
    const identity =
      stats?.ino && Number.isSafeInteger(stats.ino)
        ? `${stats.dev} ${stats.ino}`
        : await realpath(path).catch(() => path);
    if (seen.has(identity)) return;
    seen.add(identity);
    const names = stats?.isDirectory() ? await readdir(path).catch(() => null) : null;
    if (names !== null) for (const name of names.sort()) await add(join(path, name), false);
    // Reading a pipe or a device that merely lies in a directory might never end.
    else if (isNamed || stats === null || stats.isFile() || stats.isDirectory()) files.push(file);
  }

  for (const path of paths) await add(path, true);
  return files;
}

/** Names each file by what its path does not share with all the others. */
export function shortNames(files: readonly File[]): string[] {
  const split = files.map(({ path }) => path.split(/[/\\]/));
  const [first = []] = split;
  const shared = first.findIndex((name, depth) =>
    split.some((parts) => parts[depth] !== name || depth === parts.length - 1),
  );
  return split.map((parts) => parts.slice(shared).join('/'));
}

/**
 * A file's bytes, decompressed if they are gzip. `onRead` hears how many more were read from the disk. After a failure
 * the bytes end, so that those before it can still be parsed.
 */
export async function* readBytes(
  path: string,
  signals: readonly AbortSignal[],
  onRead: (byteCount: number) => void,
  onFailure: (error: unknown) => void,
): AsyncGenerator<Uint8Array> {
  const stream = path === STDIN ? process.stdin : createReadStream(path);
  for (const signal of signals) addAbortSignal(signal, stream);
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  async function* chunksFromDisk(first: Buffer | undefined): AsyncGenerator<Buffer> {
    for (let chunk = first; chunk !== undefined; chunk = (await chunks.next()).value) {
      onRead(chunk.length);
      yield chunk;
    }
  }
  let gunzip: Gunzip | undefined;
  try {
    const { value: first } = await chunks.next();
    // An error in either stage reaches the reader through the last one.
    if (first && isGzip(first)) gunzip = pipeline(chunksFromDisk(first), createGunzip({ chunkSize: 2 ** 16 }), ignore);
    yield* (gunzip as AsyncIterable<Buffer> | undefined) ?? chunksFromDisk(first);
  } catch (error) {
    onFailure(error);
    // A stream that fails keeps what it had decompressed.
    const rest = gunzip?.read() as Buffer | null | undefined;
    if (rest) yield rest;
  } finally {
    stream.destroy();
  }
}

function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}
