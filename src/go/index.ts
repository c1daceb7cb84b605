/**
 * Reads the values that Go prints inside messages.
 *
 * @module klog-parser/go
 */

import type { Json } from '../index.js';
import { describe } from '../support/arguments.js';
import { scanGroup } from './brackets.js';
import { readComposite } from './parse.js';
import { TYPE_NAME } from './type-name.js';

/**
 * Reads a text that is exactly one Go struct, map or slice, and returns it as plain data. Returns `null` for any other
 * text. It reads what `%v`, `%+v`, `%#v`, a generated `String()` method and JSON print. A member that could be read in
 * more than one way is kept as a string.
 *
 * @example
 * ```ts
 * console.log(parseGoValue('&{Name:web Ports:[80 443]}')); // { Name: 'web', Ports: [ 80, 443 ] }
 * ```
 */
export function parseGoValue(text: string): Json | null {
  checkText('parseGoValue', text);
  return readComposite(text);
}

/** A Go value that {@link findGoValues} found in a text. */
export interface FoundGoValue {
  /** The index of its first character in the text. */
  start: number;
  /** The index after its last character. */
  end: number;
  /** The type as it was printed, without `&`, such as `v1.ObjectReference`; `null` if no type name precedes it. */
  type: string | null;
  /** The value, as {@link parseGoValue} reads it. */
  value: Json;
}

const IPV4_ITEM = '\\d{1,3}(?:\\.\\d{1,3}){3}(?:[:/]\\d+)?[ \\]]';
/**
 * Matches the start of a value, up to its opening bracket. A `[` counts only before certain items, because most in a
 * message are prose.
 */
const VALUE_OPENING = /* @__PURE__ */ new RegExp(
  `&?(?:(${TYPE_NAME})?\\{|map\\[|\\[(?=[{[&"]|map\\[|${IPV4_ITEM}))`,
  'g',
);
/** Brackets that touch a word are not a value, as in `items[0]`, `${HOME}` and `[10.0.0.1]:80`. */
const JOINS_BEFORE = /[\p{L}\d_$\])]$/u;
const JOINS_AFTER = /^(?:[\p{L}\d_]|:\d)/u;
const STRING_OR_ADDRESS_FIRST = /^&?\[["\d]/;

/**
 * Finds the Go structs, maps and slices in a message, in order. A value inside another is not listed separately. The
 * search ends at a value that never closes, so that a piece of a truncated value is not mistaken for a whole one.
 *
 * @example
 * ```ts
 * const [found] = findGoValues('Event(v1.ObjectReference{Kind:"Pod", Name:"web"}): started');
 * console.log(found?.type, found?.value); // v1.ObjectReference { Kind: 'Pod', Name: 'web' }
 * ```
 */
export function findGoValues(text: string): FoundGoValue[] {
  checkText('findGoValues', text);
  const found = [];
  VALUE_OPENING.lastIndex = 0;
  for (let match; (match = VALUE_OPENING.exec(text));) {
    const { 1: type = null, index: start } = match;
    const end = scanGroup(text, VALUE_OPENING.lastIndex - 1)?.end;
    if (end === undefined) break;
    VALUE_OPENING.lastIndex = end;
    if (JOINS_BEFORE.test(text.charAt(start - 1)) || JOINS_AFTER.test(text.slice(end, end + 2))) continue;
    const written = text.slice(start, end);
    const value = readComposite(written);
    if (value !== null && (type !== null || !mayBeProse(written, value))) found.push({ start, end, type, value });
  }
  return found;
}

function mayBeProse(written: string, value: Json): boolean {
  if (!Array.isArray(value)) return written === '{}';
  const first: unknown = value[0];
  const isObject = typeof first === 'object' && first !== null && !Array.isArray(first);
  return !isObject && !STRING_OR_ADDRESS_FIRST.test(written);
}

function checkText(caller: string, text: unknown): void {
  if (typeof text === 'string') return;
  throw new TypeError(`${caller} takes a string, such as an entry's message, but got ${describe(text)}.`);
}
