/**
 * A value that survives `JSON.stringify`.
 *
 * @category Entries
 */
export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

/**
 * The `key=value` pairs of a structured record.
 *
 * A quoted value or a `key=<` block is a decoded string, and a value without quotes is parsed as JSON. It stays text if
 * it is not JSON, such as `&{A:1}` or `<nil>`, or if a number would lose digits. That is so for a value such as `1.10`,
 * and for an integer beyond 2^53 at any depth.
 *
 * If a key occurs twice, the last value wins. `__proto__` is a key like any other. A reference to a Kubernetes object
 * is `"ns/name"` in text logs, and `{ name, namespace }` in JSON logs.
 *
 * @category Entries
 */
export type Fields = { readonly [key: string]: Json | undefined };

export const NO_FIELDS: Readonly<Record<string, never>> = /* @__PURE__ */ Object.freeze({});

const SPARSE_INDEX = 2 ** 30;

/** Sets an own property, even if its key is `__proto__`. */
export function setField<Value>(fields: Record<string, Value>, key: string, value: Value): void {
  const first = key.charCodeAt(0);
  if (first >= 0x30 && first <= 0x39) {
    // For a key such as `1000`, V8 allocates an array of 12 KB. An object that has once held a huge index uses a
    // dictionary instead.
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
