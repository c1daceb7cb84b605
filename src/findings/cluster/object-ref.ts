import { nonEmpty } from '../shared/text.js';

/** A Kubernetes object, as a log names it. */
export interface ObjectRef {
  /** The kind of the object, such as `Pod` or `Node`; `null` if the log does not say. */
  readonly kind: string | null;
  /** The object's namespace; `null` if it has none or the log does not say. */
  readonly namespace: string | null;
  /** The object's name, without its namespace. */
  readonly name: string;
}

/** Reads `namespace/name`, or a name alone. */
export function toObjectRef(kind: string | null, reference: string): ObjectRef {
  const slash = reference.indexOf('/');
  return { kind, namespace: slash < 0 ? null : nonEmpty(reference.slice(0, slash)), name: reference.slice(slash + 1) };
}

/** Names an object as `Failure.affected` does, such as `job shop/cart`. */
export function describeObject({ kind, namespace, name }: ObjectRef): string {
  return `${kind?.toLowerCase() ?? 'object'} ${namespace === null ? '' : `${namespace}/`}${name}`;
}
