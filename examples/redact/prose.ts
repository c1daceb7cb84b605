// Finds a field's value in text of no known grammar. In doubt a value runs on, since it is safe to mask too much.
import { parseGoValue } from 'klog-parser/go';
import { slice, type Excerpt } from './excerpt.js';
import type { Names } from './fields.js';

export interface Value extends Excerpt {
  readonly name: string;
  /** If the mask must be a string, as in JSON: its key's quotation mark, which shows how one is escaped there. */
  readonly quote?: Excerpt | undefined;
}

/** A word starts here, perhaps after an escape such as `\n` or `%3F`. */
const KEY_START = /(?:(?<!\w|\w-)|(?<=\\[nrt]|\\u00\w\w|%(?:25)?[\da-f]{2}))/.source;
/** From the name to the second key of a pair such as `{Name:TOKEN,Value:a}`, in Go, JSON or YAML. */
const PAIR = String.raw`(?<pair>\\{0,15}["']?(?:[,\s]|\\{1,16}[nt]){1,80}\\{0,15}["']?(?<valueKey>value))?`;
const SEPARATORS = [
  / *:| +=>? *|=>?|%(?:25)?3[ad]/.source,
  // `--token a`, and the same in a list of strings.
  String.raw`(?<=--\k<name>) (?!-)|(?<=--\k<name>\\{0,15}["']),? ?(?=\\{0,15}["'][^-])`,
  // An environment variable as `%v` prints it: `{TOKEN a nil}`.
  String.raw`(?<=\{\k<name>) (?=\S+ <?nil>?\})`,
];
const SEPARATOR = String.raw`${PAIR}(?<quote>\\{0,15}["']|%22)?(?<separator>${SEPARATORS.join('|')})`;
/** At any level of escaping. If it never closes, it takes the rest. */
const STRING = /(\\{0,15})(["'`])([^]*?(?<!\\)(?:\1\1\\\\)*(?=\1\2(?!\w))|[^]*)(?:\1\2)?/y;
/** Any other quote within a value is text, or closes the string that holds the value. */
const BEFORE_STRING = /(?<=[\s[({:,])|(?<==)(?=\\*["']\w)/y;
const CLOSING = /(?:,? ?[)\]}]|\\{0,15}["'])(?![^\s)\]}"'\\,;:.])/y;
/** How much of a value shows whether it is a secret. */
const JUDGED_LENGTH = 200;
const CLOSERS: Record<string, string> = { '{': '}', '[': ']', '(': ')' };

/** What shows that the next field has begun, in each syntax. */
const NEXT_FIELD = {
  /** `token=a&b=1` */
  assignment: /,?\s(?!\{)|[,;&][\w.-]+=(?!=)/y,
  /** `{"token": 1, "b": 2}` */
  json: /(?<![:\s])[, ]\s*\\*["']/y,
  /** `{Token:a b Port:1}`, `&T{Token:a,Port:1,}` and `T{Token:"a", port:1}` */
  struct: /(?:, ?| )[A-Z]\w*:(?!\/\/)|(?<=["}\])]), \w+:/y,
  /** `map[token:a b:1]` */
  map: /(?:, ?| )[\w./-]+:(?![ /])/y,
  /** `map[string]string{token: a,b: 1,}` and `{token: "a", b: 1}` */
  protobufMap: /(?:,|(?<="), )[^\s,]+: /y,
};

/** The values after `name=`, `name:`, `name: `, `"name":`, `--name ` and `Name:name,Value:`. */
export function* valuesInProse(prose: Excerpt, names: Names): Iterable<Value> {
  const { text } = prose;
  const search = new RegExp(`${KEY_START}(?<name>${names.pattern})${SEPARATOR}|[{}[\\]()"']`, 'gi');
  // Of the brackets and quotes that are open.
  const closers: string[] = [];
  for (let match; (match = search.exec(text));) {
    const { name, pair = '', valueKey, quote = '', separator = '' } = match.groups ?? {};
    if (name === undefined) {
      const opensQuote = /^\W?["']$/.test(text.charAt(match.index - 1) + match[0]);
      if (match[0] === closers.at(-1)) closers.pop();
      else if (match[0] in CLOSERS || opensQuote) closers.push(CLOSERS[match[0]] ?? match[0]);
      continue;
    }
    if (/["']/.exec(pair + quote)?.[0] === closers.at(-1)) closers.pop();
    const start = search.lastIndex;
    const closer = closers.at(-1);
    const isMember = separator.endsWith(':') && (closer === '}' || closer === ']');
    const outsideStruct = separator.endsWith(':') ? lineEnd(text, start) : NEXT_FIELD.assignment;
    const next = isMember ? nextMember(valueKey ?? name, quote, text.charAt(start)) : outsideStruct;
    const context = { next, closer, isMember };
    // A value that stays is searched for other names, so reading all of each would be quadratic.
    const frontEnd = findValueEnd(text.slice(0, start + JUDGED_LENGTH), start, context);
    if (!names.masks(name, toValue(name, slice(prose, start, frontEnd)).text)) continue;
    search.lastIndex = findValueEnd(text, start, context);
    const quoteStart = match.index + name.length + pair.length;
    const mark = quote ? slice(prose, quoteStart, quoteStart + quote.length) : undefined;
    yield toValue(name, slice(prose, start, search.lastIndex), mark);
  }
}

/** The value after a key of valid JSON. */
export function jsonValueEnd(json: string, start: number): number {
  return findValueEnd(json, start, { next: NEXT_FIELD.json, closer: '}', isMember: true });
}

/** A string keeps its quotes around the mask. */
export function toValue(name: string, written: Excerpt, quote?: Excerpt): Value {
  const start = written.text.search(/\S|$/);
  const string = matchAt(STRING, written.text, start);
  if (string?.[0] !== written.text.trim()) return { ...written, name, quote };
  const { 1: escapes = '', 3: inside = '' } = string;
  return { ...slice(written, start + escapes.length + 1, start + escapes.length + 1 + inside.length), name };
}

function nextMember(name: string, quote: string, afterColon: string): RegExp {
  if (quote !== '') return NEXT_FIELD.json;
  if (/^[A-Z]/.test(name)) return NEXT_FIELD.struct;
  return afterColon === ' ' ? NEXT_FIELD.protobufMap : NEXT_FIELD.map;
}

/** As in YAML, a value takes the lines that are indented under it. After a heading such as `data:`, it takes all. */
function lineEnd(text: string, start: number): RegExp {
  const before = text.slice(Math.max(0, start - 200), start);
  const indent = before.slice(before.lastIndexOf('\n') + 1).search(/[^ \t-]|$/);
  const newline = String.raw`\n(?![ \t]*\n|[ \t]{${indent}}(?:[ \t]|- ))`;
  const isHeading = matchAt(new RegExp(String.raw`\s*${newline}`, 'y'), text, start) !== null;
  return new RegExp(isHeading ? '$' : String.raw`, ?[\w./-]+: |${newline}`, 'y');
}

interface Context {
  readonly next: RegExp;
  /** Of the bracket or quote that holds the key. */
  readonly closer: string | undefined;
  /** A struct's string may start with a quote or a bracket. Elsewhere, a whole string or Go value is the value. */
  readonly isMember: boolean;
}

function findValueEnd(text: string, start: number, { next, closer, isMember }: Context): number {
  const valueStart = start + (matchAt(/ */y, text, start)?.[0].length ?? 0);
  const closers: string[] = [];
  let [at, nextField, mayBeWhole] = [start, next, !isMember];
  while (at < text.length) {
    const string = at === valueStart || matchAt(BEFORE_STRING, text, at) ? matchAt(STRING, text, at) : null;
    const closes = !string && closer !== undefined && matchAt(CLOSING, text, at)?.[0].endsWith(closer);
    if (closers.length === 0 && (closes || matchAt(nextField, text, at))) break;
    if (string && at === valueStart && mayBeWhole) return at + string[0].length;
    const piece = string?.[0] ?? text.charAt(at);
    at += piece.length;
    if (piece in CLOSERS) closers.push(CLOSERS[piece] ?? '');
    if (piece !== closers.at(-1)) continue;
    closers.pop();
    // The brackets of a type, as in `[]string{`, end nothing.
    if (closers.length > 0 || !mayBeWhole || /[^\s)\]}"'\\,;:.]/.test(text.charAt(at))) continue;
    if (parseGoValue(text.slice(valueStart, at)) !== null) break;
    [nextField, mayBeWhole] = [lineEnd(text, start), false];
  }
  return at;
}

function matchAt(sticky: RegExp, text: string, index: number): RegExpExecArray | null {
  sticky.lastIndex = index;
  return sticky.exec(text);
}
