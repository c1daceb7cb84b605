import { NO_FIELDS, setField } from '../../model/fields.js';
import type { Marks } from '../../model/token.js';
import type { TraceFields } from '../../model/trace.js';
import { RecentKeys } from '../recent-keys.js';

let recentKeys: RecentKeys | undefined;

/** Reads `key:value,key:value`. Go escapes nothing, so a value runs until a comma is followed by a plausible key. */
export function scanTraceFields(text: string, start: number, end: number, marks: Marks): TraceFields {
  if (start >= end) return NO_FIELDS;
  // Searches in a slice cannot run on through the rest of the input.
  const list = text.slice(start, end);
  const fields: Record<string, string> = {};
  let keyStart = 0;
  // The first key is whatever precedes the first colon.
  for (let key: string | null = keyAt(text, start, end) ?? list.split(':', 1).join(''); key !== null;) {
    const colon: number = keyStart + key.length;
    let comma = colon;
    let nextKey: string | null = null;
    while (nextKey === null && (comma = list.indexOf(',', comma + 1)) >= 0) {
      nextKey = keyAt(text, start + comma + 1, end);
    }
    const valueEnd = comma < 0 ? list.length : comma;
    setField(fields, key, list.slice(colon + 1, valueEnd));
    marks?.push(
      { kind: 'key', start: start + keyStart, end: start + colon },
      { kind: 'value', start: Math.min(end, start + colon + 1), end: start + valueEnd },
    );
    keyStart = comma + 1;
    key = nextKey;
  }
  return fields;
}

function keyAt(text: string, start: number, end: number): string | null {
  recentKeys ??= new RecentKeys(':');
  const recent = recentKeys.at(text, start, end);
  if (recent !== null) return recent;
  const colon = findKeyColon(text, start, end);
  return colon < 0 ? null : recentKeys.add(text.slice(start, colon));
}

const KEY = /[A-Za-z_][\w.-]*:/y;

/** The index of the colon after the key at `start`, or -1 if no key stands there. */
export function findKeyColon(text: string, start: number, end: number): number {
  KEY.lastIndex = start;
  return KEY.test(text) && KEY.lastIndex <= end ? KEY.lastIndex - 1 : -1;
}
