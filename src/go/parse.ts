import { NO_DIAGNOSTICS } from '../model/diagnostic.js';
import { setField, type Json } from '../model/fields.js';
import { scanQuoted } from '../syntax/go-string.js';
import { MAX_DEPTH, readScalar, scanCompound } from '../syntax/json/value.js';
import { scanGroup, split, withOutline, type OutlinedText } from './brackets.js';
import { TYPE_NAME } from './type-name.js';

type Entry = readonly [key: string, value: Json];

const OPENING = /* @__PURE__ */ new RegExp(`^&?(?:(${TYPE_NAME})?\\{|(map)?\\[)`);
/** Such text is valid JSON only by chance: `{ }` is a struct of two empty strings, and `[1.10]` holds a version. */
const ONLY_NUMERALS = /^[\d. ]*$/;
const GRPC_OPENING = /^\w+: "/;

/**
 * Reads a text that is exactly one struct, map or slice. Like the functions below, it returns `null` if the text should
 * stay a string.
 */
export function readComposite(text: string): Json | null {
  const [opening, type, map] = OPENING.exec(text) ?? [];
  if (opening === undefined) return null;
  const start = opening.length - 1;
  const group = scanGroup(text, start);
  if (group?.end !== text.length || group.depth > MAX_DEPTH) return null;

  const inside = text.slice(start + 1, -1);
  const isSlice = type?.startsWith('[') ?? (map === undefined && opening.endsWith('['));
  if (inside === '') return isSlice ? [] : {};
  if (start === 0 && !ONLY_NUMERALS.test(inside)) {
    const json = scanCompound(text, 0, text.length, true, { diagnostics: NO_DIAGNOSTICS });
    if (json?.end === text.length) return json.value;
  }
  if (type !== undefined && inside.endsWith(',')) return readProtobuf(withOutline(inside.slice(0, -1)), type);
  if (type !== undefined) return readGoSyntax(withOutline(inside), type);
  if (isSlice) return readPlainSlice(withOutline(inside));
  if (map !== undefined) return readPlainMap(withOutline(inside));
  if (GRPC_OPENING.test(inside)) return readGoSyntax(withOutline(inside.replace(/,? $/, '')), '');
  return readPlainStruct(withOutline(inside));
}

const NIL = /* @__PURE__ */ new RegExp(`^(?:nil|<nil>|(?:\\(.*\\)|${TYPE_NAME})\\(nil\\))$`);

/** A member is read by its own shape, because it may have been printed in another style than its parent. */
function readMember(text: string): Json {
  if (NIL.test(text)) return null;
  // Go prints `nil` and never `null`, so the word `null` stays a string.
  return unquote(text) ?? readComposite(text) ?? readScalar(text) ?? text;
}

function unquote(text: string): string | null {
  const quoted = scanQuoted(text, 0, text.length);
  return quoted?.end === text.length ? quoted.value : null;
}

/** Reads the key that ends at `colon`, and the value after it. */
function readEntry(text: string, colon: number, readValue = readMember): Entry {
  const key = text.slice(0, colon);
  return [unquote(key) ?? key, readValue(text.slice(colon + 1))];
}

/**
 * Go never prints a key twice. If one repeats, part of a string was mistaken for a key, and the reading is rejected.
 */
function toObject(entries: readonly Entry[]): Json | null {
  const object: Record<string, Json> = {};
  for (const [key, value] of entries) {
    if (Object.hasOwn(object, key)) return null;
    setField(object, key, value);
  }
  return object;
}

const GO_SYNTAX_KEY = /^[^\s:]+:/;
const HEX = /^0x[\da-f]+$/;
/** What `%#v` prints without quotes: a number, a nested value, or a call such as `(*T)(0xc0)` or `time.Date(…)`. */
const UNQUOTED = /* @__PURE__ */ new RegExp(
  `^(?:-?\\d[\\d.e+-]*|0x[\\da-f]+|NaN|[-+]Inf|&?${TYPE_NAME}\\{[^]*\\}|[^]*\\))$`,
);

/** Reads what `%#v` prints. That verb quotes its strings, so a bare word shows that something else printed the text. */
function readGoSyntax(inside: OutlinedText, type: string): Json | null {
  const parts = split(inside, ', ');
  const hasKeys = parts.every(({ outline }) => GO_SYNTAX_KEY.test(outline));
  if (!hasKeys && (type === '' || type.startsWith('map['))) return null;
  const entries: Entry[] = [];
  for (const { text, outline } of parts) {
    const colon = hasKeys ? outline.indexOf(':') : -1;
    const entry = readEntry(text, colon, readGoSyntaxMember);
    if (entry[1] === text.slice(colon + 1).trim() && !UNQUOTED.test(entry[1])) return null;
    entries.push(entry);
  }
  return hasKeys ? toObject(entries) : entries.map(([, value]) => value);
}

