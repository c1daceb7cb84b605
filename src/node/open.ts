import { open } from 'node:fs/promises';
import type { RandomAccess } from '../index.js';
import { toPath } from './files.js';

/**
 * Opens a file for `seekKlog` and `splitKlog`. Its `size` is that of the moment.
 *
 * @example
 * ```ts
 * const log = await openLog('kubelet.log');
 * console.log(await splitKlog(log, 2 ** 24, { year: 2026 }).finally(log.close));
 * ```
 *
 * @throws RangeError for a pipe or a directory.
 */
export async function openLog(path: string | URL): Promise<
  RandomAccess & {
    /** Releases the file. */
    readonly close: () => Promise<void>;
  }
> {
  const file = await open(toPath(path));
  const stats = await file.stat();
  if (!stats.isFile()) {
    await file.close();
    throw new RangeError(`${toPath(path)} is no regular file, so it can be read only from its start. Use readLogs.`);
  }
  return {
    size: stats.size,
    async read(start, end) {
      const bytes = new Uint8Array(end - start);
      const { bytesRead } = await file.read(bytes, 0, bytes.length, start);
      return bytes.subarray(0, bytesRead);
    },
    close: () => file.close(),
  };
}
