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
 * Reads one struct, map or slice as `%v`, `%+v`, `%#v`, a generated `String()` or JSON printed it; `null` for anything
 * else. A member whose parts cannot be told apart stays text.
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

const IPV4_ITEM = '\\d{1,3}(?:\\.\\d{1,3}){3}(?:[:/]\\d+)?[ \\]]';
/** Ends with the bracket that opens the members. Most other `[` in a message are prose. */
const VALUE_OPENING = /* @__PURE__ */ new RegExp(
  `&?(?:(${TYPE_NAME})?\\{|map\\[|\\[(?=[{[&"]|map\\[|${IPV4_ITEM}))`,
  'g',
);
/** An index, a shell's variable or the host of `[10.0.0.1]:80` is part of a longer word. */
const JOINS_BEFORE = /[\p{L}\d_$\])]$/u;
const JOINS_AFTER = /^(?:[\p{L}\d_]|:\d)/u;
const STRING_OR_ADDRESS_FIRST = /^&?\[["\d]/;

/**
 * The outermost values in a message that {@link parseGoValue} reads, in order. `type` is as printed, without `&`.
 * A value that never closes ends the search, so no piece of a truncated one is found.
 *
 * @example
 * ```ts
 * const [found] = findGoValues('Event(v1.ObjectReference{Kind:"Pod", Name:"web"}): started');
 * console.log(found?.type, found?.value); // v1.ObjectReference { Kind: 'Pod', Name: 'web' }
 * ```
 */
export function findGoValues(text: string): { start: number; end: number; type: string | null; value: Json }[] {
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
