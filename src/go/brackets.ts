import { QUOTE } from '../syntax/characters.js';
import { findClosingQuote } from '../syntax/go-string.js';

const CLOSERS: Readonly<Record<string, string>> = { '{': '}', '[': ']', '(': ')' };
/** A quote after a letter, a digit or a backslash, as in `5"` or `\"`, does not open a string. */
const BRACKET_OR_QUOTE = /[{}[\]()]|"(?<![\p{L}\d_\\]")/gu;
const OPENER = /[{[(]|"(?<![\p{L}\d_\\]")/gu;

/**
 * Finds the end of the bracket or quote that opens at `start`, and how deeply it nests. Returns `null` if it never
 * closes.
 */
export function scanGroup(text: string, start: number): { end: number; depth: number } | null {
  const expected: string[] = [];
  let depth = 0;
  let end = start;
  do {
    BRACKET_OR_QUOTE.lastIndex = end;
    if (!BRACKET_OR_QUOTE.test(text)) return null;
    end = BRACKET_OR_QUOTE.lastIndex;
    const character = text.charAt(end - 1);
    const closer = CLOSERS[character];
    if (closer !== undefined) depth = Math.max(depth, expected.push(closer));
    else if (character === expected.at(-1)) expected.pop();
    else if (text.charCodeAt(end - 1) === QUOTE) end = findClosingQuote(text, end - 1, text.length) + 1;
    if (end === 0) return null;
  } while (expected.length > 0);
  return { end, depth };
}

/**
 * A text and its outline: a copy in which everything inside brackets and quotes is replaced by `_`. Separators are
 * searched for in the outline.
 */
export interface OutlinedText {
  readonly text: string;
  readonly outline: string;
}

export function withOutline(text: string): OutlinedText {
  let outline = '';
  for (OPENER.lastIndex = 0; OPENER.test(text);) {
    const inside = OPENER.lastIndex;
    const end = scanGroup(text, inside - 1)?.end;
    if (end === undefined) break;
    outline += text.slice(outline.length, inside) + '_'.repeat(end - 1 - inside);
    OPENER.lastIndex = end;
  }
  return { text, outline: outline + text.slice(outline.length) };
}

/** Splits at each separator that stands outside brackets and quotes. */
export function split({ text, outline }: OutlinedText, separator: ' ' | ', ' | ',' | RegExp): OutlinedText[] {
  const separatorLength = separator === ', ' ? 2 : 1;
  let next = 0;
  return outline.split(separator).map((piece) => {
    const start = next;
    next += piece.length + separatorLength;
    return { text: text.slice(start, start + piece.length), outline: piece };
  });
}
