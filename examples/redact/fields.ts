import { tokenize, type Token } from 'klog-parser';
import { assemble, slice, unescaped, type Excerpt } from './excerpt.js';
import { valueAt, valuesInProse, type Value } from './values.js';

/** The keys whose values are to be masked. Case does not count, since Go prints `token` as `Token` in a struct. */
export interface Names {
  readonly has: (key: string) => boolean;
  readonly occursIn: (text: string) => boolean;
  /** Matches any of them. */
  readonly pattern: string;
}

const ANY_HEADER = 'I0101 00:00:00.000000       1 a.go:1] ';
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:\s*)?/g;

export function toNames(names: readonly string[]): Names {
  if (names.includes('')) throw new Error('--field needs a name.');
  const pattern = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  const exactly = new RegExp(`^(?:${pattern})$`, 'i');
  const anywhere = new RegExp(pattern, 'i');
  return { has: (key) => exactly.test(key), occursIn: (text) => anywhere.test(text), pattern };
}

/** The chosen values of one entry without its envelopes. Tokens say where a value ends, so that a mask breaks nothing. */
export function* valuesInEntry(entry: Excerpt, names: Names): Iterable<Value> {
  let key: Token | undefined;
  for (const token of joinLines(tokenize(entry.text))) {
    const excerpt = slice(entry, token.start, token.end);
    const isQuotedKey = key?.text.startsWith('"') === true;
    if (token.kind === 'key') {
      key = names.has(token.text.replace(/^"(.*)"$/, '$1')) ? token : undefined;
    } else if (token.kind === 'value' && key && (isQuotedKey || token.start === key.end + 1)) {
      yield* wholeValue(excerpt, isQuotedKey ? slice(entry, key.start, key.start + 1) : null);
      key = undefined;
    } else if (['value', 'message', 'text', 'trace-name'].includes(token.kind)) {
      yield* valuesInToken(excerpt, names);
    }
  }
}

/** A value or a message of several lines comes as several tokens. */
function joinLines(tokens: Iterable<Token>): Token[] {
  const joined: Token[] = [];
  for (const token of tokens) {
    if (token.kind === 'newline') continue;
    const last = joined.at(-1);
    if (last?.kind === token.kind) joined[joined.length - 1] = { ...last, end: token.end };
    else joined.push(token);
  }
  return joined;
}

function wholeValue(value: Excerpt, quote: Excerpt | null): Value[] {
  const { text } = value;
  if (text.startsWith('"'))
    return [{ excerpt: slice(value, 1, isQuoted(text) ? text.length - 1 : text.length), quote: null }];
  if (!/^<(?:\s|$)/.test(text)) return [{ excerpt: value, quote }];
  // A block keeps its lines and their indents, which rsyslog writes as `#011`.
  return [...text.replace(/^<| >$/g, ' ').matchAll(/#011|\S[^\n]*(?<! $)/g)]
    .filter(([line]) => line !== '#011')
    .map(({ 0: line, index }) => ({ excerpt: slice(value, index, index + line.length), quote: null }));
}

function valuesInToken(token: Excerpt, names: Names): Iterable<Value> {
  if (!names.occursIn(token.text)) return [];
  return isQuoted(token.text) || isJson(token.text) ? valuesInJson(token, names) : valuesInProse(token, names.pattern);
}

function* valuesInJson(json: Excerpt, names: Names): Iterable<Value> {
  const strings = new RegExp(JSON_STRING);
  for (let match; (match = strings.exec(json.text));) {
    const { 0: written, 1: colon = '', index } = match;
    const string = unescaped(slice(json, index + 1, index + written.length - colon.length - 1));
    if (colon !== '' && names.has(string.text)) {
      const { value, end } = valueAt(json, strings.lastIndex, slice(json, index, index + 1));
      yield value;
      strings.lastIndex = end;
    } else if (/^Trace\[\d+\]: "/.test(string.text)) {
      yield* valuesInTrace(string, names);
    } else {
      yield* valuesInProse(string, names.pattern);
    }
  }
}

/** The JSON format has a whole Trace block in `msg`. Behind a header, it has tokens. */
function valuesInTrace(block: Excerpt, names: Names): Iterable<Value> {
  const header = { text: ANY_HEADER, start: 0, end: 0 };
  return valuesInEntry(assemble(block, [header, { text: block.text, start: 0, end: block.text.length }]), names);
}

function isQuoted(text: string): boolean {
  return text.startsWith('"') && text.endsWith('"') && new RegExp(JSON_STRING.source, 'y').exec(text)?.[0] === text;
}

function isJson(text: string): boolean {
  try {
    return /^[[{]/.test(text) && Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}
