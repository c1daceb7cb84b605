import type { KlogEntry } from '../../index.js';
import { describe } from '../../support/arguments.js';
import { objectRefs } from './object-refs.js';

/** A dot is part of a name only between letters or digits, as in `node-1.example.com`, and not at a sentence's end. */
const NAME_BEFORE = /(?:[\w-]|\w\.)$/;
const NAME_AFTER = /^(?:[\w-]|\.\w)/;

/**
 * Says whether an entry is about an object, which you give as `namespace/name` or as a name alone. It is if {@link
 * objectRefs} lists the object, or if the whole name appears in the message, a field's value or a Trace's step.
 * `shop/db-1` does not match `shop/db-10`.
 *
 * @example
 * ```ts
 * const aboutCart = parseKlog(text).filter((entry) => mentions(entry, 'shop/cart-0'));
 * console.log(aboutCart.length);
 * ```
 */
export function mentions(entry: KlogEntry, object: string): boolean {
  if (typeof object !== 'string' || object === '') {
    throw new TypeError(`object must be a name such as 'shop/cart-0' or 'node-1', but got ${describe(object)}.`);
  }
  return (
    objectRefs(entry).some(
      ({ namespace, name }) => object === name || (namespace !== null && object === `${namespace}/${name}`),
    ) || holdsName([entry.message, entry.fields, entry.trace?.steps], object)
  );
}

/** Whether any string in the value, at any depth, holds the whole name. */
function holdsName(value: unknown, name: string): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some((item) => holdsName(item, name));
  if (typeof value !== 'string') return false;
  for (let start = value.indexOf(name); start >= 0; start = value.indexOf(name, start + 1)) {
    const end = start + name.length;
    const before = value.slice(Math.max(0, start - 2), start);
    if (!NAME_BEFORE.test(before) && !NAME_AFTER.test(value.slice(end, end + 2))) return true;
  }
  return false;
}
