import type { Json } from '../../model/fields.js';
import { CR, EQUALS, LESS_THAN, LF, QUOTE, skipSpaces, SPACE, trimmedEnd } from '../characters.js';
import { findClosingQuote, scanQuoted, unescapeTruncated } from '../go-string.js';
import { opensCompound, readScalar, scanCompound } from '../json/value.js';
import { RecentKeys } from '../recent-keys.js';
import { scanBlock, scanCollapsedBlock } from './block.js';
import { addField, createPayload, DISCARD, reportUnterminated, type Payload, type PayloadSink } from './payload.js';
import { findBalancedEnd, findNextPair } from './unquoted.js';

/** A position in a list of pairs, and what has been read up to it. */
interface Cursor {
  readonly text: string;
  at: number;
  readonly end: number;
  readonly isCollapsed: boolean;
  readonly payload: Payload;
}

let recentKeys: RecentKeys | undefined;

const TWO_WORDS = /^[^ ]*[^ :,;] [^ ]+$/;

/** Reads `"message" key="text" n=3`; `null` unless all of the text has that form. */
export function scanStructured(
  text: string,
  start: number,
  end: number,
  isCollapsed: boolean,
  sink: PayloadSink,
): Payload | null {
  const message = scanQuoted(text, start, end);
  if (message === null) return null;
  sink.marks?.push({ kind: 'message', start, end: message.end });
  const payload = createPayload(message.value);
  const cursor = { text, at: message.end, end: trimmedEnd(text, message.end + 2, end), isCollapsed, payload };
  return readPairs(cursor, true, sink) ? payload : null;
}

/** Reads ktesting's `message key="text"`, whose message has no quotes; `null` unless pairs end the text. */
export function scanUnquotedCall(text: string, start: number, end: number, sink: PayloadSink): Payload | null {
  const at = findNextPair(text, start, end);
  sink.marks?.push({ kind: 'message', start, end: at });
  const payload = createPayload(text.slice(start, at));
  const cursor = { text, at, end: trimmedEnd(text, at, end), isCollapsed: false, payload };
  return at < end && readPairs(cursor, false, sink) ? payload : null;
}

/** Reads the pairs that follow a block's closing ` >`. */
export function scanPairsAfterBlock(text: string, start: number, end: number): Payload | null {
  const cursor = { text, at: start, end: trimmedEnd(text, start, end), isCollapsed: false, payload: createPayload('') };
  return readPairs(cursor, false, DISCARD) ? cursor.payload : null;
}

function readPairs(cursor: Cursor, followsMessage: boolean, { marks, keepsFields }: PayloadSink): boolean {
  const { end, payload } = cursor;
  for (let isFirst = followsMessage; cursor.at < end; isFirst = false) {
    const keyStart = cursor.at + 1;
    const key = keyAfter(cursor, cursor.at, isFirst);
    if (key === null) return false;
    const keyEnd = keyStart + key.length;
    cursor.at = keyEnd + 1;
    const value = readValue(cursor);
    if (value === undefined) return false;
    if (keepsFields) addField(payload, key, value);
    marks?.push({ kind: 'key', start: keyStart, end: keyEnd }, { kind: 'value', start: keyEnd + 1, end: cursor.at });
  }
  return true;
}

/** The key of the ` key=` at `space`. */
function keyAfter(cursor: Cursor, space: number, isFirst: boolean): string | null {
  const { text, end } = cursor;
  if (text.charCodeAt(space) !== SPACE) return null;
  recentKeys ??= new RecentKeys('=');
  const recent = recentKeys.at(text, space + 1, end);
  if (recent !== null) return recent;
  const equals = findEquals(cursor, space, isFirst);
  return equals < 0 ? null : recentKeys.add(text.slice(space + 1, equals));
}

/**
 * The index of the `=` of the key after the space at `start`, or -1. klog does not escape keys, so they may hold
 * spaces.
 */
