import { isRecord, type Json, type KlogEntry, type KlogRecord } from '../../index.js';
import { nonEmpty, nonEmptyField } from '../shared/text.js';
import { printfEvent } from './cluster-event.js';
import { toObjectRef, type ObjectRef } from './object-ref.js';
import { podProblem } from './pod-problems.js';
import { EVENT, KIND_BY_FIELD, POD } from './wording.js';

const POD_KIND = 'Pod';
/**
 * Matches `name` or `namespace/name`. It rules out a file's path, which has more slashes or starts with a dot, and a
 * printed struct.
 */
const REFERENCE = /^(?:[A-Za-z\d][\w.-]*\/)?[A-Za-z\d][\w.:@-]*$/;

/**
 * Lists the Kubernetes objects that a record is about, each once. Use it to follow one pod or node through several
 * logs.
 *
 * @example
 * ```ts
 * const aboutCart = parseKlog(text).filter((entry) => objectRefs(entry).some(({ name }) => name === 'cart-0'));
 * console.log(aboutCart.length);
 * ```
 */
export function objectRefs(entry: KlogEntry): ObjectRef[] {
  if (!isRecord(entry)) return [];
  const event = printfEvent(entry);
  const problem = podProblem(entry);
  const named = [
    ...(event === null || event.object.name === '' ? [] : [event.object]),
    ...mentionedPods(entry.message),
    ...(problem === null ? [] : referencesIn(problem.pod, POD_KIND)),
    ...fieldReferences(entry),
  ];
  if (named.length < 2) return named;
  return [...new Map(named.map((object) => [JSON.stringify(object), object])).values()];
}

function mentionedPods(text: string): ObjectRef[] {
  if (!text.includes('_')) return [];
  return Array.from(text.matchAll(POD.mention), ([, name = '', namespace = null]) => ({
    kind: POD_KIND,
    namespace,
    name,
  }));
}

function fieldReferences(record: KlogRecord): ObjectRef[] {
  return Object.entries(record.fields).flatMap(([key, value]) => {
    const name = key.toLowerCase();
    if (name === EVENT.objectField) return referencesIn(value, nonEmptyField(record, EVENT.kindField));
    return Object.hasOwn(KIND_BY_FIELD, name) ? referencesIn(value, KIND_BY_FIELD[name] ?? null) : [];
  });
}

function referencesIn(value: Json | undefined, kind: string | null): ObjectRef[] {
  if (typeof value === 'string') return referencesInText(value, kind);
  if (Array.isArray(value)) return value.flatMap((item: Json) => referencesIn(item, kind));
  const { name, namespace = '', ...others } = Object(value) as Record<string, unknown>;
  const isReference = typeof name === 'string' && typeof namespace === 'string' && Object.keys(others).length === 0;
  return isReference && name !== '' ? [{ kind, namespace: nonEmpty(namespace), name }] : [];
}

/**
 * Older versions of klog wrote a list as `[a/b c/d]`, and the first kubelets with structured logs wrote a pod as
 * `name_namespace(uid)`.
 */
function referencesInText(text: string, kind: string | null): ObjectRef[] {
  const items = text.startsWith('[') && text.endsWith(']') ? text.slice(1, -1).split(' ') : [text];
  if (items.every((item) => REFERENCE.test(item))) return items.map((item) => toObjectRef(kind, item));
  return kind === POD_KIND && !text.includes(' ') ? mentionedPods(text) : [];
}
