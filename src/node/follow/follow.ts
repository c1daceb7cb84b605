import { setTimeout as sleep } from 'node:timers/promises';
import { createParser, type Diagnostic, type KlogEntry, type ParseOptions } from '../../index.js';
import { ignore } from '../../input/stream/reader.js';
import { checkNumber } from '../../support/arguments.js';
import { toDiagnosticEntry } from '../../input/files/file-parser.js';
import { toPath } from '../files.js';
import type { FollowedFile } from './followed-file.js';
import { PositionParser } from './position-parser.js';
import { FILE_START, readPosition, type FollowPosition, type LineStart, type Position } from './position.js';
import { findRefusal } from './refusal.js';
import { openCurrent, openSuccessor, reopen, type Continuation } from './rotation.js';

/** The options of {@link followLog}. */
export interface FollowOptions extends ParseOptions {
  /** Where to begin: at the file's start, behind its last whole line, or at a batch's position. Default: `'start'`. */
  readonly from?: 'start' | 'end' | FollowPosition | undefined;
  /**
   * A record that a line might still continue is returned once the file has been silent for this long. Default: 500.
   */
  readonly flushAfterMs?: number | undefined;
  /** Ends the loop with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** What {@link followLog} yields. */
export interface FollowBatch {
  /** Never empty. */
  entries: KlogEntry[];
  /** Stands behind every entry so far. */
  position: FollowPosition;
}

/** Polling, unlike watching, works on every file system, and across renames and links. */
const POLL_MS = { least: 5, most: 100 };

const LINES_MISSED: Diagnostic = {
  code: 'lines-missed',
  message:
    'The file was truncated, removed or damaged before it had been read, so lines may be missing here. ' +
    'Rotate by renaming, and keep more rotated files.',
};

/**
 * Follows a file as it grows and is rotated, and waits for one that is not there yet. Store a batch's `position` once
 * its entries are safe, and pass it as `from` to go on after them. A gzipped file, an export or a log that has lost its
 * newlines gives one text entry, whose diagnostic says so, and the loop ends.
 *
 * @example
 * ```ts
 * for await (const { entries, position } of followLog('/var/log/kubelet.log', { from: 'end' })) {
 *   console.log(entries.length, JSON.stringify(position));
 * }
 * ```
 *
 * @throws RangeError for a position that a later release wrote.
 */
export function followLog(path: string | URL, options: FollowOptions = {}): AsyncIterableIterator<FollowBatch> {
  // A mistake in the options throws now, and not when the file appears.
  createParser(options);
  const { from = 'start', flushAfterMs = 500 } = options;
  checkNumber('flushAfterMs', flushAfterMs, 'a number of milliseconds from 0', (ms) => ms >= 0);
  const follower = new Follower(toPath(path), options, flushAfterMs);
  const batches = follower.follow(from === 'start' || from === 'end' ? from : readPosition(from));
  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    next: () => batches.next(),
    // A generator would wait for a pending `next`, which on a silent file never ends.
    return() {
      follower.isLeft = true;
      return batches.return(undefined);
    },
  };
}

class Follower {
  isLeft = false;
  /** What is being read, and the file that has taken over from it. Both are closed at the end. */
  private file: FollowedFile | null = null;
  private next: Continuation | null = null;
  private lastReadMs = 0;

  constructor(
    private readonly path: string,
    private readonly options: FollowOptions,
    private readonly flushAfterMs: number,
  ) {}

  async *follow(from: 'start' | 'end' | Position): AsyncGenerator<FollowBatch, undefined> {
    try {
      const begun = typeof from === 'string' ? await this.begin(from) : await this.resume(from);
      if (begun === null) return;
      const { file, start, notice } = begun;
      const after = (typeof from === 'string' ? null : from.after) ?? this.options.after ?? null;
      const parser = new PositionParser(this.options, after, file, start);
      if (notice !== null) yield { entries: [noticeAt(notice, start)], position: parser.position() };
      if (notice !== null && notice.code !== 'lines-missed') return;

      while (this.file !== null && this.goesOn()) {
        const entries = await this.step(this.file, parser);
        if (entries.length > 0 && this.goesOn()) yield { entries, position: parser.position() };
      }
    } finally {
      await Promise.all([this.file?.close(), this.next?.file.close()]);
    }
  }

  private async begin(from: 'start' | 'end'): Promise<Beginning | null> {
    this.options.signal?.throwIfAborted();
    const existing = await openCurrent(this.path);
    const file = (this.file = existing ?? (await this.waitFor(() => openCurrent(this.path))));
    if (file === null) return null;
    const notice = await findRefusal(file);
    // All of a file that had to be waited for is new.
    if (from === 'end' && existing !== null && notice === null) file.byte = await file.findLastLineStart();
    return { file, start: { ...FILE_START, byte: file.byte }, notice };
  }

  private async resume(position: Position): Promise<Beginning | null> {
    const found = await this.waitFor(() => reopen(this.path, position.file, position.byte));
    if (found === null) return null;
    const { file, isSameContent, mayHaveGap } = found;
    this.file = file;
    return { file, start: isSameContent ? position : FILE_START, notice: mayHaveGap ? LINES_MISSED : null };
  }

  /** Reads once, or moves to another file, or waits a moment. */
  private async step(file: FollowedFile, parser: PositionParser): Promise<KlogEntry[]> {
    const bytes = await file.read();
    if (bytes !== null && bytes.length > 0) {
      this.lastReadMs = performance.now();
      return parser.push(bytes);
    }
    // The old file has had one more read since its successor was found, so its last lines are in.
    if (this.next !== null) return this.moveOn(file, this.next, parser);

    if (bytes === null) {
      const found = await reopen(this.path, file.identity(), file.byte);
      // Truncation is a way to rotate, and worth an entry only if it is known to have taken lines that were unread.
      this.next = found && { ...found, mayHaveGap: !found.isSameContent && file.stats.size > file.byte };
    } else {
      this.next = await openSuccessor(this.path, file);
    }
    if (this.next !== null) return [];
    const entries = performance.now() - this.lastReadMs >= this.flushAfterMs ? parser.flush() : [];
    if (entries.length === 0) await this.pause();
    return entries;
  }

  private async moveOn(old: FollowedFile, next: Continuation, parser: PositionParser): Promise<KlogEntry[]> {
    const { file, isSameContent, mayHaveGap } = next;
    this.file = file;
    this.next = null;
    await old.close();
    if (isSameContent) {
      parser.moveToCopy(file);
      return [];
    }
    const entries = parser.moveTo(file, mayHaveGap);
    return mayHaveGap ? [...entries, noticeAt(LINES_MISSED, FILE_START)] : entries;
  }

  /** `null` if the loop is left first. */
  private async waitFor<Found>(find: () => Promise<Found | null>): Promise<Found | null> {
    while (this.goesOn()) {
      const found = await find();
      if (found !== null) return found;
      await this.pause();
    }
    return null;
  }

  private goesOn(): boolean {
    if (!this.isLeft) this.options.signal?.throwIfAborted();
    return !this.isLeft;
  }

  private pause(): Promise<void> {
    const pollMs = Math.min(POLL_MS.most, Math.max(POLL_MS.least, this.flushAfterMs));
    return sleep(pollMs, undefined, { signal: this.options.signal }).catch(ignore);
  }
}

interface Beginning {
  readonly file: FollowedFile;
  readonly start: LineStart;
  readonly notice: Diagnostic | null;
}

function noticeAt(diagnostic: Diagnostic, { lineNumber, offset }: LineStart): KlogEntry {
  return { ...toDiagnosticEntry(diagnostic), lineNumber, offset };
}
