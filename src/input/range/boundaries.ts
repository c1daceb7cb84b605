import { isRecord, type KlogRecord } from '../../model/entry.js';
import type { DatedTimestamp, Timestamp } from '../../model/timestamp.js';
import { LF } from '../../syntax/characters.js';
import { offsetMsOf } from '../../time/timestamps.js';
import { parseKlog } from '../text.js';
import { isSameLayout, layoutOf, mayBeQuoted } from './prefix-layout.js';
import { readRange, Scanner, type ScannedRecord } from './scanner.js';
import type { SeekableLog } from './seekable.js';

/** A byte at which a range can start, and the time of the range's first record. */
export interface Boundary {
  readonly start: number;
  readonly timestamp: Timestamp;
  /**
   * The time of this record or one near it, if its year is sure to be the one that parsing the whole log would give.
   */
  readonly evidence: DatedTimestamp | null;
}

/**
 * Finds a time whose year can be trusted. If the `year` option is set, it overrules the log, so only a time that it
 * dated counts.
 */
function findEvidence(times: readonly Timestamp[], { settings }: SeekableLog): DatedTimestamp | null {
  const datedTimes = times.filter((time) => time.year !== null);
  return datedTimes.find(({ yearFrom }) => settings.year === null || yearFrom === 'option') ?? null;
}

/**
 * How far to search for a boundary. It is twice the default `maxEntryLength`, so that the longest record can be passed.
 */
const MAX_SEARCH_BYTES = 33_554_432;
/**
 * After this many doubtful records in a row, the next is accepted as a boundary, even if that separates a record's
 * lines.
 */
const MAX_DOUBTFUL_RECORDS = 1000;

/** The start of the log, and the first boundary in each later stretch of `stretchBytes` that has one. */
export async function findBoundaries(seekable: SeekableLog, stretchBytes: number): Promise<Boundary[]> {
  const finder = new BoundaryFinder(seekable);
  const { first, firstTimes } = seekable;
  const boundaries = [{ start: 0, timestamp: first.timestamp, evidence: findEvidence(firstTimes, seekable) }];
  for (let from = stretchBytes; from < seekable.log.size; from += stretchBytes) {
    const boundary = await finder.find(from, from + stretchBytes);
    if (boundary !== null) boundaries.push(boundary);
  }
  return boundaries;
}

/**
 * Finds boundaries, from the start of the log towards its end. It skips any place that is in doubt. That only makes a
 * range longer, while a wrong boundary would make the log be misread.
 */
export class BoundaryFinder {
  private scanner: Scanner | null = null;
  /** The last two records that were seen since the latest boundary. */
  private recent: KlogRecord[] = [];
  private doubtfulCount = 0;
  /**
   * Whether the scanner began in the middle of a collapsed line, so that its parser was told that all lines are
   * collapsed.
   */
  private assumesCollapsed = false;

  constructor(private readonly seekable: SeekableLog) {}

  /** Finds the first boundary between the bytes `from` and `before`. Returns `null` if there is none within reach. */
  async find(from: number, before: number): Promise<Boundary | null> {
    const scanner = await this.scannerBefore(from);
    // The scanner gives a record only once it has ended, so it must be allowed to read past `before`.
    const limit = Math.min(from + MAX_SEARCH_BYTES, 2 * before - from + this.seekable.lookBackBytes);
    for (let seen = await scanner.peek(limit); seen !== null; seen = await scanner.peek(limit)) {
      const { entry: record, byte: start } = seen;
      if (start !== null && start >= before) break;
      await scanner.take(limit);
      const alone = start !== null && start >= from ? await this.readAsFirst(seen, scanner) : null;
      if (start !== null && alone !== null && this.accepts(seen, alone)) {
        this.recent = [record];
        this.doubtfulCount = 0;
        return { start, timestamp: record.timestamp, evidence: findEvidence([record.timestamp], this.seekable) };
      }
      this.recent = [...this.recent.slice(-1), record];
    }
    return null;
  }

