import { findForm, JSON_START, quotesKlog } from '../../envelope/form.js';
import { findKlog, readEnvelope } from '../../envelope/formats.js';
import { isOtherLoggers } from '../../envelope/row/json-row.js';
import { findMembers, isObject, toJson } from '../../envelope/row/members.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { KlogEntry } from '../../model/entry.js';
import { Decoder, type Chunk } from '../../parse/decode/decoder.js';
import { toSettings, type ParseOptions } from '../../parse/options.js';
import type { Item } from '../../parse/split/item-splitter.js';
import { describe, hasMethod } from '../../support/arguments.js';
import { findHeader } from '../../syntax/header/header.js';
import { parseItems } from '../lines.js';
import { parseText } from '../text.js';
import { findRows, startsWithKlog } from './find-rows.js';
import { readValues, type Piece } from './json-values.js';
import { linesOldestFirst, rowsOldestFirst } from './order.js';

const NO_LOG_TEXT: Diagnostic = {
  code: 'no-log-text',
  message:
    'No row has text under a known name, such as message or log. Add that column to the query, ' +
    'or map each row to a LogLine for parseKlogLines.',
};
const BROKEN_JSON: Diagnostic = {
  code: 'unterminated-value',
  message: 'This JSON is truncated or damaged, so its rows were not read. Export it again.',
};
/**
 * Matches the reply to a query that found nothing: an empty value, or one with an empty list where stores put their
 * rows.
 */
const EMPTY_REPLY =
  /^(?:\[\]|\{\})$|^\{.*?(?:events|results?|hits|rows|records|entries|logs|lines|messages|streams|values|data)":\[\]/i;

/**
 * Parses what a log store such as CloudWatch, Loki or Elasticsearch returned, and gives the entries oldest first,
 * whatever order they came in. It takes the reply as text or bytes, as a parsed JSON value, or as rows from an SDK or a
 * CSV reader. A plain log gives what {@link parseKlog} gives.
 *
 * `lineNumber` and `offset` count in the sorted order. For a document or rows, `raw` is the log text without its JSON.
 * If the store took a header apart, `raw` has it put together again.
 *
 * CSV text is not read, and gets the diagnostic `export-file`. If no row has log text, the result is one text entry
 * with `no-log-text`. A reply with no rows gives no entries.
 *
 * @example
 * ```ts
 * const entries = parseKlogExport({
 *   events: [
 *     { timestamp: 1775980801000, message: 'E0412 08:00:01.000100       1 db.go:9] "Query failed"' },
 *     { timestamp: 1775980800000, message: 'I0412 08:00:00.000100       1 main.go:3] up' },
 *   ],
 * });
 * console.log(entries[0]?.message, entries[0]?.timestamp?.year); // up 2026
 * ```
 *
 * @throws TypeError or RangeError for an invalid argument; the message says how to fix it.
 * @category Parsing
 */
export function parseKlogExport(exported: Chunk | object, options?: ParseOptions): KlogEntry[] {
  const settings = { ...toSettings(options), isExport: true };
  if (typeof exported !== 'string' && !ArrayBuffer.isView(exported)) {
    checkIsValue(exported);
    const value = hasMethod(exported, Symbol.iterator) ? [...(exported as Iterable<unknown>)] : exported;
    return parseItems(readRows([value]), settings);
  }
  const decoder = new Decoder();
  const text = decoder.decode(exported as Chunk) + decoder.end();
  const { form, start } = findForm(text);
  const items = form === 'document' || form === 'json-lines' ? readJson(text, start, form) : null;
  if (items !== null) return parseItems(items, settings);
  return parseText(form === 'csv' ? text : linesOldestFirst(text), settings);
}

/**
 * Finds the rows in the values, oldest first. If no row has text, the values' JSON is kept as one line with a
 * diagnostic.
 */
function readRows(values: readonly unknown[]): Item[] {
  const rows = findRows(values);
  if (rows.some(({ hasText }) => hasText)) return rowsOldestFirst(rows);
  const kept = values
    .map((value) => toJson(value) ?? '')
    .filter((json) => findHeader(json) >= 0 || !EMPTY_REPLY.test(json));
  return kept.length === 0 ? [] : [{ text: kept.join(' '), wrapping: null, diagnostic: NO_LOG_TEXT }];
}

/**
 * Returns the text that stands around the JSON, followed by the JSON's rows. Returns `null` if the text is really a log
 * that has some JSON among its lines.
 */
function readJson(text: string, start: number, form: 'document' | 'json-lines'): Item[] | null {
  const pieces = [...readValues(text.slice(0, start)), ...readValues(text.slice(start).trimStart())];
  if (form === 'json-lines' && pieces.some(isLogLine)) return null;
  const rows = readRows(pieces.flatMap(({ value }) => (value === undefined ? [] : [value])));
  const isLog =
    !rows.some((row) => startsWithKlog(row.text)) && pieces.some(form === 'document' ? isLogLine : isOtherProgramsLine);
  return isLog ? null : [...toNotes(pieces), ...rows];
}

/**
 * Whether the piece is a line of a log, and not a store's row: plain klog, klog's own JSON format, a line of Docker's
 * log file, or a line of `go test -json`.
 */
function isLogLine({ text, value }: Piece): boolean {
  if (value === undefined) return findKlog(text) !== null || (findHeader(text) >= 0 && !isInJson(text));
  if (text.includes('\n') || !isObject(value) || !('log' in value || 'Output' in value || 'ts' in value)) return false;
  const wrapping = readEnvelope(text);
  return wrapping === null
    ? startsWithKlog(text)
    : wrapping.format.trust === 'sure' && wrapping.layer.continues === 'no';
}

function isInJson(line: string): boolean {
  return line.trimStart().startsWith('"') || quotesKlog(line);
}

/** Whether the piece is a line that another logger wrote, and not a store's row. */
function isOtherProgramsLine({ text, value }: Piece): boolean {
  return isObject(value) ? isOtherLoggers(value, findMembers(value)) : !JSON_START.test(text);
}

/**
 * Returns the lines that are not JSON. Where some of them begin like JSON but do not parse, the first gets a
 * diagnostic.
 */
function toNotes(pieces: readonly Piece[]): Item[] {
  let isReported = false;
  return pieces.flatMap(({ text, value }) => {
    const isBroken = value === undefined && !isReported && JSON_START.test(text);
    isReported = value === undefined && (isReported || isBroken);
    return value === undefined ? { text, wrapping: null, diagnostic: isBroken ? BROKEN_JSON : undefined } : [];
  });
}

function checkIsValue(exported: unknown): void {
  const isPending = ['then', 'getReader', 'arrayBuffer', Symbol.asyncIterator].some((name) =>
    hasMethod(exported, name),
  );
  if (isObject(exported) && !isPending && !(exported instanceof ArrayBuffer)) return;
  throw new TypeError(
    `An export must be text, bytes, a document's value or its rows, but got ${describe(exported)}. ` +
      'Await a Promise, collect all of a stream, and wrap an ArrayBuffer in new Uint8Array().',
  );
}
