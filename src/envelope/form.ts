import { firstLine } from '../support/strings.js';
import { endsInString } from '../syntax/go-string.js';
import { findHeader } from '../syntax/header/header.js';
import { JSON_RECORD_OPENING } from '../syntax/json/record.js';
import { findKlog, readEnvelope } from './formats.js';
import { wrappedText } from './layer.js';
import { isTextName } from './row/names.js';

/** What an input is. `'json-lines'` may be a collector's rows or a logger's own lines, and streams like a `'log'`. */
export type InputForm = 'log' | 'json-lines' | 'document' | 'csv';

/** A shell's prompt, a title or a tool's warnings may stand before an export. */
const MAX_LEADING_NOTES = 10;
/** A query may return this many pages, one to a line, before the first that holds klog. */
const MAX_LEADING_JSON_LINES = 1000;
/** A document shows its shape early, so the rest of a long line is searched only for klog. */
const SEARCHED_LENGTH = 2 ** 16;

/** Brackets before a string or the end of the line, which leaves out `[INFO]` and `[pod/a/b]`. */
export const JSON_START = /^\s*[[{][[\]{}\s]*(?:"|$)/;
/**
 * The start of a Kubernetes object, as in `kubectl cluster-info dump`. Its events have a `message`, but they are not
 * log rows.
 */
const KUBERNETES_OBJECT = /^\{?\s*"(?:kind": ?"[A-Z]\w*"|apiVersion":)/;
const FIRST_ARRAY = /^\[|[^\\]":\s*\[/;
const STRING_MEMBER = /"([^"\\]{1,99})":\s*(?:"|\{\s*"stringValue")/g;
/** A string that starts with a header or with a record in klog's JSON format, or Loki's pair of a time and a line. */
const LOG_TEXT = /"[IWEF]\d{4} \d\d:\d\d:|"\{\\"ts\\":\d|\[\s*"\d{19}",\s*"/;
/** A YAML key in camel case, such as gcloud's `textPayload`. A plain word before a colon is more likely a prefix. */
const YAML_KEY = /^([a-z]{1,20}[A-Z]\w{0,20}): $/;
const CSV_TEXT_NAME = /^"?[\w@][\w@ ./()[\]-]{0,99}"?$/;
/** Rules out prose, which has a space after its commas and colons, and log lines, which have a clock. */
const NO_CSV_HEADER = /[,;:] |\d\d:\d\d/;

/** Tells an input's form from its first lines. */
export class FormDetector {
  form: InputForm = 'log';
  /** No later line changes the form. */
  isDecided = false;
  private noteCount = 0;

  see(line: string): void {
    const head = line.slice(0, SEARCHED_LENGTH).trim();
    if (head === '') return;
    if (this.form === 'json-lines') {
      // Only the first line that holds klog is judged, and an object without arrays is a logger's own.
      this.isDecided = LOG_TEXT.test(line) || ++this.noteCount > MAX_LEADING_JSON_LINES;
      if (this.isDecided && FIRST_ARRAY.test(head) && formOfLine(line.trim(), head) === 'document') {
        this.form = 'document';
      }
      return;
    }
    const form = KUBERNETES_OBJECT.test(head) ? 'log' : this.form === 'log' ? formOfLine(line.trim(), head) : this.form;
    const mayChange = head === '{' || (form === 'json-lines' && !LOG_TEXT.test(line));
    this.isDecided = form === null ? ++this.noteCount > MAX_LEADING_NOTES : !mayChange;
    this.form = form ?? 'log';
  }
}

/** The form of a text, and the offset of the line that opens it. */
export function findForm(text: string): { form: InputForm; start: number } {
  const detector = new FormDetector();
  let start = 0;
  for (let at = 0; at < text.length && !detector.isDecided;) {
    const line = firstLine(text.slice(at));
    if (detector.form === 'log' && line !== '') start = at;
    detector.see(line);
    at += line.length + 1;
  }
  return { form: detector.form, start };
}

/** The form that one line suggests; `null` if it suggests none. */
function formOfLine(line: string, head: string): InputForm | null {
  if (JSON_START.test(head)) return /^[[{\s]+$/.test(head) || holdsRows(line, head) ? 'document' : 'json-lines';
  if (findHeader(head) >= 0 || findKlog(head) !== null) return 'log';
  return findCsvDelimiter(head) === null ? null : 'csv';
}

/** The delimiter of a CSV header row; `null` unless one of its columns has a name that is used for log text. */
export function findCsvDelimiter(line: string): string | null {
  const header = line.trim();
  if (NO_CSV_HEADER.test(header.replace(/"[^"]*"/g, ''))) return null;
  const isTextColumn = (name: string): boolean => CSV_TEXT_NAME.test(name) && isTextName(name);
  // A word alone may be a title.
  const isList = /[,;\t]|^["@_]|^message$/.test(header);
  return (isList && [',', ';', '\t'].find((delimiter) => header.split(delimiter, 1000).some(isTextColumn))) || null;
}

/**
 * Whether a line of JSON is a document with log rows inside it. It uses patterns, because the line may be truncated or
 * too large to parse.
 */
function holdsRows(line: string, head: string): boolean {
  if (head.startsWith(JSON_RECORD_OPENING)) return false;
  const arraysStart = head.search(FIRST_ARRAY);
  const arrays = arraysStart < 0 ? '' : line.slice(arraysStart);
  const row = readEnvelope(line)?.layer;
  // A reply may have a `message` of its own beside its rows.
  if (row) {
    const text = wrappedText(line, row).slice(0, SEARCHED_LENGTH);
    return LOG_TEXT.test(arrays) && findHeader(text) < 0 && !text.includes(JSON_RECORD_OPENING);
  }
  // An object that holds klog but has no array is a row whose text is under a name that `row/names.ts` does not list.
  if (LOG_TEXT.test(line.endsWith('}') ? line : arrays)) return true;
  return namesText(arrays.slice(0, SEARCHED_LENGTH)) && !namesText(head.slice(0, arraysStart + 2));
}

function namesText(json: string): boolean {
  return [...json.matchAll(STRING_MEMBER)].some(([, name = '']) => isTextName(name));
}

/** Whether the line's first header stands in a value of some format that the table of envelopes lacks. */
export function quotesKlog(line: string): boolean {
  const head = line.slice(0, SEARCHED_LENGTH);
  const headerStart = findHeader(head);
  return headerStart > 0 && endsInValue(head.slice(0, headerStart));
}

/** Whether the text ends inside a string, or behind a YAML document's key for its text, which needs no quotes. */
export function endsInValue(text: string): boolean {
  const key = YAML_KEY.exec(text)?.[1];
  return key === undefined ? endsInString(text) : isTextName(key);
}
