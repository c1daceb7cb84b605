import type { Fields, Json, KlogEntry } from 'klog-parser';

export interface KeyValue {
  readonly key: string;
  readonly value: object;
}

/** OTLP's `AnyValue`, in which null is the empty value. */
export function toAnyValue(value: Json): object {
  if (value === null) return {};
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (Number.isSafeInteger(value)) return { intValue: String(value) };
  if (typeof value === 'number') return { doubleValue: value };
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

/** Who wrote an entry. Backends list by service, so without a better name it is the file's. */
export function toResource({ envelope }: KlogEntry, service: string | undefined, fileName: string | null): KeyValue[] {
  const fileStem = fileName?.replace(/(?:\.log)?(?:\.gz)?$/, '');
  return toAttributes({
    'service.name': service ?? envelope?.container ?? envelope?.program ?? fileStem ?? 'unknown_service',
    'k8s.namespace.name': envelope?.namespace,
    'k8s.pod.name': envelope?.pod,
    'k8s.container.name': envelope?.container,
    'host.name': envelope?.host,
  });
}

/** Nanoseconds outgrow a number, so OTLP writes them as text. */
export function toUnixNano(epochMicros: number | null): string | undefined {
  return epochMicros === null ? undefined : String(BigInt(Math.round(epochMicros)) * 1000n);
}
