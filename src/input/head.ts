import { findForm, JSON_START } from '../envelope/form.js';
import { isOtherLoggers } from '../envelope/row/json-row.js';
import { findMembers, isObject } from '../envelope/row/members.js';
import { isRecord, type KlogEntry, type KlogRecord } from '../model/entry.js';
import type { Timestamp } from '../model/timestamp.js';
import { UNSORTED_ROWS } from '../parse/assemble/checks.js';
import { Decoder, type Chunk } from '../parse/decode/decoder.js';
import type { ParseOptions } from '../parse/options.js';
import type { PushParser } from '../parse/parser.js';
import { firstLine } from '../support/strings.js';
import { findEncodingFault } from '../syntax/encoding.js';
import { Trend } from '../time/trend.js';
import { elapsedMs } from '../time/undated.js';
import { parseJson } from './export/json-values.js';
import { isNewestFirst } from './export/order.js';
import { createChunkParser, parseKlog } from './text.js';

/** What the start of an input shows about all of it. */
export interface InputHead {
  /**
   * `'utf-16'` is given with or without a byte order mark. `'compressed'` is given for any archive, and the other
   * members then mean nothing.
   */
  readonly encoding: 'utf-8' | 'utf-16' | 'compressed';
  /**
   * A `'log'` is lines of text or JSON rows, and a `'collapsed-log'` has lost its newlines. A JSON `'document'` and
   * `'csv'` cannot be streamed.
   */
  readonly form: 'log' | 'collapsed-log' | 'document' | 'csv';
  /**
   * The order of the lines. JSON rows count as `'unsorted'` only where that matters, because a record spans several of
   * them.
   */
  readonly order: 'oldest-first' | 'newest-first' | 'unsorted';
  /** The first record's time, with the year and zone that the head shows further on; `null` if it has no record. */
  readonly firstTime: Timestamp | null;
  /** The entries that the head completes when it is read as a log. The `where` option does not apply. */
  readonly entries: KlogEntry[];
  /**
   * The parser that gave those entries, which can go on with the rest of the input. It is `null` if the head is the
   * whole input.
   */
  readonly parser: PushParser<Chunk> | null;
}

/**
 * How often the time must go backwards before a part of a log counts as newest first. Once or twice may be threads that
 * wrote out of turn.
 */
const MIN_FALLS_IN_PART = 3;
/** Once an unfinished line is this long, its end is waited for only if it starts like a JSON document. */
const LONG_LINE_LENGTH = 65_536;

/**
 * Tells what an input is from its first bytes or text. `isWhole` says that nothing follows them. If more may follow,
 * the answer is `null` while there is too little to judge, as when the first JSON row is half written.
 */
export function inspectHead(head: Chunk, isWhole: true, options?: ParseOptions): InputHead;
export function inspectHead(head: Chunk, isWhole: boolean, options?: ParseOptions): InputHead | null;
export function inspectHead(head: Chunk, isWhole: boolean, options?: ParseOptions): InputHead | null {
  const text = new Decoder().decode(head);
  const encoding = findEncoding(head, text);
  const unfiltered = { ...options, where: undefined };
  const parser = isWhole ? null : createChunkParser(unfiltered);
  const entries = parser?.push(text) ?? parseKlog(text, unfiltered);
  const records = entries.filter(isRecord);

  const lastLine = text.slice(text.lastIndexOf('\n') + 1);
  const isLastLineCut = !isWhole && parseJson(lastLine.trim()) === undefined;
  const isMostlyLastLine = 2 * lastLine.length >= text.length;
  const mayBecomeDocument = lastLine.length < LONG_LINE_LENGTH || JSON_START.test(lastLine);
  if (encoding === 'utf-8' && records.length === 0 && isLastLineCut && isMostlyLastLine && mayBecomeDocument) {
    return null;
  }

  const lines = isLastLineCut ? text.slice(0, text.length - lastLine.length) : text;
  const isCollapsed = lastLine === text && records.length > (isWhole ? 1 : 0);
  return {
    encoding,
    form:
      findExportForm(lines, () => (isWhole ? entries : parseKlog(lines, unfiltered))) ??
      (isCollapsed ? 'collapsed-log' : 'log'),
    order: findOrder(lines, entries, records, isWhole),
    firstTime: isWhole ? (records[0]?.timestamp ?? null) : findFirstTime(text, records, unfiltered),
    entries,
    parser,
  };
}

function findEncoding(head: Chunk, text: string): InputHead['encoding'] {
  const fault = findEncodingFault(text)?.code;
  if (fault === 'compressed-input') return 'compressed';
  // The byte order mark of UTF-8 starts with 0xef, and those of UTF-16 with 0xfe or 0xff.
  const hasUtf16Mark = typeof head !== 'string' && text.startsWith('\ufeff') && head[0] !== 0xef;
  return hasUtf16Mark || fault === 'wrong-encoding' ? 'utf-16' : 'utf-8';
}

/**
 * Tells whether the text is a JSON document or CSV. `parse` must give all the text's entries, including those that a
 * push parser would still hold back because the text starts like a document.
 */
function findExportForm(text: string, parse: () => KlogEntry[]): 'document' | 'csv' | null {
  const { form, start } = findForm(text);
  if (form !== 'document') return form === 'csv' ? form : null;
  // A log may start with JSON too. In a real document, at most one line can look like a bare record: the last item of
  // an array, which has no comma after it.
  const bare = parse().filter(({ kind, envelope }) => kind === 'record' && envelope === null);
  if (bare.length > 1 || bare.some(({ pid }) => pid !== null)) return null;
  // A program may pass its klog on through another logger, whose lines then quote headers as a document does.
  const first = parseJson(firstLine(text.slice(start, start + LONG_LINE_LENGTH)));
  return isObject(first) && 'msg' in first && isOtherLoggers(first, findMembers(first)) ? null : form;
}

function findOrder(
  text: string,
  entries: readonly KlogEntry[],
  records: readonly KlogRecord[],
  isWhole: boolean,
): InputHead['order'] {
  const trend = new Trend();
  records.forEach(({ timestamp }, index) => {
    trend.add(elapsedMs(records[index - 1]?.timestamp ?? timestamp, timestamp));
  });
  // Most logs plainly run forwards, which spares them the closer look at each writer's lines.
  const mayRunBackwards = records.length > 0 && 3 * trend.falls >= trend.rises;
  if (mayRunBackwards && isNewestFirst(text, isWhole ? 1 : MIN_FALLS_IN_PART)) return 'newest-first';
  const isUnsorted = entries.some(({ diagnostics }) => diagnostics.some(({ message }) => message === UNSORTED_ROWS));
  return isUnsorted ? 'unsorted' : 'oldest-first';
}

/**
 * The time of the first record. If later records show a year or zone that the first lacks, the head is parsed again as
 * a whole, because a push parser cannot go back to date it.
 */
function findFirstTime(text: string, records: readonly KlogRecord[], options: ParseOptions): Timestamp | null {
  const first = records[0]?.timestamp ?? null;
  if (
    records.every(({ timestamp }) => timestamp.yearFrom === first?.yearFrom && timestamp.zoneFrom === first.zoneFrom)
  ) {
    return first;
  }
  let count = 0;
  return parseKlog(text, { ...options, where: () => count++ === 0 }).find(isRecord)?.timestamp ?? null;
}
