import type { KlogRecord } from '../../model/entry.js';
import type { Timestamp } from '../../model/timestamp.js';
import type { ParseOptions, Settings } from '../../parse/options.js';
import { inspectHead, type InputHead } from '../head.js';
import { layoutOf, leastIndented, type PrefixLayout } from './prefix-layout.js';
import { checkRandomAccess, readRange, Scanner, type RandomAccess } from './scanner.js';

/**
 * A log that can be read in ranges, with what its first records show about it. Those records are the only ones that are
 * certain to be parsed correctly, since nothing comes before them.
 */
export interface SeekableLog {
  readonly log: RandomAccess;
  readonly options: ParseOptions;
  readonly settings: Settings;
  /**
   * The options that decide where entries start. Those about time are left out, so any year that is found comes from
   * the log.
   */
  readonly framing: ParseOptions;
  /** How far before a boundary the parser starts, so that it knows which record is open. */
  readonly lookBackBytes: number;
  readonly first: KlogRecord;
  /** The times of the first records, as the `year` and `after` options and the log itself date them. */
  readonly firstTimes: readonly Timestamp[];
  readonly layout: PrefixLayout | null;
  readonly isCollapsed: boolean;
}

export const LOOK_BACK_BYTES = 16_384;

/**
 * Reads the start of a log, at least up to its first record. Returns `null` if it has no record, and throws if it is
 * not UTF-8 text in lines.
 */
export async function openSeekable(
  log: RandomAccess,
  options: ParseOptions,
  settings: Settings,
  lookBackBytes: number,
): Promise<SeekableLog | null> {
  checkRandomAccess(log);
  const { multiline, isForeign, collapsed, maxEntryLength, year, after } = options;
  const framing = { multiline, isForeign, collapsed, maxEntryLength };
  const obstacle = findObstacle(await inspectStart(log));
  if (obstacle !== null) {
    const advice = 'Read all of it with readLog, or unpack it and pass it to parseKlogExport.';
    throw new RangeError(`The log cannot be split into ranges. ${obstacle} ${advice}`);
  }

  const firstReadBytes = 4 * lookBackBytes;
  const parseOptions = { ...framing, year, after };
  const scanner = new Scanner(log, { start: 0, firstReadBytes, skipsLine: false, parseOptions });
  const records: KlogRecord[] = [];
  for (let seen = await scanner.take(Infinity); seen !== null; seen = await scanner.take(firstReadBytes)) {
    records.push(seen.entry);
  }
  const [first] = records;
  if (first === undefined) return null;
  const firstTimes = records.map(({ timestamp }) => timestamp);
  const layout = records.map(layoutOf).reduce(leastIndented);
  const isCollapsed = collapsed === true || records.some(({ raw }) => raw.endsWith(' '));
  return { log, options, settings, framing, lookBackBytes, first, firstTimes, layout, isCollapsed };
}

const HEAD_BYTES = { first: 65_536, most: 4_194_304 };

/** Reads as much of the start of a log as it takes to tell what it is; `null` if the log is too short to tell. */
export async function inspectStart(log: RandomAccess): Promise<InputHead | null> {
  for (let length = HEAD_BYTES.first; ; length *= 8) {
    const bytes = await readRange(log, 0, Math.min(length, log.size));
    const head = inspectHead(bytes, bytes.length === HEAD_BYTES.most);
    if (head !== null || length >= log.size) return head;
  }
}

/** Says in a sentence why a parser cannot start in the middle of this log. Returns `null` if it can. */
export function findObstacle(head: InputHead | null): string | null {
  if (head === null) return null;
  if (head.encoding === 'compressed') return 'It is compressed, as by gzip.';
  if (head.encoding === 'utf-16') return 'It is in UTF-16.';
  if (head.form === 'document') return 'It is a JSON document.';
  if (head.form === 'csv') return 'It is CSV.';
  // A log whose times are only a little out of order can still be read in parts. So it is refused only if the parser
  // has also reported that it runs backwards.
  const isReported = head.entries.some(({ diagnostics }) => diagnostics.some(({ code }) => code === 'export-file'));
  return head.order === 'newest-first' && isReported ? 'It runs newest first.' : null;
}
