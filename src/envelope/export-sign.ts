import { findHeader } from '../syntax/header/header.js';
import { JSON_RECORD_OPENING } from '../syntax/json/record.js';
import { readEnvelope } from './formats.js';
import { wrappedText } from './layer.js';
import { isTextName } from './row/names.js';

/** A document shows its first row early, so the rest of a long line is not searched. */
const SEARCHED_LENGTH = 2 ** 16;

const JSON_START = /^(?:\[\s*)*\{\s*"|^(?:\[\s*)+"/;
const FIRST_ARRAY = /^\[|[^\\]":\s*\[/;
const STRING_MEMBER = /"([^"\\]{1,99})":\s*(?:"|\{\s*"stringValue")/g;
/** A string that starts with a header, or Loki's pair of a time and a line. */
const LOG_TEXT = /"[IWEF]\d{4} \d\d:\d\d:|\[\s*"\d{19}",\s*"/;
const CSV_NAME = /^"?(?:[\w@][\w@ ./()[\]-]{0,99})?"?$/;

/** What the first line of an input says if it is an export that `parseKlog` cannot read. */
export function findExportSign(firstLine: string): 'document' | 'csv' | null {
  const head = firstLine.slice(0, SEARCHED_LENGTH).trim();
  if (/^[[{\s]+$/.test(head) || (JSON_START.test(head) && holdsRows(firstLine.trim(), head))) return 'document';
  const names = head.split(/[,;\t]/, 1000);
  // A word alone may be a title.
  const isList = names.length > 1 || /^["@_]|^message$/.test(head);
  return isList && names.every((name) => CSV_NAME.test(name)) && names.some(isTextName) ? 'csv' : null;
}

/** It goes by patterns, because the line may be cut off, or too large to parse. */
function holdsRows(line: string, head: string): boolean {
  if (head.startsWith(JSON_RECORD_OPENING)) return false;
  const arraysStart = head.search(FIRST_ARRAY);
  const arrays = arraysStart < 0 ? '' : head.slice(arraysStart);
  const row = readEnvelope(line)?.layer;
  // A reply may have a `message` of its own beside its rows.
  if (row) return LOG_TEXT.test(arrays) && findHeader(wrappedText(line, row).slice(0, SEARCHED_LENGTH)) < 0;
  // Without arrays, it is a row whose text has a name that the table lacks.
  if (LOG_TEXT.test(line.endsWith('}') ? head : arrays)) return true;
  return namesText(arrays) && !namesText(head.slice(0, arraysStart + 2));
}

function namesText(json: string): boolean {
  return [...json.matchAll(STRING_MEMBER)].some(([, name = '']) => isTextName(name));
}
