import { stat } from 'node:fs/promises';
import { FollowedFile, nullIfMissing } from './followed-file.js';
import { counterOf, countsUpwards, listRotation, oldestFirst, type ListedFile, type Listing } from './listing.js';
import type { FileIdentity, HeadHash } from './position.js';

/** The file to read next. */
export interface NextFile {
  readonly file: FollowedFile;
  /**
   * How the file relates to the one that was being read. `'same'` means that it has the same content, and is open at
   * the same byte. Any other file is open at its start. It is the `'successor'` if it has been shown to follow
   * directly, and otherwise there may be a `'gap'`.
   */
  readonly relation: 'same' | 'successor' | 'gap';
}

/** How far a file has been read. */
export interface Progress {
  readonly file: FileIdentity;
  readonly byte: number;
  /** Whether the follower has the file open and has read it to its end, so that there is no need to open it again. */
  readonly isFinished?: boolean;
  /** When the follower last saw that no newer file had bytes. */
  readonly watchedMs?: number;
}

/** A writer creates its next file at once. After a longer wait, another file may have come and gone. */
const MAX_HANDOVER_MS = 5000;

/** Opens the file at the path. Returns `null` while it is missing or empty. */
export async function openFirst(path: string): Promise<NextFile | null> {
  if ((await stat(path).catch(nullIfMissing))?.isFile() === false) {
    throw new RangeError(`${path} is no regular file, so it has no position to follow. Read it with readLogs.`);
  }
  return whileUnchanged(path, false, async ({ current, rotated }) => {
    const newest = await readFirstBytes(oldestFirst(rotated.filter(({ isOwn }) => isOwn)).at(-1));
    return openFirstWithBytes(
      current ? [current] : [],
      { previous: newest && headHashOf(newest.identity()) },
      () => true,
    );
  });
}

/** Finds the rest of a file after a stop or a rotation, or else the file after it; `null` if there is none yet. */
export async function openNext(path: string, progress: Progress): Promise<NextFile | null> {
  const atPath = await stat(path, { bigint: true }).catch(nullIfMissing);
  if (progress.isFinished && String(atPath?.ino) === progress.file.inode) return null;
  // Most files are found beside the log, which spares the look into its subfolders.
  for (const isWide of [false, true]) {
    const next = await whileUnchanged(path, isWide, (listing) => choose(listing, progress, isWide));
    if (next !== undefined) return next;
  }
  return null;
}

/**
 * Chooses the file to read next from a listing. Returns `null` if there is none yet, and `undefined` if a wide listing
 * is needed to tell.
 */
async function choose(listing: Listing, progress: Progress, isWide: boolean): Promise<NextFile | null | undefined> {
  const { file: identity, byte, isFinished } = progress;
  const { current, rotated } = listing;
  const all = current ? [current, ...rotated] : rotated;
  const hasInode = ({ stats }: ListedFile): boolean => String(stats.ino) === identity.inode;
  // Gzipping or copying gives the content another inode, so any rotated file may hold it. If a copy was being read and
  // its original has not been truncated yet, the original holds it too.
  const mayHoldSame = (each: ListedFile): boolean => each.stamp !== '' || (each === current && !!identity.isCopy);
  // If little has been read, several files may match it, so the likeliest is tried first. A copy cannot be older than
  // the last write that was read.
  const rank = (each: ListedFile): number =>
    each === current ? 0 : hasInode(each) ? 1 : each.stats.mtimeMs >= identity.modifiedMs ? 2 : 3;
  // The time of creation tells a truncated file from a new one that has been given the same inode.
  const isSameFile = (each: ListedFile): boolean =>
    hasInode(each) && (identity.createdMs ?? Number(each.stats.birthtimeMs)) === Number(each.stats.birthtimeMs);

  for (const found of all.filter((each) => hasInode(each) || mayHoldSame(each)).sort((a, b) => rank(a) - rank(b))) {
    const file = await (found === current ? FollowedFile.open(found.path, false) : openIfReadable(found));
    if (file === null) continue;
    let isKept = false;
    try {
      // No other file can have the inode of one that is open, so a gzipped one need not be unpacked again to compare it.
      const isOpen = isFinished === true && hasInode(found) && found !== current;
      if (!isOpen && !(await file.resumes(identity, byte))) continue;
      const wasTruncated = !hasInode(found) && (!found.isGzipped || all.some(isSameFile));
      const isCopy = found !== current && (identity.isCopy === true || wasTruncated);
      file.origin = { previous: identity.previous ?? null, isCopy };
      isKept = !isFinished || found === current;
      return isKept
        ? { file, relation: 'same' }
        : await openAfter(found, listing, { ...progress, file: file.identity() });
    } finally {
      if (!isKept) await file.close();
    }
  }
  if (!isWide) return undefined;
  const later = await listLater(rotated, identity);
  const origin = { previous: headHashOf(identity), isCopy: identity.isCopy === true || all.some(isSameFile) };
  return openFirstWithBytes(current ? [...later, current] : later, origin, () => false);
}

