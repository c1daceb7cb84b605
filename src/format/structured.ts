import { describe } from '../support/arguments.js';
import type { Fields, Json } from '../model/fields.js';
import { HEADER_AFTER_CR } from './forgery.js';
import { quote, toGoJson } from './quote.js';

const UNWRITABLE_KEY = /["=\n]/;

/** Writes a message and its fields as `"message" key="text" n=3`. */
export function formatStructured(message: string, fields: Fields): string {
  // After a key that is empty or has a space, the parser may miss the start of a block and take its lines for records.
  const allowsBlocks = Object.keys(fields).every((key) => key !== '' && !key.includes(' '));
  let text = quote(message);
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    if (UNWRITABLE_KEY.test(key)) {
      throw new RangeError(`klog cannot write the key ${describe(key)}. Remove its quotes, equals signs and newlines.`);
    }
    text += ` ${key}=${formatValue(value, allowsBlocks)}`;
  }
  return text;
}

function formatValue(value: Json, allowsBlocks: boolean): string {
  if (typeof value !== 'string') return toGoJson(value);
  if (!allowsBlocks || !value.includes('\n') || HEADER_AFTER_CR.test(value)) return quote(value);
  const lines = value.split('\n');
  if (value.endsWith('\n')) {
    lines.pop();
    // A block keeps a value's final newline only if it has one line, or its last line is empty. A quoted string always
    // keeps it.
    if (lines.length > 1 && lines.at(-1) !== '') return quote(value);
  }
  return `<\n\t${lines.join('\n\t')}\n >`;
}