function readGoSyntaxMember(text: string): Json {
  return HEX.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : readMember(text.trim());
}

const PROTOBUF_FIELD = /^[A-Z]\w*:(?! )/;
const BEFORE_PROTOBUF_FIELD = /,(?=[A-Z]\w*:)/;
const PROTOBUF_KEY = /^[^\s,]+: /;
const BEFORE_PROTOBUF_KEY = /,(?=[^\s,]+: )/;
const POINTER = /^\*(?=(?:0|-?[1-9]\d*|true|false)$)/;

/** Reads what protobuf's generated `String()` prints. The caller has removed the last comma. */
function readProtobuf(inside: OutlinedText, type: string): Json | null {
  const readValue = (text: string): Json => readMember(text.replace(POINTER, ''));
  if (type.startsWith('[')) return split(inside, ',').map(({ text }) => readValue(text));
  if (!type.startsWith('map[') && PROTOBUF_FIELD.test(inside.outline)) {
    const fields = split(inside, BEFORE_PROTOBUF_FIELD);
    return toObject(fields.map(({ text }) => readEntry(text, text.indexOf(':'), readValue)));
  }
  if (!PROTOBUF_KEY.test(inside.outline)) return null;
  const readAfterSpace = (text: string): Json => readValue(text.slice(1));
  const pairs = split(inside, BEFORE_PROTOBUF_KEY);
  return toObject(pairs.map(({ text, outline }) => readEntry(text, outline.indexOf(': '), readAfterSpace)));
}

const FIELD_NAME = /^[\p{L}_][\p{L}\d_]{0,200}:(?!\/\/)/u;
const CAPITAL = /^\p{Lu}/u;

/** Reads a struct as `%+v` prints it. Its strings have no quotes, and may hold spaces. */
function readPlainStruct(inside: OutlinedText): Json | null {
  const fields: Entry[] = [];
  let start = inside.text.length + 1;
  let fieldEnd = inside.text.length;
  // The words are read backwards, because a bare `name:` is a field only if another field or the end follows it.
  for (const { text: word } of split(inside, ' ').reverse()) {
    start -= word.length + 1;
    const name = FIELD_NAME.exec(word)?.[0];
    if (name === undefined || (name === word && start + word.length < fieldEnd)) continue;
    const written = inside.text.slice(start, fieldEnd);
    const field = readEntry(written, name.length - 1);
    const next = fields.at(-1);
    if (next !== undefined && typeof field[1] === 'string') {
      const mayHoldNext = CAPITAL.test(name) && !CAPITAL.test(next[0]);
      if (mayHoldNext || written.endsWith(',')) return null;
    }
    fields.push(field);
    fieldEnd = start - 1;
  }
  // `{localhost:80 x}` has no field names.
  if (fieldEnd >= 0 || (fields.length === 1 && !CAPITAL.test(inside.text))) return null;
  return toObject(fields.reverse());
}

const LAST_GROUP = /:(?:\{_*\}|(?:map)?\[_*\])$/;
/** In `10.0.0.1:80:up` or `fd00::1:up`, there is no way to tell which colon ends the key. */
const ADDRESS_AS_KEY = /^[\da-f.]*:[^:]*:/;

function readPlainMap(inside: OutlinedText): Json | null {
  const entries: Entry[] = [];
  for (const { text, outline } of split(inside, ' ')) {
    const colon = LAST_GROUP.exec(outline)?.index ?? (ADDRESS_AS_KEY.test(outline) ? -1 : outline.indexOf(':'));
    if (colon < 0) return null;
    entries.push(readEntry(text, colon));
  }
  return toObject(entries);
}

const EMPTY_OR_PUNCTUATED = /^$|[,;:]$/;
const NOT_A_LETTER = /\P{L}/u;

/** Reads each word as an item, unless the words may be prose. */
function readPlainSlice(inside: OutlinedText): Json | null {
  const words = split(inside, ' ');
  const items: Json[] = [];
  for (const { text } of words) {
    const item = readMember(text);
    if (EMPTY_OR_PUNCTUATED.test(text) || (words.length > 1 && item === text && !NOT_A_LETTER.test(text))) return null;
    items.push(item);
  }
  return items;
}
