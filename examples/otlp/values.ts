import type { Fields, Json } from 'klog-parser';

export interface KeyValue {
  readonly key: string;
  readonly value: object;
}

/** OTLP's `AnyValue`, in which null is the empty value. */
export function toAnyValue(value: Json): object {
  if (value === null) return {};
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number')
    return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(toAnyValue) } };
  return { kvlistValue: { values: toAttributes({}, value as Fields) } };
}

/** What is known of `own`, then the log's `fields`. Keys must be unique, so a field gives way to one of `own`. */
export function toAttributes(own: Fields, fields: Fields = {}): KeyValue[] {
  const known = new Map(Object.entries(own).filter(([, value]) => value !== null && value !== undefined));
  const logged = Object.entries(fields).map(
    ([key, value]) => [known.has(key) ? `klog.field.${key}` : key, value] as const,
  );
  return [...known, ...logged].map(([key, value = null]) => ({ key, value: toAnyValue(value) }));
}

/** Nanoseconds outgrow a number, so OTLP writes them as text. */
export function toUnixNano(epochMicros: number | null): string | undefined {
  return epochMicros === null ? undefined : String(BigInt(Math.round(epochMicros)) * 1000n);
}
