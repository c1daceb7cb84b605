import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { nullIfMissing, type FollowedFile } from './followed-file.js';

/** The time between two polls grows with the silence. Polling, unlike watching, works on every file system. */
const POLL_MS = { least: 20, most: 400 };

/** Waits for a log's files to change. While they are quiet, each poll is one `stat` and no read. */
export class Poller {
  /** Whether the caller has left the loop. */
  isLeft = false;
  /** When the follower last had nothing to read, in epoch milliseconds. */
  watchedMs = 0;
  private changedMs = performance.now();
  private outline = '';
  private unchangedCount = 0;

  constructor(
    private readonly path: string,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Whether the caller still wants entries. It throws the signal's reason once that is aborted. */
  goesOn(): boolean {
    if (!this.isLeft) this.signal?.throwIfAborted();
    return !this.isLeft;
  }

  /** Returns when there may be more to read, at `deadlineMs` of `performance.now()`, or when the loop is left. */
  async wait(file: FollowedFile | null, deadlineMs = Infinity): Promise<void> {
    do {
      this.watchedMs = Date.now();
      const quietMs = performance.now() - this.changedMs;
      const pollMs = Math.min(POLL_MS.most, Math.max(POLL_MS.least, 4 * quietMs));
      // Followers that poll at the same moments wake the process once between them.
      await sleep(Math.min(pollMs - (Date.now() % pollMs), Math.max(0, deadlineMs - performance.now())));
      await this.poll(file);
      // Two changes within one tick of the file system's clock may look like one. So after a change, the files are read
      // once more even if they seem unchanged.
    } while (this.goesOn() && this.unchangedCount > 1 && performance.now() < deadlineMs);
  }

  private async poll(file: FollowedFile | null): Promise<void> {
    const atPath = await stat(this.path).catch(nullIfMissing);
    const isRotated = file !== null && Number(file.stats.ino) !== atPath?.ino;
    const outline = outlineOf(atPath) + (isRotated ? outlineOf(await file.handle.stat()) : '');
    this.unchangedCount = outline === this.outline ? this.unchangedCount + 1 : 0;
    if (this.unchangedCount === 0) this.changedMs = performance.now();
    this.outline = outline;
  }
}

function outlineOf(stats: Stats | null): string {
  return stats === null ? 'missing;' : `${stats.ino} ${stats.size} ${stats.ctimeMs};`;
}
