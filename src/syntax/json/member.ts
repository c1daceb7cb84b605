import type { Diagnosed } from '../../model/diagnostic.js';
import type { Json } from '../../model/fields.js';
import { CLOSE_BRACE, COMMA, QUOTE, SPACE } from '../characters.js';
import { scanQuoted } from '../go-string.js';
import { opensCompound, readScalar, scanCompound } from './value.js';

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
