import { firstLine } from '../../support/strings.js';
import { DOT, EQUALS, QUOTE, SPACE, ZERO } from '../../syntax/characters.js';
import { findClosingQuote } from '../../syntax/go-string.js';

export const MASK = '<*>';
const SLASH = 0x2f;
const NINE = 0x39;

/**
 * Returns the first line of a text, with `<*>` in place of each word that is likely to vary: one that holds a quoted
 * string, a digit, or a `.` or `/` before its end. Adjacent masks become one. In an error's cause, a word with `=` is
 * masked too, and `i/o` is kept.
 */
export function maskWords(text: string, kind: 'template' | 'cause' = 'template'): string {
  const line = firstLine(text);
  const end = line.length;
  const isCause = kind === 'cause';
  let masked = '';
  let isAfterMask = false;
  for (let at = 0; at < end; at++) {
    const wordStart = at;
    let varies = false;
    for (; at < end; at++) {
      const code = line.charCodeAt(at);
      if (code > EQUALS) continue;
      if (code <= SPACE) break;
      if (code === QUOTE) at = endOfQuoted(line, at);
      const isInnerDotOrSlash = (code === DOT || code === SLASH) && at + 1 < end && line.charCodeAt(at + 1) > SPACE;
      varies ||= code === QUOTE || (code >= ZERO && code <= NINE) || isInnerDotOrSlash || (isCause && code === EQUALS);
    }
    if (isCause && varies) varies = line.slice(wordStart, at) !== 'i/o';
    if (at === wordStart || (varies && isAfterMask)) continue;
    masked += (masked === '' ? '' : ' ') + (varies ? MASK : line.slice(wordStart, at));
    isAfterMask = varies;
  }
  return masked;
}

/** A quoted string that is never closed runs to the end of the line. */
function endOfQuoted(line: string, start: number): number {
  const close = findClosingQuote(line, start, line.length);
  return close < 0 ? line.length - 1 : close;
}
