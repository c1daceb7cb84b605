import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { STDIN } from './bytes.js';

/**
 * The files that were named, and those under each directory in sorted order. Links are followed, and a file that has
 * several names comes once. What cannot be opened stays in the list, so that reading it says why.
 */
export async function findFiles(paths: readonly string[]): Promise<string[]> {
  const files: string[] = [];
  const seen = new Set<string>();

  async function add(path: string, isNamed: boolean): Promise<void> {
    const real = path === STDIN ? path : await realpath(path).catch(() => path);
    if (seen.has(real)) return;
    seen.add(real);
    const stats = path === STDIN ? null : await stat(path).catch(() => null);
    const names = stats?.isDirectory() ? await readdir(path).catch(() => null) : null;
    if (names !== null) for (const name of names.sort()) await add(join(path, name), false);
    // Reading a pipe or a device that merely lies in a directory might never end.
    else if (isNamed || stats === null || stats.isFile() || stats.isDirectory()) files.push(path);
  }

  for (const path of paths) await add(path, true);
  return files;
}
