/** A value that survives `JSON.stringify`. */
export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

/**
 * Quoted and `key=<` values are decoded strings. Unquoted JSON is parsed, except a number that
 * would lose digits: a whole value whose fraction ends in 0 (`1.10`), or an integer beyond 2^53 at
 * any depth, stays text. So does anything else (`&{A:1}`, `<nil>`). Of duplicate keys the last
 * wins. `__proto__` is an own key.
 * A Kubernetes object reference is `"ns/name"` in text logs and `{ name, namespace }` in JSON ones.
 */
export type Fields = { readonly [key: string]: Json | undefined };

export const NO_FIELDS: Readonly<Record<string, never>> = /* @__PURE__ */ Object.freeze({});

const SPARSE_INDEX = 2 ** 30;

/** Sets an own property, whatever a log calls it. */
export function setField<Value>(fields: Record<string, Value>, key: string, value: Value): void {
  const first = key.charCodeAt(0);
  if (first >= 0x30 && first <= 0x39) {
    // V8 gives the key `1000` an array of 12 KB, unless the object has once held a huge index.
    if (!(SPARSE_INDEX in fields)) {
      fields[SPARSE_INDEX] = value;
      Reflect.deleteProperty(fields, SPARSE_INDEX);
    }
  } else if (first === 0x5f && key === '__proto__') {
    Object.defineProperty(fields, key, { value, enumerable: true, writable: true, configurable: true });
    return;
  }
  fields[key] = value;
}
