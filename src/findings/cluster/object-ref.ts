import { nonEmpty } from '../shared/text.js';

/** A Kubernetes object, as a log names it. */
export interface ObjectRef {
  /** Such as `Pod`, `Node` or `Deployment`; `null` if the log does not say. */
  readonly kind: string | null;
  readonly namespace: string | null;
  readonly name: string;
}

/** Reads `namespace/name`, or a name alone. */
export function toObjectRef(kind: string | null, reference: string): ObjectRef {
  const slash = reference.indexOf('/');
  return { kind, namespace: slash < 0 ? null : nonEmpty(reference.slice(0, slash)), name: reference.slice(slash + 1) };
}
