import type { Diagnostic, KlogEntry, ParseOptions } from '../../index.js';
import { findObstacle, inspectStart } from '../../input/range/seekable.js';
import { iterateGenerated } from '../../input/stream/batch-iterator.js';
import { startOfLog, toSettings } from '../../parse/options.js';
import { checkNumber } from '../../support/arguments.js';
import { toDiagnosticEntry } from '../../input/files/file-parser.js';
import { toPath } from '../files.js';
import type { FollowedFile } from './followed-file.js';
import { Poller } from './poller.js';
import { PositionParser } from './position-parser.js';
import { readPosition, type FollowPosition, type StoredPosition } from './position.js';
import { openFirst, openNext, type NextFile } from './rotation.js';

/** The options of {@link followLog}. */
export interface FollowOptions extends ParseOptions {
  /**
   * Where to begin: at the `'start'` of the file, which is the default, at its `'end'`, which is after its last whole
   * line, or at the `position` of an earlier batch.
   */
  readonly from?: 'start' | 'end' | FollowPosition | undefined;
  /**
   * How many milliseconds the file must be quiet before a record is yielded that another line might still continue. The
   * default is 500.
   */
  readonly flushAfterMs?: number | undefined;
  /** When this signal is aborted, following stops and the loop throws the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** The entries that {@link followLog} has just read, and the place where it would go on. */
export interface FollowBatch {
  /** The new entries. The list is empty only if the `where` option has dropped all of them. */
  entries: KlogEntry[];
  /** The place after these entries. Store it, and pass it as `from` to go on there after a restart. */
  position: FollowPosition;
}

const LINES_MISSED: Diagnostic = {
  code: 'lines-missed',
  message:
    'Lines may be missing here: a file was truncated, removed or damaged, or nothing shows that the next one directly ' +
    'follows it. Rotate by renaming to a numbered or dated name, and keep more rotated files.',
};

/**
 * Follows a file as it grows and is rotated, like `tail -F`, and waits for a file that is not there yet. Store a
 * batch's `position` once you have dealt with its entries, and pass it as `from` to go on after them.
 *
 * A gzipped file, an export and a log that has lost its newlines cannot be followed. They give one text entry whose
 * diagnostic says so, and the loop ends.
 *
 * @example
 * ```ts
 * for await (const { entries, position } of followLog('kubelet.log')) {
 *   console.log(entries.length, JSON.stringify(position));
 *   if (entries.some((entry) => isAtLeast(entry, 'error'))) break;
 * }
 * ```
 *
 * @throws RangeError for a position that a later release wrote.
 */
export function followLog(path: string | URL, options: FollowOptions = {}): AsyncIterableIterator<FollowBatch> {
  // A mistake in the options throws now, and not when the file appears.
  toSettings(options);
  const { from = 'start', flushAfterMs = 500 } = options;
  checkNumber('flushAfterMs', flushAfterMs, 'a number of milliseconds from 0', (ms) => ms >= 0);
  const start = from === 'start' || from === 'end' ? from : readPosition(from);
  const poller = new Poller(toPath(path), options.signal);
  const batches = follow(toPath(path), start, flushAfterMs, options, poller);
  return iterateGenerated(batches, () => (poller.isLeft = true));
}

async function* follow(
  path: string,
  from: 'start' | 'end' | StoredPosition,
  flushAfterMs: number,
  options: ParseOptions,
  poller: Poller,
): AsyncGenerator<[FollowBatch], void> {
  let file: FollowedFile | undefined;
  let next: NextFile | null = null;
  try {
    // If the file was not there at first, all of it is new, so `'end'` skips nothing.
    let skipsToEnd = from === 'end';
    for (; poller.goesOn(); skipsToEnd = false) {
      next = await (typeof from === 'string' ? openFirst(path) : openNext(path, from));
      if (next !== null) break;
      await poller.wait(null);
    }
    if (next === null) return;
    file = next.file;

    const refusal = typeof from === 'string' ? await findRefusal(file) : null;
    if (skipsToEnd && refusal === null) await file.seekLastLine();
    const stored = typeof from === 'string' ? null : from;
    const point = stored !== null && next.relation === 'same' ? stored : { ...startOfLog(), byte: file.byte };
    const parser = new PositionParser(options, file, { ...point, after: stored?.after ?? options.after ?? null });
    const { where } = options;
    const isWanted = (entry: KlogEntry): boolean =>
      where === undefined || (entry.kind === 'record' ? where(entry) : entry.diagnostics.length > 0);

    const notice = refusal ?? (next.relation === 'gap' ? LINES_MISSED : null);
    if (notice !== null) yield [{ entries: [toDiagnosticEntry(notice)], position: parser.position() }];
    next = null;
    for (let flushAtMs = Infinity; refusal === null && poller.goesOn();) {
      let entries: KlogEntry[] = [];
      const bytes = next?.relation === 'same' ? null : await file.read();
      if (bytes !== null) {
        entries = parser.push(bytes);
        flushAtMs = parser.holdsText ? performance.now() + flushAfterMs : Infinity;
      } else if (next !== null) {
        // The old file has been read once more since the next one was found, so none of its lines is left.
        const hasGap = next.relation === 'gap' || file.isTruncated || file.isDamaged;
        await file.close();
        file = next.file;
        if (next.relation === 'same') parser.moveToCopy(file);
        else entries = [...parser.moveTo(file, hasGap), ...(hasGap ? [toDiagnosticEntry(LINES_MISSED)] : [])];
        next = null;
      } else {
        const progress = { file: file.identity(), byte: file.byte, isFinished: !file.isTruncated };
        next = await openNext(path, { ...progress, watchedMs: poller.watchedMs });
        if (next !== null) continue;
        if (performance.now() >= flushAtMs) [entries, flushAtMs] = [parser.flush(), Infinity];
        if (entries.length === 0) await poller.wait(file, flushAtMs);
      }
      if (entries.length > 0 && poller.goesOn()) {
        yield [{ entries: entries.filter(isWanted), position: parser.position() }];
      }
    }
  } finally {
    await Promise.all([file?.close(), next?.file.close()]);
  }
}

/**
 * Returns the diagnostic that says why the file cannot be followed, or `null` if it may be a log that grows line by
 * line.
 */
async function findRefusal(file: FollowedFile): Promise<Diagnostic | null> {
  const size = Number(file.stats.size);
  // The file may be truncated while it is read. A short read is padded so that it does not throw here, and the next
  // read notices the truncation.
  const read = async (start: number, end: number) => Buffer.concat([await file.slice(start, end)], end - start);
  const head = await inspectStart({ size, read });
  const isCollapsed = head?.form === 'collapsed-log';
  const obstacle = findObstacle(head) ?? (isCollapsed ? 'It has lost its newlines.' : null);
  if (head === null || obstacle === null) return null;
  const codes = {
    compressed: 'compressed-input',
    'utf-16': 'wrong-encoding',
    'utf-8': isCollapsed ? 'wrong-line-ends' : 'export-file',
  } as const;
  const advice = 'followLog reads UTF-8 lines as they are added. Read this file with readLog.';
  return { code: codes[head.encoding], message: `The file cannot be followed. ${obstacle} ${advice}` };
}
