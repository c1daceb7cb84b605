import * as fc from 'fast-check';
import type { Fields, Json } from '../index.js';

const WORDS = ['pod', 'lease', 'sync', 'failed', 'node-7', '10.0.0.1:443', 'a/b', '(x)', 'größe', '日本', '🚀', '50%'];
/**
 * A message's later lines start with one of these. One that starts with an emoji or a number may be taken for another
 * program's output.
 */
const PLAIN_WORDS = ['pod', 'lease', 'sync', 'größe', '日本'];
const AWKWARD = [
  '"',
  '\\',
  ' ',
  '=',
  '\t',
  '\n',
  '\r',
  '<',
  '>',
  '{',
  ']',
  '\0',
  '\x1b[0m',
  '\u2028',
  '\ufeff',
  ' k=v',
  ' > ',
];
const KEYS = [
  'err',
  'pod',
  'audit-ID',
  'example.com/name',
  'items[0]',
  'größe',
  '404',
  '__proto__',
  'constructor',
  'n',
];

/** One line that no reader takes for anything but prose. */
export function prose(): fc.Arbitrary<string> {
  return fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 6 }).map((words) => words.join(' '));
}

/** Prose of up to three lines, whose later lines show no sign of another writer. */
export function paragraph(): fc.Arbitrary<string> {
  const laterLine = fc
    .tuple(fc.constantFrom('\n', '\n\t', '\n  ', '\n\n'), fc.constantFrom(...PLAIN_WORDS), prose())
    .map(([lineBreak, opening, rest]) => `${lineBreak}${opening} ${rest}`);
  return fc.tuple(prose(), fc.array(laterLine, { maxLength: 2 })).map(([first, later]) => first + later.join(''));
}

/** Text that needs quoting: quotes, escapes, newlines and control characters. */
export function anyText(): fc.Arbitrary<string> {
  return fc.array(fc.constantFrom(...WORDS, ...AWKWARD), { maxLength: 8 }).map((parts) => parts.join(''));
}

export function fields(): fc.Arbitrary<Fields> {
  return objectOf(fc.oneof(anyText(), prose(), json(2)));
}

function json(depth: number): fc.Arbitrary<Json> {
  // Adding zero turns -0, which JSON does not keep, into 0.
  const number = fc.oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true })).map((value) => value + 0);
  const scalar = fc.oneof(fc.constant(null), fc.boolean(), number, anyText());
  return depth === 0
    ? scalar
    : fc.oneof(scalar, fc.array(json(depth - 1), { maxLength: 3 }), objectOf(json(depth - 1)));
}

function objectOf(value: fc.Arbitrary<Json>): fc.Arbitrary<Record<string, Json>> {
  return fc
    .array(fc.tuple(fc.constantFrom(...KEYS), value), { maxLength: 4 })
    .map((pairs) => Object.fromEntries(pairs));
}
