import type { BigIntStats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { nullIfMissing } from './followed-file.js';

/** The file at a log's path, or one that may have been rotated away from there. */
export interface ListedFile {
  readonly path: string;
  readonly stats: BigIntStats;
  readonly isGzipped: boolean;
  /** The counter or the date that rotation put into its name; `''` if there is none. */
  readonly stamp: string;
  /** The files of one series are in one folder, and their names differ only in the stamp. */
  readonly series: string;
  /** Whether its name alone shows that it belongs to the log. Beside `node.log`, `node-1.log` may be another log. */
  readonly isOwn: boolean;
}

export interface Listing {
  readonly current: ListedFile | null;
  readonly rotated: readonly ListedFile[];
}

const STAMP = /^[._-]\d[\dT._-]*$/;
const DATE = /[._-](\d{4}-?\d\d-?\d\d(?:[\dT._-]*\d)?)/;
const COUNTER = /^\d{1,5}$/;
const GZIP_EXTENSION = /\.gz$/;

/** The counter in a file's name, such as 2 for `a.log.2`. It is `null` if the name has a date or no stamp. */
export function counterOf({ stamp }: ListedFile): number | null {
  return COUNTER.test(stamp) ? Number(stamp) : null;
}

/**
 * Lists the files whose name is the log's with a stamp, such as `a.log.1`, `a.1.log` and `a.log-20260412.gz`. A wide
 * listing adds those in subfolders, as with logrotate's `olddir`, and the log's neighbours of any name.
 */
export async function listRotation(path: string, isWide: boolean): Promise<Listing> {
  // If the path is a link, the rotated files are beside its target. If the target has a date in its name, as with
  // klog's `--log_dir`, rotation points the link at a new file, and the files with earlier dates are the rotated ones.
  const target = (await realpath(path).catch(nullIfMissing)) ?? path;
  const targetDate = basename(target) === basename(path) ? null : DATE.exec(basename(target));
  const logName = basename(target).replace(targetDate?.[0] ?? '', '');
  const found: ListedFile[] = [];

  async function addFolder(folder: string, isBeside: boolean): Promise<void> {
    // A file or folder that cannot be read only means that less is recovered, which `lines-missed` then reports.
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const each = join(folder, entry.name);
      if (isWide && isBeside && entry.isDirectory()) await addFolder(each, false);
      const { separator, stamp, isSuffix } = findStamp(entry.name.replace(GZIP_EXTENSION, ''), logName);
      const isWanted = stamp === '' ? isWide && isBeside : stamp < (targetDate?.[1] ?? '~');
      const stats = entry.isFile() && isWanted && each !== target ? await statFile(each).catch(() => null) : null;
      if (stats === null) continue;
      const series = stamp === '' ? each : [folder, separator, isSuffix, COUNTER.test(stamp)].join();
      const isOwn = isBeside && stamp !== '' && (isSuffix || DATE.test(`.${stamp}`));
      found.push({ path: each, stats, isGzipped: GZIP_EXTENSION.test(each), stamp, series, isOwn });
    }
  }
  await addFolder(dirname(target), true);

  // While a file is being gzipped, it is there twice.
  const paths = new Set(found.map((file) => file.path));
  const rotated = found.filter((file) => !file.isGzipped || !paths.has(file.path.replace(GZIP_EXTENSION, '')));
  const stats = await statFile(path);
  const current = stats && { path, stats, isGzipped: false, stamp: '', series: path, isOwn: true };
  return { current, rotated };
}

/**
 * Sorts rotated files by the counter or the date in their names. Gzipping may change mtimes, so those only decide
 * whether a higher counter means a newer file.
 */
export function oldestFirst(files: readonly ListedFile[]): ListedFile[] {
  const sign = countsUpwards(files) ? 1 : -1;
  const rank = (file: ListedFile): number => sign * (counterOf(file) ?? sign * 1e6);
  return [...files].sort((a, b) => rank(a) - rank(b) || (a.stamp < b.stamp ? -1 : 1));
}

/**
 * Whether a higher counter means a newer file, which is the opposite of what logrotate does. It is judged by mtimes.
 * Gzipping may change those, so a gzipped file is never compared with a plain one.
 */
export function countsUpwards(files: readonly ListedFile[]): boolean {
  const counted = files.filter((file) => counterOf(file) !== null).sort((a, b) => Number(a.stamp) - Number(b.stamp));
  const plain = counted.filter(({ isGzipped }) => !isGzipped);
  const alike = plain.length > 1 ? plain : counted.filter(({ isGzipped }) => isGzipped);
  return (alike.at(-1)?.stats.mtimeMs ?? 0) > (alike[0]?.stats.mtimeMs ?? 0);
}

/**
 * Finds the counter or the date in a rotated file's name. It follows the log's name, or stands before its extension.
 */
function findStamp(fileName: string, logName: string): { separator: string; stamp: string; isSuffix: boolean } {
  const between = (start: string, end: string): string | undefined =>
    fileName.startsWith(start) && fileName.endsWith(end)
      ? STAMP.exec(fileName.slice(start.length, fileName.length - end.length))?.[0]
      : undefined;
  const suffix = between(logName, '');
  const added = suffix ?? between(parse(logName).name, parse(logName).ext) ?? '';
  return { separator: added.slice(0, 1), stamp: added.slice(1), isSuffix: suffix !== undefined };
}

async function statFile(path: string): Promise<BigIntStats | null> {
  const stats = await stat(path, { bigint: true }).catch(nullIfMissing);
  return stats?.isFile() === true ? stats : null;
}
