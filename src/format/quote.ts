import type { Json } from '../model/fields.js';

const SHORT_ESCAPES: Readonly<Record<string, string>> = {
  '\x07': '\\a',
  '\b': '\\b',
  '\f': '\\f',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '\v': '\\v',
  '\\': '\\\\',
  '"': '\\"',
};
// Go prints letters, marks, numbers, punctuation, symbols and the ASCII space as they are.
const NEEDS_ESCAPE = /["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
const ESCAPED_IN_GO_JSON = /[<>&\u2028\u2029]/g;

/** Quotes as Go's `strconv.Quote` does. */
export function quote(text: string): string {
  return `"${text.replace(NEEDS_ESCAPE, (character) => SHORT_ESCAPES[character] ?? numericEscape(character))}"`;
}

function numericEscape(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [letter, digits] = code < 0x80 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
  return `\\${letter}${code.toString(16).padStart(digits, '0')}`;
}

/** Writes JSON as Go's `encoding/json` does. */
export function toGoJson(value: Json): string {
  if (typeof value === 'number') return numberText(value);
  if (typeof value !== 'object' || value === null) return withGoEscapes(JSON.stringify(value));
  if (Array.isArray(value)) return `[${value.map((item?: Json) => toGoJson(item ?? null)).join(',')}]`;
  const members = Object.entries<Json | undefined>(value as Record<string, Json>).flatMap(([key, member]) =>
    member === undefined ? [] : `${toGoJson(key)}:${toGoJson(member)}`,
  );
  return `{${members.join(',')}}`;
}

function withGoEscapes(json: string): string {
  return json.replace(ESCAPED_IN_GO_JSON, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function numberText(value: number): string {
  if (!Number.isFinite(value)) throw new RangeError(`A field holds ${value}, which JSON cannot. Pass it as a string.`);
  // Written out in full, a large float would be read back as a 64-bit integer's text.
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? value.toExponential() : String(value);
}
