import { setField } from '../../model/fields.js';
import { detachString } from '../../support/strings.js';

/** No entry nests this deep. The limit stops a caller's linked list from overflowing the stack. */
const MAX_COPY_DEPTH = 256;
const STARTS_WITH_DIGIT = /^\d/;

/**
 * Makes a deep copy of plain data. A string that was sliced from a chunk of input keeps the whole chunk in memory, and
 * the copy's strings do not. Class instances are kept as they are.
 */
export function detach<Value>(value: Value): Value {
  return copy(value, new Map(), 0) as Value;
}

function copy(value: unknown, copies: Map<object, unknown>, depth: number): unknown {
  if (typeof value === 'string') return detachString(value);
  if (typeof value !== 'object' || value === null || depth > MAX_COPY_DEPTH) return value;
  const known = copies.get(value);
  if (known !== undefined) return known;

  if (Array.isArray(value)) {
    const items: unknown[] = [];
    copies.set(value, items);
    for (const item of value) items.push(copy(item, copies, depth + 1));
    return items;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const original = value as Record<string, unknown>;
  const keys = Object.keys(original);
  // Spreading is the fastest way to copy, but for an integer key V8 may allocate a huge array, which `setField` avoids.
  // Integer keys are listed first, so it is enough to test the first key.
  const isSpread = !STARTS_WITH_DIGIT.test(keys[0] ?? '');
  const members: Record<string, unknown> = isSpread ? { ...original } : {};
  copies.set(value, members);
  for (const key of keys) {
    const member = original[key];
    if (!isSpread || typeof member === 'string' || typeof member === 'object') {
      setField(members, key, copy(member, copies, depth + 1));
    }
  }
  return members;
}
