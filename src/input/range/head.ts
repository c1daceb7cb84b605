import type { KlogEntry, KlogRecord } from '../../model/entry.js';
import type { DatedTimestamp } from '../../model/timestamp.js';
import type { ParseOptions } from '../../parse/options.js';
import { checkRandomAccess, readBytes, Scanner, type RandomAccess } from './scanner.js';

/** A log that has been found fit for random access. */
export interface SeekableLog {
  readonly log: RandomAccess;
  readonly head: Head;
  readonly options: ParseOptions;
  /** The options that decide where entries start. With none for the time, any date is the log's own. */
  readonly framing: ParseOptions;
  /** How far before a boundary the parser starts, so that it knows which record is open. */
  readonly lookBackBytes: number;
}

export const LOOK_BACK_BYTES = 2 ** 14;

/** `null` if the log has no record. Throws if it is not UTF-8 text in lines. */
export async function openSeekable(
  log: RandomAccess,
  options: ParseOptions,
  lookBackBytes: number,
): Promise<SeekableLog | null> {
  checkRandomAccess(log);
  const { multiline, isForeign, collapsed, maxEntryLength } = options;
  const framing = { multiline, isForeign, collapsed, maxEntryLength };
  const head = await readHead(log, framing, 4 * lookBackBytes);
  return head && { log, head, options, framing, lookBackBytes };
}

/** What the start of a log shows. Only there is the parser sure to be right. */
export interface Head {
  readonly first: KlogRecord;
  /** The first time whose year the log shows. */
  readonly evidence: DatedTimestamp | null;
  readonly layout: Layout | null;
  readonly isCollapsed: boolean;
}

const UTF_16_MARKS = ['255,254', '254,255'];
/** These say that the bytes are not a log's lines, oldest first. */
const UNSEEKABLE_CODES = ['compressed-input', 'wrong-encoding', 'export-file'];

/** Reads up to the first record at least; `null` if the log has none. Throws if the log cannot be split. */
export async function readHead(log: RandomAccess, framing: ParseOptions, headBytes: number): Promise<Head | null> {
  if (log.size >= 2 && UTF_16_MARKS.includes((await readBytes(log, 0, 2)).join())) {
    throw unseekable('It is in UTF-16. Convert it to UTF-8, or read all of it with parseKlogStream.');
  }
  const scanner = new Scanner(log, {
    start: 0,
    firstReadBytes: headBytes,
    skipsLine: false,
    parseOptions: framing,
    onEntry,
  });
  const records: KlogRecord[] = [];
  for (let seen = await scanner.take(Infinity); seen !== null; seen = await scanner.take(headBytes)) {
    records.push(seen.record);
  }
  const [first] = records;
  if (first === undefined) return null;
  return {
    first,
    evidence: records.map(({ timestamp }) => timestamp).find((time) => time.year !== null) ?? null,
    layout: records.map(layoutOf).reduce(leastIndented),
    isCollapsed: framing.collapsed === true || records.some(({ raw }) => raw.endsWith(' ')),
  };
}

function onEntry({ diagnostics }: KlogEntry): void {
  const fault = diagnostics.find(({ code }) => UNSEEKABLE_CODES.includes(code));
  if (fault !== undefined) throw unseekable(fault.message);
}

function unseekable(reason: string): RangeError {
  return new RangeError(`The log cannot be split into ranges. ${reason}`);
}

/**
 * How a record with a prefix is set on its line. A parser that starts inside a block takes each header that the block
 * quotes for a record with a prefix. What gives those away is that they are indented further than the log's own.
 */
export interface Layout {
  readonly formats: string;
  /** The prefix with each phrase reduced to `w`, which leaves what may be indentation. */
  readonly outline: string;
}

/** Words with single spaces between them. compose pads a service's name up to its bar. */
const PHRASE = /(?:^\S+ +\||\S)(?: ?\S)*/g;

/** `null` for a record with no prefix, which no other can quote. */
export function layoutOf({ envelope }: KlogRecord): Layout | null {
  if (envelope?.prefix == null) return null;
  const formats = envelope.formats.filter((format) => format !== 'color').join();
  return { formats, outline: envelope.prefix.replace(PHRASE, 'w') };
}

function leastIndented(a: Layout | null, b: Layout | null): Layout | null {
  return a === null || b === null ? null : b.outline.length < a.outline.length ? b : a;
}

export function isSameLayout(a: Layout, b: Layout | null): boolean {
  return a.formats === b?.formats && a.outline === b.outline;
}

/** Whether some of the prefix may be indentation, in a log whose own records have the `usual` layout. */
export function mayBeQuoted({ formats, outline }: Layout, usual: Layout | null): boolean {
  // The envelope shows only the innermost of several prefixes.
  const hidesPrefix = formats.indexOf('prefix') !== formats.lastIndexOf('prefix');
  return hidesPrefix || !(outline === 'w' || (outline === 'w ' && usual?.outline !== 'w'));
}
