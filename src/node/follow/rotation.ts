import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { FollowedFile, nullIfMissing } from './followed-file.js';
import type { FileIdentity } from './position.js';

/** The file to read next. */
export interface Continuation {
  readonly file: FollowedFile;
  /** It has the content of the file before, and stands at the same byte. Any other stands at its start. */
  readonly isSameContent: boolean;
  /** Lines may lie between the two that no file holds any more. */
  readonly mayHaveGap: boolean;
}

interface Listed {
  readonly path: string;
  /** What rotation added to its name; `null` for the file that grows. */
  readonly suffix: string | null;
  readonly isGzipped: boolean;
  readonly inode: string;
  readonly modifiedMs: number;
  readonly isEmpty: boolean;
}

/** `0.log.20260412-080000` from the kubelet, `a.log.1` from logrotate and Docker, and logrotate's `a.log-20260412`. */
const SUFFIX = /^[._-](\d[\dT._-]*)$/;
/** `audit-2026-04-12T08-00-00.000.log` from kube-apiserver. Only a date will do, since `node-1.log` is another log. */
const INFIX = /^[._-](\d{4}-?\d\d-?\d\d[\dT._-]*)$/;
const COUNTER = /^\d{1,5}$/;
const GZIP_EXTENSION = /\.gz$/;

/** The file at the path; `null` until it is there and has bytes. */
export async function openCurrent(path: string): Promise<FollowedFile | null> {
  const stats = await stat(path).catch(nullIfMissing);
  if (stats?.isFile() === false) {
    throw new RangeError(`${path} is no regular file, so it has no position to follow. Read it with readLogs.`);
  }
  return stats?.size ? FollowedFile.open(path, false) : null;
}

/** Finds a file that is no longer open or was truncated, or else what came after it; `null` if there is nothing yet. */
export function reopen(path: string, identity: FileIdentity, byte: number): Promise<Continuation | null> {
  return whileUnchanged(path, async (files) => {
    const hasInode = ({ inode }: Listed): boolean => inode === identity.inode;
    const named = files.some(hasInode) ? files : await listDirectory(path, (name) => name);
    // Gzipping a file, and copying it before truncation, give its content another inode.
    for (const listed of [...named.filter(hasInode), ...files.filter((each) => each.suffix && !hasInode(each))]) {
      const file = await openIfLike(listed, identity);
      if (file === null) continue;
      if (file.isGzipped || file.stats.size >= byte) {
        file.byte = byte;
        return { file, isSameContent: true, mayHaveGap: !file.isGzipped && !hasInode(listed) };
      }
      await file.close();
    }
    return openFirst(modifiedAfter(files, identity), true);
  });
}

/**
 * The file that has taken over from an open one; `null` if there is none. An empty one has not, because a writer goes
 * on in the old file until it is told to reopen.
 */
export async function openSuccessor(path: string, file: FollowedFile): Promise<Continuation | null> {
  if ((await statListed(path, null))?.inode === file.inode) return null;
  const identity = file.identity();
  return whileUnchanged(path, async (files) => {
    let index = files.findIndex(({ inode }) => inode === identity.inode);
    for (const [at, listed] of files.entries()) {
      const copy = index < 0 && listed.isGzipped ? await openIfLike(listed, identity) : null;
      if (copy !== null) index = at;
      await copy?.close();
    }
    if (index >= 0) return openFirst(files.slice(index + 1), file.isDamaged);
    // Rotation removes the oldest files first, so any that came right after a removed one may have gone too.
    const later = modifiedAfter(files, identity);
    return openFirst(later, file.isDamaged || (file.stats.nlink === 0n && later.some(({ suffix }) => suffix !== null)));
  });
}

function modifiedAfter(files: readonly Listed[], identity: FileIdentity): Listed[] {
  return files.filter(({ suffix, modifiedMs }) => suffix === null || modifiedMs > identity.modifiedMs);
}

async function openFirst(files: readonly Listed[], mayHaveGap: boolean): Promise<Continuation | null> {
  const first = files.find(({ isEmpty }) => !isEmpty);
  const file = first && (await FollowedFile.open(first.path, first.isGzipped));
  return file ? { file, isSameContent: false, mayHaveGap } : null;
}