  /**
   * Returns a scanner that starts far enough before the byte. The previous one is used again if it has come that far.
   */
  private async scannerBefore(byte: number): Promise<Scanner> {
    const { log, isCollapsed, options, framing, lookBackBytes } = this.seekable;
    const start = Math.max(0, byte - lookBackBytes);
    const isStale = this.recent.some((record) => this.mayBeMisjudged(record));
    if (this.scanner !== null && start <= this.scanner.nextByte && !isStale) return this.scanner;
    this.assumesCollapsed = start > 0 && isCollapsed && !(await readRange(log, start, byte)).includes(LF);
    this.recent = [];
    this.scanner = new Scanner(log, {
      start,
      firstReadBytes: 2 * lookBackBytes,
      skipsLine: start > 0 && !this.assumesCollapsed,
      parseOptions: {
        ...framing,
        collapsed: this.assumesCollapsed || framing.collapsed,
        // These options date the log's first record, and no other.
        ...(start === 0 && { year: options.year, after: options.after }),
      },
    });
    return this.scanner;
  }

  /**
   * Parses the record as it would be parsed at the start of a range. Returns `null` if a boundary there might change
   * any record.
   */
  private async readAsFirst(seen: ScannedRecord, scanner: Scanner): Promise<KlogRecord | null> {
    const { seekable, recent } = this;
    const { entry: record } = seen;
    if (mayBeFalseStart(seen, seekable)) return null;
    if (seen.startsLine) return readAlone([record], seekable);

    if (!seekable.isCollapsed || this.mayBeMisjudged(record) || recent.length < 2) return null;
    // It can take two records to show that a line is collapsed, so each side of the boundary must show it.
    if (readAlone(recent, seekable) === null || readAlone([...recent, record], seekable) === null) return null;
    const next = await scanner.peek(Infinity);
    return readAlone(next === null ? [record] : [record, next.entry], seekable);
  }

  private mayBeMisjudged({ lineNumber }: KlogRecord): boolean {
    return this.assumesCollapsed && lineNumber > 1;
  }

  private accepts(seen: ScannedRecord, alone: KlogRecord): boolean {
    return !isDoubtful(seen, alone, this.seekable) || ++this.doubtfulCount > MAX_DOUBTFUL_RECORDS;
  }
}

/** Whether a parser that had read the log from its start might see no record here. */
function mayBeFalseStart({ entry: record, isFirstOfStream }: ScannedRecord, { layout: usual }: SeekableLog): boolean {
  const layout = layoutOf(record);
  const mayBeInBlock = layout !== null && !isSameLayout(layout, usual) && mayBeQuoted(layout, usual);
  return mayBeInBlock || isFirstOfStream || mayBeRow(record);
}

/**
 * Whether the record may really be a collector's row. A row such as `{"ts":…,"msg":…}` looks like a JSON record with no
 * level and no caller, and only the lines before it tell the two apart.
 */
function mayBeRow({ format, verbosity, source }: KlogRecord): boolean {
  return format === 'json' && verbosity === null && source.file === '???';
}

/**
 * Parses the records' text without the rest of the log, and returns the first record. Returns `null` if any of them
 * comes out differently.
 */
function readAlone(records: readonly KlogRecord[], { framing }: SeekableLog): KlogRecord | null {
  const alone = parseKlog(records.map(({ raw }) => raw).join(''), framing).filter(isRecord);
  const isSame = records.every(
    ({ raw, message }, index) => alone[index]?.raw === raw && alone[index].message === message,
  );
  return isSame ? (alone[0] ?? null) : null;
}

/** Whether a later record would be a safer boundary than this one, although this one is certainly a record. */
function isDoubtful(
  { entry: record, interrupts }: ScannedRecord,
  alone: KlogRecord,
  { layout: usual, options }: SeekableLog,
): boolean {
  const layout = layoutOf(record);
  // An unusual prefix may be the start of a line in another record's message.
  if (interrupts || (layout !== null && !isSameLayout(layout, usual))) return true;
  // A line that was collected late would give its range the wrong zone.
  const learnsZone =
    options.timeZone === undefined && [record, alone].some(({ timestamp }) => timestamp.zoneFrom === 'envelope');
  return learnsZone && offsetMsOf(alone.timestamp) !== offsetMsOf(record.timestamp);
}
