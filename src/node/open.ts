import { open } from 'node:fs/promises';
import type { RandomAccess } from '../index.js';
import { toPath } from './files.js';

/** A file that {@link openLog} has opened. */
export interface OpenedLog extends RandomAccess {
  /** Closes the file. Call it when you have read all that you need. */
  readonly close: () => Promise<void>;
}

/**
 * Opens a file for `seekKlog` and `splitKlog`. Its `size` is measured once, so bytes that are added later are not seen.
 *
 * @example
 * ```ts
 * const log = await openLog('kubelet.log');
 * console.log(await splitKlog(log, 2 ** 24, { year: 2026 }).finally(log.close));
 * ```
 *
 * @throws RangeError for a pipe or a directory.
 */
export async function openLog(path: string | URL): Promise<OpenedLog> {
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
