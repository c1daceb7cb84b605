import { report, type Diagnosed } from '../../model/diagnostic.js';
import type { Json } from '../../model/fields.js';
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COMMA,
  fixedDigits,
  isDigit,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  ZERO,
} from '../characters.js';
import { findClosingQuote, scanQuoted } from '../go-string.js';

/** Deeper results could overflow the stack in `JSON.stringify`. */
export const MAX_DEPTH = 64;

const MAX_SAFE_DIGITS = 15;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$/;
const FRACTION_OR_EXPONENT = /[.eE]/;
const ZERO_ENDS_FRACTION = /\.\d*0$/;
const NUMBER_CHARACTERS = /[-+.\deE]+/y;
// Go prints structs as `{A:1}` and slices as `[a b]`. Testing this first avoids a slow exception from `JSON.parse`.
const JSON_OPENING = /^(?:\{\s*["}]|\[\s*(?:["{[\]]|(?:-?\d[-+.\deE]*|true|false|null)\s*[,\]]))/;

/** A JSON object or array, and the index after it. */
interface Compound {
  readonly value: Json;
  readonly end: number;
}

/** What unquoted text stands for: a JSON number, boolean or null, and otherwise itself. */
export function readScalar(text: string): Json {
  const first = text.charCodeAt(0);
  if (isDigit(first) || first === MINUS) {
    const integer = first === ZERO ? -1 : smallInteger(text);
    if (integer >= 0) return integer;
    // No Go float ends its fraction in 0, so `1.10` is a version.
    return NUMBER.test(text) && !ZERO_ENDS_FRACTION.test(text) ? exactNumber(text) : text;
  }
  return text === 'true' ? true : text === 'false' ? false : text === 'null' ? null : text;
}

/** The number that the text spells, if it is all digits and too short to lose precision. Otherwise -1. */
function smallInteger(text: string): number {
  return text.length <= MAX_SAFE_DIGITS ? fixedDigits(text, 0, text.length) : -1;
}

/** The number, or its text if a double cannot hold it. */
function exactNumber(text: string): number | string {
  const value = Number(text);
  const fits = FRACTION_OR_EXPONENT.test(text) ? Number.isFinite(value) : Number.isSafeInteger(value);
  // Adding zero turns -0, which JSON does not keep, into 0.
  return fits ? value + 0 : text;
}

/**
 * Reads the JSON object or array that starts exactly at `start`. Go writes no spaces between tokens, so it gives up at
 * a space unless `allowsSpaces` is true. That keeps the time linear when a line has many values that only look like
 * JSON.
 */
export function scanCompound(
  text: string,
  start: number,
  end: number,
  allowsSpaces: boolean,
  found: Diagnosed,
): Compound | null {
  let depth = 0;
  let isTooDeep = false;
  let rewritten = '';
  let copiedTo = start;
  let at = start;
  do {
    if (at >= end) return null;
    const code = text.charCodeAt(at);
    if (code === BACKSLASH || (code === SPACE && !allowsSpaces)) return null;
    if (code === QUOTE) {
      at = findClosingQuote(text, at, end);
      if (at < 0) return null;
    } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      if (++depth > MAX_DEPTH) isTooDeep = true;
    } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      depth--;
    } else if (isDigit(code) || code === MINUS) {
      const number = numberAt(text, at);
      const safe = safeSpelling(number);
      if (safe !== number) {
        rewritten += text.slice(copiedTo, at) + safe;
        copiedTo = at + number.length;
      }
      at += number.length - 1;
    }
    at++;
  } while (depth > 0);

  if (isTooDeep) {
    report(found, 'nesting-too-deep', `A value nests more than ${MAX_DEPTH} levels deep, so it is kept as text.`);
    return { value: text.slice(start, at), end: at };
  }
  const value = parseJson(rewritten + text.slice(copiedTo, at));
  return value === undefined ? null : { value, end: at };
}

function numberAt(text: string, start: number): string {
  NUMBER_CHARACTERS.lastIndex = start;
  NUMBER_CHARACTERS.test(text);
  return text.slice(start, NUMBER_CHARACTERS.lastIndex);
}

/** Spells a nested number so that `JSON.parse` loses nothing of it. */
function safeSpelling(number: string): string {
  return smallInteger(number) >= 0 || !NUMBER.test(number) ? number : JSON.stringify(exactNumber(number));
}

function parseJson(text: string): Json | undefined {
  if (!JSON_OPENING.test(text)) return undefined;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

export function opensCompound(code: number): boolean {
  return code === OPEN_BRACE || code === OPEN_BRACKET;
}

/** Reads a string, an object, an array or a bare word, as klogr and the JSON format write them after a quoted key. */
export function scanJsonValue(
  text: string,
  start: number,
  end: number,
  found: Diagnosed,
): { value: Json; end: number } | null {
  if (start >= end) return null;
  const first = text.charCodeAt(start);
  if (first === QUOTE) return scanQuoted(text, start, end);
  if (opensCompound(first)) return scanCompound(text, start, end, true, found);
  let at = start;
  for (; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code === SPACE || code === COMMA || code === CLOSE_BRACE) break;
  }
  return at > start ? { value: readScalar(text.slice(start, at)), end: at } : null;
}
