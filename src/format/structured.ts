import { describe } from '../model/arguments.js';
import type { Fields, Json } from '../model/fields.js';
import { quote, toGoJson } from './quote.js';

const UNWRITABLE_KEY = /["=\n]/;

/** `"message" key="text" n=3` */
export function formatStructured(message: string, fields: Fields): string {
  let text = quote(message);
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    if (UNWRITABLE_KEY.test(key)) {
      throw new RangeError(`klog cannot write the key ${describe(key)}. Remove its quotes, equals signs and newlines.`);
    }
    text += ` ${key}=${formatValue(value)}`;
  }
  return text;
}

function formatValue(value: Json): string {
  if (typeof value !== 'string') return toGoJson(value);
  if (!value.includes('\n')) return quote(value);
  const lines = value.split('\n');
  if (value.endsWith('\n')) {
    lines.pop();
    // A block shows its final newline only if it has one line or an empty last one; a quoted string always does.
    if (lines.length > 1 && lines.at(-1) !== '') return quote(value);
  }
  return `<\n\t${lines.join('\n\t')}\n >`;
}
