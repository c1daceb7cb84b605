import { NO_DIAGNOSTICS } from '../model/diagnostic.js';
import { setField, type Fields, type Json } from '../model/fields.js';
import { scanQuoted, unescapeTruncated } from '../syntax/go-string.js';
import { readScalar, scanCompound } from '../syntax/json/value.js';

/** A key, and its value unless that is quoted. */
const PAIR = / {0,100}([^\s="]{1,200})=([^\s"]\S{0,65535})?/y;

/** The `key=value` pairs from `start` to the line's end; `null` if anything else stands there. */
export function readLogfmt(line: string, start = 0): Fields | null {
  const fields: Record<string, Json> = {};
  for (let at = start; at < line.length;) {
    PAIR.lastIndex = at;
    const [, key, word] = PAIR.exec(line) ?? [];
    if (key === undefined) return null;
    at = PAIR.lastIndex;
    if (line[at] !== '"') {
      setField(fields, key, readScalar(word ?? ''));
      continue;
    }
    // A pager or a collector may have cut the line inside a value.
    const quoted = scanQuoted(line, at, line.length);
    setField(fields, key, quoted?.value ?? unescapeTruncated(line.slice(at + 1)) ?? line.slice(at + 1));
    at = quoted?.end ?? line.length;
  }
  return fields;
}

/** The JSON object from `start` to the line's end; `null` if anything else stands there. */
export function readJsonObject(line: string, start = 0): Fields | null {
  const object = scanCompound(line, start, line.length, true, { diagnostics: NO_DIAGNOSTICS });
  return object?.end === line.length && typeof object.value === 'object' ? (object.value as Fields) : null;
}
