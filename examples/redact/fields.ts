// Finds the chosen fields of an entry. Its tokens say where a value ends, so that a mask breaks nothing.
import { tokenize, type Token } from 'klog-parser';
import { assemble, decode, slice, unescaped, type Excerpt } from './excerpt.js';
import { jsonValueEnd, toValue, valuesInProse, type Value } from './prose.js';
import { isHarmless, SECRET_ENDING } from './secrets.js';

const ANY_HEADER = 'I0101 00:00:00.000000       1 a.go:1] ';
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;
/** As it is, or as Go, JSON or rsyslog escapes it. */
// eslint-disable-next-line no-control-regex
const COLOR = /((?:\x1b|\\{1,16}(?:x1b|u001b|033)|#033)\[[\d;:]*[mK])/g;

/** The keys whose values are to be masked. Case does not count, since Go prints `token` as `Token` in a struct. */
export interface Names {
  readonly has: (key: string) => boolean;
  /** A chosen field is masked whatever it holds, and a secret's name unless its value is plainly no secret. */
  readonly masks: (key: string, value: string) => boolean;
  readonly occursIn: (text: string) => boolean;
  /** Matches any of them. */
  readonly pattern: string;
}

/** The chosen names, and those of secrets. */
export function toNames(chosenNames: readonly string[]): Names {
  const chosen = chosenNames.map(escapePattern).join('|') || '(?!)';
  const pattern = `${chosen}|(?:\\w[\\w-]{0,60})?(?:${SECRET_ENDING})`;
  const [isChosen, hasName] = [
    new RegExp(`^(?:${chosen})$`, 'i'),
    new RegExp(`^(?:${chosen})$|(?:${SECRET_ENDING})$`, 'i'),
  ];
  const anywhere = new RegExp(`${chosen}|${SECRET_ENDING}`, 'i');
  return {
    has: (key) => hasName.test(key),
    masks: (key, value) => isChosen.test(key) || (hasName.test(key) && !isHarmless(key, value)),
    occursIn: (text) => anywhere.test(text.replace(COLOR, '')),
    pattern,
  };
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** In `name="TOKEN" value="a"`, the string before the key `value` is the value's real name. */
function nameOf(key: string, previousString: string, names: Names): string {
  return /^value$/i.test(key) && names.has(previousString) ? previousString : key;
}

/** `entry` is without its envelopes. */
export function* valuesInEntry(entry: Excerpt, names: Names): Iterable<Value> {
  let key: Token | undefined;
  let previousValue = '';
  for (const token of multilineTokens(entry.text)) {
    const name = nameOf(unquoted(key?.text ?? ''), previousValue, names);
    const quote = key?.text.startsWith('"') ? slice(entry, key.start, key.start + 1) : undefined;
    const isBlock = token.kind === 'value' && /^<(?:\s|$)/.test(token.text);
    const end = isBlock && /\s>$/.test(token.text) ? token.end - 2 : token.end;
    const excerpt = slice(entry, isBlock ? token.start + 1 : token.start, end);
    const isKeysValue = token.kind === 'value' && key && (quote || token.start === key.end + 1);
    const value = isKeysValue && (isBlock ? { ...excerpt, name } : toValue(name, excerpt, quote));
    if (isKeysValue) previousValue = unquoted(token.text);
    if (token.kind === 'key') {
      key = token;
    } else if (value && names.masks(name, value.text)) {
      yield value;
      key = undefined;
    } else if (['value', 'message', 'text', 'trace-name'].includes(token.kind) && names.occursIn(excerpt.text)) {
      yield* isJson(excerpt.text) ? valuesInJson(excerpt, names) : valuesInText(excerpt, names);
    }
  }
}

function unquoted(text: string): string {
  return text.replace(COLOR, '').replace(/^"(.*)"$/, '$1');
}

export function valuesInText(text: Excerpt, names: Names): Iterable<Value> {
  const withoutColors = decode(text, COLOR, () => '');
  return valuesInProse(withoutColors, names);
}

/** `tokenize` gives a value or a message of several lines as several tokens. */
function multilineTokens(entry: string): Token[] {
  const joined: Token[] = [];
  for (const token of tokenize(entry)) {
    if (token.kind === 'newline') continue;
    const { start } = (joined.at(-1)?.kind === token.kind && joined.pop()) || token;
    joined.push({ ...token, start, text: entry.slice(start, token.end) });
  }
  return joined;
}

function* valuesInJson(json: Excerpt, names: Names): Iterable<Value> {
  const strings = new RegExp(JSON_STRING);
  let previous = '';
  for (let match; (match = strings.exec(json.text));) {
    const { 0: written, 1: colon = '', index } = match;
    const string = unescaped(slice(json, index + 1, index + written.length - colon.length - 1));
    const name = nameOf(string.text, previous, names);
    const flag = /^--([\w-]+)$/.exec(previous)?.[1];
    previous = string.text;
    if (colon !== '' && names.has(name)) {
      const end = jsonValueEnd(json.text, strings.lastIndex);
      const value = toValue(name, slice(json, strings.lastIndex, end), slice(json, index, index + 1));
      if (!names.masks(name, value.text)) continue;
      strings.lastIndex = end;
      yield value;
    } else if (colon === '' && flag !== undefined && !string.text.startsWith('-') && names.masks(flag, string.text)) {
      yield { ...string, name: flag };
    } else if (/^Trace\[\d+\]: "/.test(string.text)) {
      // The JSON format has a whole Trace block in `msg`. Behind a header, it has tokens.
      const block = { text: string.text, start: 0, end: string.text.length };
      yield* valuesInEntry(assemble(string, [{ text: ANY_HEADER, start: 0, end: 0 }, block]), names);
    } else if (names.occursIn(string.text)) {
      yield* valuesInText(string, names);
    }
  }
}

/** A Go string counts too, so escapes are not judged. */
function isJson(text: string): boolean {
  try {
    return /^[[{"]/.test(text) && Boolean(JSON.parse(text.replace(/\\./g, '__')));
  } catch {
    return false;
  }
}
