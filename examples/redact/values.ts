import { slice, unescaped, type Excerpt } from './excerpt.js';

/** Text to be masked. */
export interface Value {
  readonly excerpt: Excerpt;
  /** If the mask must be a JSON string: a quotation mark nearby, which shows how one is escaped there. */
  readonly quote: Excerpt | null;
}

/** Errors quote errors that quote JSON, but not without end. */
const MAX_ESCAPE_LEVELS = 4;
const QUOTED = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)"?|'([^'\n]*)'?/y;
const WORD = /[^\s"'\\,;&()[\]{}]*/y;
/** After `key: `, as in YAML and HTTP, a value may hold spaces. */
const PHRASE = /[^\n"'\\,()[\]{}]*/y;
const OPENS_COMPOUND = /(?:map|&?[\w.]{0,100}(?=\{))?[[{]/y;
const BRACKET_OR_STRING = /[[\]{}]|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;

/** The values after `key=`, `key:`, `key: ` and `"key":` in text of no known grammar, and in what it quotes. */
export function* valuesInProse(prose: Excerpt, namePattern: string): Iterable<Value> {
  const keys = new RegExp(`(?<!\\w|\\w-)(?:${namePattern})(?:(")\\s*:\\s*|"?=|(: +)|:)`, 'gi');
  const seen = new Set<number | undefined>();
  for (let level = 0, text = prose; level <= MAX_ESCAPE_LEVELS; level++) {
    for (let key; (key = keys.exec(text.text));) {
      const quoteAt = key.index + key[0].lastIndexOf('"');
      const quote = key[1] === undefined ? null : slice(text, quoteAt, quoteAt + 1);
      const { value, end } = valueAt(text, keys.lastIndex, quote, key[2] === undefined ? WORD : PHRASE);
      keys.lastIndex = end;
      // With its escapes gone, a value that was found before may seem to end elsewhere.
      const place = text.locate(key.index, key.index + 1)[0]?.start;
      if (value.excerpt.text === '' || seen.has(place)) continue;
      seen.add(place);
      yield value;
    }
    const inner = unescaped(text);
    if (inner === text) return;
    text = inner;
  }
}

/** A string's inside, all of a list, map or struct, or else a bare value. */
export function valueAt(
  outer: Excerpt,
  start: number,
  quote: Excerpt | null,
  bare = WORD,
): { value: Value; end: number } {
  const matchOf = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = start;
    return pattern.exec(outer.text);
  };
  const quoted = matchOf(QUOTED);
  if (quoted) {
    const excerpt = slice(outer, start + 1, start + 1 + (quoted[1] ?? quoted[2] ?? '').length);
    return { value: { excerpt, quote: null }, end: start + quoted[0].length };
  }
  const end = matchOf(OPENS_COMPOUND)
    ? compoundEnd(outer.text, start)
    : start + (matchOf(bare)?.[0].trimEnd().length ?? 0);
  return { value: { excerpt: slice(outer, start, end), quote }, end };
}

function compoundEnd(text: string, start: number): number {
  let depth = 0;
  for (const { 0: match, index } of text.slice(start).matchAll(BRACKET_OR_STRING)) {
    if (match === '[' || match === '{') depth++;
    else if ((match === ']' || match === '}') && --depth === 0) return start + index + 1;
  }
  return text.length;
}