function openAfter(found: ListedFile, listing: Listing, progress: Progress): Promise<NextFile | null> {
  const { file: identity, watchedMs = 0 } = progress;
  const { current, rotated } = listing;
  const series = oldestFirst(rotated.filter((each) => each.series === found.series));
  const later = [...series.slice(series.indexOf(found) + 1), ...(current ? [current] : [])];
  // If a file that the names place earlier or elsewhere was written later, the names do not give the true order.
  const skipsNewer = rotated
    .filter((each) => !later.includes(each) && (each.series === found.series ? !each.isGzipped : each.isOwn))
    .some(({ stats }) => stats.mtimeNs > found.stats.mtimeNs);
  const origin = { previous: headHashOf(identity), isCopy: identity.isCopy === true };
  return openFirstWithBytes(later, origin, (newer, older = found) => {
    if (origin.isCopy || skipsNewer || older.stamp === '') return false;
    // Renaming a file sets its ctime. A gzipped file was created by gzip, so its birth says nothing.
    const handoverMs = Number(newer.stats.birthtimeMs) - Math.max(Number(older.stats.ctimeMs), watchedMs);
    if (!newer.isGzipped && handoverMs > MAX_HANDOVER_MS) return false;
    // Dates cannot show that a file is missing. But rotation removes the oldest first, and the older one is still there.
    const [olderCount, newerCount] = [counterOf(older), counterOf(newer)];
    if (olderCount === null) return true;
    return newerCount === null ? countsUpwards(series) || olderCount <= 1 : Math.abs(newerCount - olderCount) === 1;
  });
}

/** The rotated files that came after one that is gone, oldest first. */
async function listLater(rotated: readonly ListedFile[], gone: FileIdentity): Promise<ListedFile[]> {
  const later: ListedFile[] = [];
  for (const each of oldestFirst(rotated.filter(({ isOwn }) => isOwn)).reverse()) {
    // Copying or gzipping may have given a file that has been read a later mtime.
    const file = await readFirstBytes(each);
    if (each.stats.mtimeMs <= gone.modifiedMs || [gone, gone.previous].some((old) => old && file?.startsLike(old))) {
      break;
    }
    later.unshift(each);
  }
  return later;
}

/**
 * Opens the first of the files that is not empty. Even the file at the log's path is skipped while it is empty, because
 * a writer goes on in the old file until it is told to reopen. `follows` says whether a file directly follows the one
 * before it in the list.
 */
async function openFirstWithBytes(
  files: readonly ListedFile[],
  origin: FollowedFile['origin'],
  follows: (newer: ListedFile, older: ListedFile | undefined) => boolean,
): Promise<NextFile | null> {
  let hasGap = false;
  for (const [index, each] of files.entries()) {
    const file = await FollowedFile.open(each.path, each.isGzipped);
    hasGap ||= file === null || !follows(each, files[index - 1]) || (file.isEmpty && file.isDamaged);
    if (file?.isEmpty === false) {
      file.origin = { ...origin, isCopy: origin.isCopy === true && each.stamp !== '' };
      return { file, relation: hasGap ? 'gap' : 'successor' };
    }
    await file?.close();
  }
  return null;
}

/** Returns `null` on any error, because a file beside the log may belong to another user. */
function openIfReadable({ path, isGzipped }: ListedFile): Promise<FollowedFile | null> {
  return FollowedFile.open(path, isGzipped).catch(() => null);
}

/**
 * Reads a file's first bytes and closes it again, so that the result can only be compared. Returns `null` if it is
 * empty or unreadable.
 */
async function readFirstBytes(listed: ListedFile | undefined): Promise<FollowedFile | null> {
  const file = listed && (await openIfReadable(listed));
  await file?.close();
  return file?.isEmpty === false ? file : null;
}

function headHashOf({ headHash, headBytes }: FileIdentity): HeadHash {
  return { headHash, headBytes };
}

/**
 * Chooses a file from a listing. If files were renamed meanwhile, a name may have led to the wrong one, so it chooses
 * again.
 */
async function whileUnchanged<Chosen extends NextFile | null | undefined>(
  path: string,
  isWide: boolean,
  chooseFrom: (listing: Listing) => Promise<Chosen>,
): Promise<Chosen> {
  const outline = ({ current, rotated }: Listing): string =>
    [current, ...rotated.filter(({ stamp }) => stamp !== '')].map((each) => [each?.path, each?.stats.ino]).join();
  for (;;) {
    const listing = await listRotation(path, isWide);
    const chosen = await chooseFrom(listing);
    let isUnchanged = false;
    try {
      isUnchanged = outline(await listRotation(path, isWide)) === outline(listing);
    } finally {
      if (!isUnchanged) await chosen?.file.close();
    }
    if (isUnchanged) return chosen;
  }
}
