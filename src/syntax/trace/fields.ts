import { NO_FIELDS, setField } from '../../model/fields.js';
import type { Marks } from '../../model/token.js';
import type { TraceFields } from '../../model/trace.js';
import { COLON, DOT, isDigit, MINUS } from '../characters.js';

/** Reads `key:value,key:value`. Go escapes nothing, so a value runs until a comma is followed by a plausible key. */
export function scanTraceFields(text: string, start: number, end: number, marks: Marks): TraceFields {
  if (start >= end) return NO_FIELDS;
  // Searches in a slice cannot run on through the rest of the input.
  const list = text.slice(start, end);
  const fields: Record<string, string> = {};
  let keyStart = 0;
  let colon = list.indexOf(':');
  if (colon < 0) colon = list.length;
  while (colon >= 0) {
    let comma = colon;
    let nextColon = -1;
    while (nextColon < 0 && (comma = list.indexOf(',', comma + 1)) >= 0) {
      nextColon = findKeyColon(text, start + comma + 1, end) - start;
    }
    const valueEnd = comma < 0 ? list.length : comma;
    setField(fields, list.slice(keyStart, colon), list.slice(colon + 1, valueEnd));
    marks?.push(
      { kind: 'key', start: start + keyStart, end: start + colon },
      { kind: 'value', start: Math.min(end, start + colon + 1), end: start + valueEnd },
    );
    keyStart = comma + 1;
    colon = nextColon;
  }
  return fields;
}

/** The index of the colon after the `[A-Za-z_][\w.-]*` at `start`, or -1. */
export function findKeyColon(text: string, start: number, end: number): number {
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (isLetterOrUnderscore(code)) continue;
    if (at === start) break;
    if (code === COLON) return at;
    if (!isDigit(code) && code !== DOT && code !== MINUS) break;
  }
  return -1;
}

function isLetterOrUnderscore(code: number): boolean {
  return (code >= 0x61 && code <= 0x7a) || (code >= 0x41 && code <= 0x5a) || code === 0x5f;
}
