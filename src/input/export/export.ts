import { isObject, toJson } from '../../envelope/row/members.js';
import type { KlogEntry } from '../../model/entry.js';
import { Decoder, type Chunk } from '../../parse/decode/decoder.js';
import { toSettings, type ParseOptions, type Settings } from '../../parse/options.js';
import { describe, hasMethod } from '../../support/arguments.js';
import { parseKlogLines } from '../lines.js';
import { readDocument } from './document.js';
import { orderLines } from './line-order.js';
import { parseLog } from './parse-log.js';
import { parseRows } from './parse-rows.js';
import { findRows } from './find-rows.js';
import { orderRows } from './row-order.js';
import type { Row } from './row.js';

const SHOWN_LENGTH = 200;

const NO_LOG_TEXT = {
  code: 'no-log-text',
  message:
    'No row has text under a known name, such as message or log. Add that column to the query, ' +
    'or map each row to a LogLine for parseKlogLines.',
};

/**
 * Parses what a log store's query returned, in whichever order: its text (lines, a JSON document, or one on each
 * line), a document's value, or its rows from an SDK or a CSV reader. Entries come oldest first. Positions count the
 * lines in that order, and for a document or rows `raw` is the log text, with a rebuilt header if the store took it
 * apart. A plain log gives what {@link parseKlog} gives. CSV text gets `export-file`; a value with no log text in any
 * row, one text entry with `no-log-text`.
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
 */
export function parseKlogExport(exported: Chunk | object, options?: ParseOptions): KlogEntry[] {
  const settings = toSettings(options);
  if (typeof exported === 'string' || ArrayBuffer.isView(exported)) {
    const decoder = new Decoder();
    const text = decoder.decode(exported as Chunk) + decoder.end();
    const rows = readDocument(text);
    return rows === null ? parseLog(text, options) : parseFound(rows, text, settings);
  }
  checkIsValue(exported);
  if (!hasMethod(exported, Symbol.iterator)) return parseFound(findRows([exported]), exported, settings);
  const values = [...(exported as Iterable<unknown>)];
  if (values.every((value) => typeof value === 'string')) return parseKlogLines(orderLines(values) ?? values, options);
  return parseFound(findRows([values]), values[0], settings);
}

/** `sample` is shown if no row has text. */
function parseFound(rows: readonly Row[], sample: unknown, settings: Settings): KlogEntry[] {
  if (rows.some(({ members, isTextless, diagnostic }) => !isTextless && (members ?? diagnostic))) {
    return parseRows(orderRows(rows), settings);
  }
  const json = typeof sample === 'string' ? sample : (toJson(sample) ?? '');
  const text = json.slice(0, SHOWN_LENGTH).replace(/\s+/g, ' ').trim();
  return parseRows([{ text, members: null, diagnostic: NO_LOG_TEXT }], settings);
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
