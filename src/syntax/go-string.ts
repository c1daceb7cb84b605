import { decodeUtf8 } from '../support/unicode.js';
import { BACKSLASH, QUOTE } from './characters.js';

/** The index of the quote that closes the string opened at `start`, or -1. */
export function findClosingQuote(text: string, start: number, end: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0 && at < end; at = text.indexOf('"', at + 1)) {
    let escapesStart = at;
    while (text.charCodeAt(escapesStart - 1) === BACKSLASH) escapesStart--;
    if ((at - escapesStart) % 2 === 0) return at;
  }
  return -1;
}

const STRING_OPENING = /(?:[=:,[]|=>) ?"/g;
/** As YAML and Python write them. An apostrophe has a letter before it. */
const OPEN_SINGLE_QUOTE = /(?:[=:,[]|=>) ?b?'[^']*$/;

/** Whether the text ends inside a quoted value, as in `msg="`, `"log"=>"` or `stderr: '`. */
export function endsInString(text: string): boolean {
  STRING_OPENING.lastIndex = 0;
  while (STRING_OPENING.test(text)) {
    const close = findClosingQuote(text, STRING_OPENING.lastIndex - 1, text.length);
    if (close < 0) return true;
    STRING_OPENING.lastIndex = close + 1;
  }
  return OPEN_SINGLE_QUOTE.test(text);
}

const SIMPLE_ESCAPES: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
  '"': '"',
  '/': '/',
};
const HEX = /^[\da-f]+$/i;
const MAX_CODE_POINT = 0x10ffff;

/** Decodes what stands between the quotes of a Go or JSON string; `null` if neither could have written it. */
export function unescape(escaped: string): string | null {
  if (escaped.includes('\n')) return null;
  let decoded = '';
  let at = 0;
  for (let slash = escaped.indexOf('\\'); slash >= 0; slash = escaped.indexOf('\\', at)) {
    decoded += escaped.slice(at, slash);
    const letter = escaped.charAt(slash + 1);
    const simple = SIMPLE_ESCAPES[letter];
    if (simple !== undefined) {
      decoded += simple;
      at = slash + 2;
    } else if (letter === 'x') {
      // Each \xHH is one byte, and several may make up one character.
      const bytes: number[] = [];
      for (at = slash; escaped.startsWith('\\x', at); at += 4) bytes.push(hexValue(escaped, at + 2, 2));
      if (bytes.includes(-1)) return null;
      decoded += decodeUtf8(Uint8Array.from(bytes));
    } else if (letter === 'u' || letter === 'U') {
      const digits = letter === 'u' ? 4 : 8;
      const codePoint = hexValue(escaped, slash + 2, digits);
      if (codePoint < 0 || codePoint > MAX_CODE_POINT) return null;
      decoded += String.fromCodePoint(codePoint);
      at = slash + 2 + digits;
    } else {
      return null;
    }
  }
  return at === 0 ? escaped : decoded + escaped.slice(at);
}

const LAST_ESCAPE = /\\(?:[xuU][\da-f]{0,7})?$/i;

/** Decodes a string that lost its end, perhaps in the middle of an escape, which then stays as written. */
export function unescapeTruncated(escaped: string): string | null {
  const lastEscape = LAST_ESCAPE.exec(escaped)?.[0] ?? '';
  return (
    unescape(escaped) ?? unescape(escaped.slice(0, escaped.length - lastEscape.length))?.concat(lastEscape) ?? null
  );
}

function hexValue(text: string, start: number, length: number): number {
  const digits = text.slice(start, start + length);
  return digits.length === length && HEX.test(digits) ? parseInt(digits, 16) : -1;
}

/** A decoded string, and the index after its closing quote. */
export interface Quoted {
  readonly value: string;
  readonly end: number;
}

const PLAIN_TEXT = /[^"\\\n]*/y;

/** Reads the string that starts exactly at `start`. */
export function scanQuoted(text: string, start: number, end: number): Quoted | null {
  if (start >= end || text.charCodeAt(start) !== QUOTE) return null;
  PLAIN_TEXT.lastIndex = start + 1;
  PLAIN_TEXT.test(text);
  const plainEnd = PLAIN_TEXT.lastIndex;
  if (plainEnd >= end) return null;
  if (text.charCodeAt(plainEnd) === QUOTE) {
    return { value: text.slice(start + 1, plainEnd), end: plainEnd + 1 };
  }
  const close = findClosingQuote(text, start, end);
  const value = close < 0 ? null : unescape(text.slice(start + 1, close));
  return value === null ? null : { value, end: close + 1 };
}
