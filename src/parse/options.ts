import type { RecordHeader } from '../model/entry.js';
import { checkFunction, checkNumber, describe, epochMsOfDate } from '../support/arguments.js';
import { isInRange, YEAR_10000_EPOCH_MS, type DatedTimestamp, type Timestamp } from '../model/timestamp.js';
import type { TimeSettings } from '../time/dater.js';
import { parseZone } from '../time/zone.js';

/**
 * The options that every way of parsing takes. None is required. They overrule what the parser would read from the log
 * or guess.
 *
 * @category Parsing
 */
export interface ParseOptions {
  /** The year of the log's first record. Later records move on to the next year at New Year. */
  readonly year?: number | undefined;
  /**
   * A time shortly after the log was written, such as the file's mtime, as a Date or epoch milliseconds. It is used
   * only if nothing else gives a year. The first record then gets the latest year that puts it no more than a day after
   * this time.
   */
  readonly referenceDate?: Date | number | undefined;
  /**
   * For a log that is read in parts, such as rotated files or the pages of a query: the timestamp of the last record
   * before this input. The first record is then dated as if it directly followed that one. If this timestamp has a
   * year, `year` and `referenceDate` are ignored.
   */
  readonly after?: Timestamp | null | undefined;
  /**
   * The zone of the log's clocks: `'UTC'`, an offset such as `'+02:00'`, or an IANA name such as `'Europe/Berlin'`. By
   * default it is the zone that the log shows, or else UTC.
   */
  readonly timeZone?: string | undefined;
  /**
   * What to do with a line that has no header. With `'auto'`, the default, it continues the printf record before it
   * unless it looks like another program's output. With `'strict'`, only the lines of a Trace or of a `key=<` block
   * continue a record.
   */
  readonly multiline?: 'auto' | 'strict' | undefined;
  /**
   * Your own test for another program's output. It gets a line without its envelope. If it returns true, the line does
   * not continue a printf message.
   */
  readonly isForeign?: ((line: string) => boolean) | undefined;
  /**
   * Whether the log has lost its newlines, so that a header in the middle of a line starts a record. With `'auto'`, the
   * default, the parser finds that out.
   */
  readonly collapsed?: 'auto' | boolean | undefined;
  /**
   * The greatest length of an entry, in UTF-16 code units. The rest of a longer one follows as text entries. The
   * default is 16,777,216.
   */
  readonly maxEntryLength?: number | undefined;
  /**
   * Keeps only the records whose header passes this test, which is faster than filtering afterwards. Text entries are
   * dropped unless they have a diagnostic. What is dropped still counts for the year, the zone and the positions of
   * other entries.
   *
   * To test the time, also pass `year` and `timeZone`. Without them, the test sees no year or zone until the log has
   * shown one.
   */
  readonly where?: ((header: RecordHeader) => boolean) | undefined;
}

/** The start of a line, and what a parser must know to begin there instead of at the start of the log. */
export interface ResumePoint {
  /** How many bytes of the log come before the line. */
  readonly byte: number;
  /** The `offset` and `lineNumber` of an entry that starts on the line. */
  readonly offset: number;
  readonly lineNumber: number;
  /** The time of the last dated record before the line. It takes the place of the `after` option. */
  readonly after: Timestamp | null;
}

export function startOfLog(after: Timestamp | null = null): ResumePoint {
  return { byte: 0, offset: 0, lineNumber: 1, after };
}

/** The options, checked and with their defaults. */
export interface Settings extends TimeSettings {
  /** Where the input starts in its log. Only at byte 0 do its first lines show what form the log has. */
  readonly start: ResumePoint;
  readonly isStrict: boolean;
  readonly isForeign: ((line: string) => boolean) | null;
  readonly collapsed: 'auto' | boolean;
  readonly maxEntryLength: number;
  readonly where: ((header: RecordHeader) => boolean) | null;
  /** Whether drafts keep each of their lines, as tokens need, or only their text. */
  readonly keepsLines: boolean;
  /** Whether the call is `parseKlogExport`. Diagnostics then do not advise calling it. */
  readonly isExport: boolean;
}

const DEFAULT_MAX_ENTRY_LENGTH = 2 ** 24;
/** Half of the longest string that V8 can hold, which leaves room for a chunk beside the entry. */
const HIGHEST_MAX_ENTRY_LENGTH = 2 ** 28;

export function toSettings(options: ParseOptions | undefined = {}, resumePoint?: ResumePoint): Settings {
  checkIsObject(options);
  const {
    year,
    referenceDate,
    timeZone,
    multiline = 'auto',
    isForeign,
    collapsed = 'auto',
    maxEntryLength = DEFAULT_MAX_ENTRY_LENGTH,
    where,
  } = options;
  const referenceEpochMs = epochMsOfDate(referenceDate) ?? (referenceDate as number | undefined);
  if (year !== undefined) {
    checkNumber('year', year, 'a four-digit number such as 2026', (value) => isIntegerIn(value, 1000, 9999));
  }
  if (referenceEpochMs !== undefined) {
    const isValid = (epochMs: number): boolean => epochMs >= 0 && epochMs < YEAR_10000_EPOCH_MS;
    checkNumber('referenceDate', referenceEpochMs, 'a valid Date or epoch milliseconds, from 1970 to 9999', isValid);
  }
  if (where !== undefined) checkFunction('where', where);
  if (isForeign !== undefined) checkFunction('isForeign', isForeign);
  checkChoice('multiline', multiline, ['auto', 'strict']);
  checkChoice('collapsed', collapsed, ['auto', true, false]);
  checkNumber('maxEntryLength', maxEntryLength, `a whole number from 1 to ${HIGHEST_MAX_ENTRY_LENGTH}`, (value) =>
    isIntegerIn(value, 1, HIGHEST_MAX_ENTRY_LENGTH),
  );
  const start = resumePoint ?? startOfLog(options.after);
  const after = readAfter(start.after);
  return {
    start,
    // If the `year` option dated the part before this one, it goes on overruling the years that the log shows.
    year: after === null || after.yearFrom === 'option' ? (year ?? null) : null,
    after,
    referenceEpochMs: referenceEpochMs ?? null,
    zone: timeZone === undefined ? null : parseZone(timeZone),
    isStrict: multiline === 'strict',
    isForeign: isForeign ?? null,
    collapsed,
    maxEntryLength,
    where: where ?? null,
    keepsLines: false,
    isExport: false,
  };
}

function readAfter(after: Timestamp | null): DatedTimestamp | null {
  if (after === null || after.year === null) return null;
  if (isInRange(after) && Number.isInteger(after.year) && Number.isFinite(after.epochMicros)) return after;
  throw new TypeError(`after must be a record's timestamp, but got ${describe(after)}. For a Date, use referenceDate.`);
}

function checkIsObject(options: unknown): void {
  if (typeof options === 'object' && options !== null) return;
  throw new TypeError(`options must be an object such as { year: 2026 }, or left out, but got ${describe(options)}.`);
}

function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  if (choices.includes(value)) return;
  throw new RangeError(`${name} must be one of ${choices.map(describe).join(', ')}, but got ${describe(value)}.`);
}

function isIntegerIn(value: number, least: number, most: number): boolean {
  return Number.isInteger(value) && value >= least && value <= most;
}
