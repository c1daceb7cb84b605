import type { Timestamp } from '../../index.js';
import { describe } from '../../support/arguments.js';

/**
 * Where {@link followLog} goes on. Plain JSON of under 1 KB with no log text, and a storage format: every later release
 * reads it. Its other members are private.
 */
export interface FollowPosition {
  /** Of the storage format. */
  readonly version: number;
}

export const POSITION_VERSION = 1;

/**
 * Users have stored this. Any change needs a new version and its fixture, and `readPosition` must still take the old.
 */
export interface Position extends FollowPosition, LineStart {
  readonly file: FileIdentity;
  /** The time of the last dated record before the line. */
  readonly after: Timestamp | null;
}

/** Where a line starts in its file. `offset` and `lineNumber` are an entry's. */
export interface LineStart {
  /** In a gzipped file, it counts what comes out. */
  readonly byte: number;
  readonly offset: number;
  readonly lineNumber: number;
}

export const FILE_START: LineStart = { byte: 0, offset: 0, lineNumber: 1 };

/** An inode is reused and outlives truncation, and two files may start alike. The device's number changes on reboot. */
export interface FileIdentity {
  /** In decimal, since it may have 64 bits. */
  readonly inode: string;
  /** The SHA-256, in hexadecimal, of the first `headBytes`. */
  readonly headHash: string;
  readonly headBytes: number;
  /** Once the file is gone, this tells the rotated files that came after it. */
  readonly modifiedMs: number;
}

/** Checks what a caller has stored. */
export function readPosition(stored: unknown): Position {
  const { version, file, byte, offset, lineNumber, after } = Object(stored) as Partial<Position>;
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
    [byte, offset, lineNumber, file?.headBytes].every((count) => Number.isSafeInteger(count) && Number(count) >= 0) &&
    [file?.inode, file?.headHash].every((text) => typeof text === 'string') &&
    Number.isFinite(file?.modifiedMs) &&
    (after === null || typeof after?.month === 'number');
  if (!isWhole) throw new TypeError('The position is damaged. Store all of it, as JSON.stringify writes it.');
  return stored as Position;
}
