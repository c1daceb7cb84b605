import type { ResumePoint } from '../../parse/options.js';
import { describe } from '../../support/arguments.js';

/**
 * The place in a log at which {@link followLog} can go on. It is plain JSON of under 1 KB and holds no log text. You
 * can store it, because every later release reads it. Store all of it, but do not rely on any member except `version`.
 */
export interface FollowPosition {
  /**
   * The version of the format in which the position was written. {@link followLog} throws for one that it does not
   * know.
   */
  readonly version: number;
}

export const POSITION_VERSION = 1;

/**
 * The format of a position. Users have stored these, so a member may be added only if it is optional. Any other change
 * needs a new version with a fixture of its own, and `readPosition` must still accept the old one. In a gzipped file,
 * `byte` counts the decompressed bytes.
 */
export interface StoredPosition extends FollowPosition, ResumePoint {
  readonly file: FileIdentity;
}

/** The SHA-256, in hexadecimal, of a file's first `headBytes`. */
export interface HeadHash {
  readonly headHash: string;
  readonly headBytes: number;
}

/**
 * How a file is recognised after a rotation. No member is enough alone: an inode is reused and outlives truncation, and
 * two files may start alike. The device's number is left out, because it changes on reboot.
 */
export interface FileIdentity extends HeadHash {
  /** The inode number as decimal text, since it may have 64 bits. */
  readonly inode: string;
  readonly createdMs?: number;
  /** The file's mtime. If the file is gone, this and `previous` tell which of the rotated files came after it. */
  readonly modifiedMs: number;
  readonly previous?: HeadHash | null;
  /** The SHA-256 of the last bytes that were read, from `start` up to `end`. */
  readonly tail?: { readonly hash: string; readonly start: number; readonly end: number };
  /**
   * Whether the file is a copy of one that was then truncated. If so, it lacks any lines that were written between the
   * two steps.
   */
  readonly isCopy?: boolean;
}

/** Checks what a caller has stored. */
export function readPosition(stored: unknown): StoredPosition {
  const { version, file, byte, offset, lineNumber, after } = Object(stored) as Partial<StoredPosition>;
  if (version === undefined) {
    throw new TypeError(
      `from must be 'start', 'end' or a batch's position, but got ${describe(stored)}. Parse stored JSON first.`,
    );
  }
  if (version !== POSITION_VERSION) {
    throw new RangeError(
      `The position has version ${describe(version)}, but this release reads only version ${POSITION_VERSION}. ` +
        "Upgrade klog-parser, or pass 'start' or 'end'.",
    );
  }
  const isWhole =
    [byte, offset, lineNumber, file?.headBytes, file?.tail?.start ?? 0, file?.tail?.end ?? 0].every(
      (count) => Number.isSafeInteger(count) && Number(count) >= 0,
    ) &&
    [file?.inode, file?.headHash].every((text) => typeof text === 'string') &&
    Number.isFinite(file?.modifiedMs) &&
    (after === null || typeof after?.month === 'number');
  if (!isWhole) throw new TypeError('The position is damaged. Store all of it, as JSON.stringify writes it.');
  return stored as StoredPosition;
}