async function openIfLike({ path, isGzipped }: Listed, identity: FileIdentity): Promise<FollowedFile | null> {
  const file = await FollowedFile.open(path, isGzipped);
  if (file?.startsLike(identity) === true) return file;
  await file?.close();
  return null;
}

/** Chooses again if files were renamed meanwhile, since a name may then have led to the wrong one. */
async function whileUnchanged(
  path: string,
  choose: (files: readonly Listed[]) => Promise<Continuation | null>,
): Promise<Continuation | null> {
  const outline = (files: readonly Listed[]): string => files.map(({ path, inode }) => `${path} ${inode}`).join();
  for (;;) {
    const files = await listOldestFirst(path);
    const chosen = await choose(files);
    let isUnchanged = false;
    try {
      isUnchanged = outline(await listOldestFirst(path)) === outline(files);
    } finally {
      if (!isUnchanged) await chosen?.file.close();
    }
    if (isUnchanged) return chosen;
  }
}

/** The rotated files, then the one that grows. Names give the order, since the kubelet's gzipping changes the mtime. */
async function listOldestFirst(path: string): Promise<Listed[]> {
  const found = await listDirectory(path, rotationSuffix);
  // While a file is being gzipped, it is there twice.
  const plain = found.filter(({ isGzipped }) => !isGzipped);
  const rotated = found
    .filter(({ suffix, isGzipped }) => !isGzipped || !plain.some((other) => other.suffix === suffix))
    .sort((a, b) => ageOrder(a.suffix ?? '', b.suffix ?? ''));
  const counted = rotated.filter(({ suffix, isGzipped }) => !isGzipped && COUNTER.test(suffix ?? ''));
  const countsUpwards = (counted[0]?.modifiedMs ?? 0) > (counted.at(-1)?.modifiedMs ?? 0);
  const current = await statListed(path, null);
  return [...(countsUpwards ? rotated.reverse() : rotated), ...(current === null ? [] : [current])];
}

/** The highest counter is the oldest, and so is the lowest date. */
function ageOrder(a: string, b: string): number {
  const rank = (suffix: string): number => (COUNTER.test(suffix) ? -Number(suffix) : 1);
  return rank(a) - rank(b) || (a < b ? -1 : 1);
}

function rotationSuffix(fileName: string, logName: string): string | null {
  const plainName = fileName.replace(GZIP_EXTENSION, '');
  const { name: stem, ext } = parse(logName);
  const between = (start: string, end: string): string =>
    plainName.startsWith(start) && plainName.endsWith(end)
      ? plainName.slice(start.length, plainName.length - end.length)
      : '';
  return (SUFFIX.exec(between(logName, '')) ?? INFIX.exec(between(stem, ext)))?.[1] ?? null;
}

/**
 * The files beside the log to which `suffixOf` gives one. A link, as in `/var/log/containers`, is rotated where it
 * leads.
 */
async function listDirectory(
  path: string,
  suffixOf: (fileName: string, logName: string) => string | null,
): Promise<Listed[]> {
  const target = (await realpath(path).catch(nullIfMissing)) ?? path;
  const files: Listed[] = [];
  for (const entry of (await readdir(dirname(target), { withFileTypes: true }).catch(nullIfMissing)) ?? []) {
    const suffix = entry.isFile() ? suffixOf(entry.name, basename(target)) : null;
    const listed = suffix === null ? null : await statListed(join(dirname(target), entry.name), suffix);
    if (listed !== null) files.push(listed);
  }
  return files;
}

async function statListed(path: string, suffix: string | null): Promise<Listed | null> {
  const stats = await stat(path, { bigint: true }).catch(nullIfMissing);
  if (stats?.isFile() !== true) return null;
  const isGzipped = suffix !== null && GZIP_EXTENSION.test(path);
  return {
    path,
    suffix,
    isGzipped,
    inode: String(stats.ino),
    modifiedMs: Number(stats.mtimeMs),
    isEmpty: stats.size === 0n,
  };
}