function findEquals(cursor: Cursor, start: number, isFirst: boolean): number {
  const { text, end } = cursor;
  let hasSpace = false;
  for (let at = start + 1; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code > EQUALS) continue;
    if (code === EQUALS) {
      return isFirst && (hasSpace || at === start + 1) && readsAsProse(cursor, start + 1, at) ? -1 : at;
    }
    if (code === QUOTE || code === LF) break;
    if (code === SPACE) hasSpace = true;
  }
  return -1;
}

/**
 * A first key that is empty or has spaces is more likely part of a printf message, as in `"job" failed: code=5`. It
 * counts as a key only if it is two words and its value is quoted or a block.
 */
function readsAsProse(cursor: Cursor, keyStart: number, equals: number): boolean {
  const { text, end } = cursor;
  const hasDelimitedValue =
    equals + 1 < end && (text.charCodeAt(equals + 1) === QUOTE || opensBlock(cursor, equals + 1));
  return !hasDelimitedValue || !TWO_WORDS.test(text.slice(keyStart, equals));
}

/** Moves past the value; `undefined` if klog could not have written it. */
function readValue(cursor: Cursor): Json | undefined {
  if (cursor.at === cursor.end) return '';
  const first = cursor.text.charCodeAt(cursor.at);
  if (first === QUOTE) return readQuoted(cursor);
  if (opensBlock(cursor, cursor.at)) return readBlock(cursor);
  return (opensCompound(first) ? readCompactJson(cursor) : undefined) ?? readUnquoted(cursor);
}

function readQuoted(cursor: Cursor): string | undefined {
  const { text, at, end } = cursor;
  const quoted = scanQuoted(text, at, end);
  if (quoted !== null) {
    cursor.at = quoted.end;
    return quoted.value;
  }
  if (findClosingQuote(text, at, end) >= 0) return undefined;
  cursor.at = end;
  reportUnterminated(cursor.payload, 'quote');
  return unescapeTruncated(text.slice(at + 1, end)) ?? undefined;
}

function opensBlock(cursor: Cursor, at: number): boolean {
  const { text, isCollapsed } = cursor;
  if (text.charCodeAt(at) !== LESS_THAN) return false;
  return endsLine(cursor, at + 1) || (isCollapsed && text.charCodeAt(at + 1) === SPACE);
}

/** Terminals and editors may leave spaces at the end of a line. */
function endsLine({ text, end }: Cursor, start: number): boolean {
  const at = skipSpaces(text, start, end);
  return at === end || text.charCodeAt(at) === LF || text.charCodeAt(at) === CR;
}

function readBlock(cursor: Cursor): string {
  const { text, end, payload } = cursor;
  const start = cursor.at + 1;
  const block = (endsLine(cursor, start) ? scanBlock : scanCollapsedBlock)(text, start, end);
  if (!block.isClosed) {
    payload.unclosed = 'block';
    reportUnterminated(payload, '`key=<` block');
  }
  cursor.at = block.end;
  return block.value;
}

function readCompactJson(cursor: Cursor): Json | undefined {
  const json = scanCompound(cursor.text, cursor.at, cursor.end, false, cursor.payload);
  if (json === null || (json.end < cursor.end && keyAfter(cursor, json.end, false) === null)) return undefined;
  cursor.at = json.end;
  return json.value;
}

/** A number, a boolean, or Go's `%+v` of anything. */
function readUnquoted(cursor: Cursor): Json {
  const { text, at: start, end, payload } = cursor;
  // Once one value has failed to balance, trying again for each later one would be quadratic.
  cursor.at = payload.unclosed === null ? findBalancedEnd(text, start, end) : -1;
  if (cursor.at < 0) {
    cursor.at = findNextPair(text, start, end);
    payload.unclosed = 'bracket';
    reportUnterminated(payload, 'bracket');
  }
  const value = text.slice(start, cursor.at);
  if (!opensCompound(value.charCodeAt(0))) return readScalar(value);
  const spacedJson = value.includes(' ') ? scanCompound(value, 0, value.length, true, payload) : null;
  return spacedJson?.end === value.length ? spacedJson.value : value;
}
