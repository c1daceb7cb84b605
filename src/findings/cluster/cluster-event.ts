import { isRecord, type KlogEntry, type KlogRecord, type Timestamp } from '../../index.js';
import { referenceField } from '../shared/reference-field.js';
import { nonEmpty, nonEmptyField } from '../shared/text.js';
import { toObjectRef, type ObjectRef } from './object-ref.js';
import { EVENT } from './wording.js';

/** An Event, as `kubectl get events` shows it. */
export interface ClusterEvent {
  readonly object: ObjectRef;
  readonly type: 'Normal' | 'Warning' | (string & {});
  readonly reason: string;
  readonly message: string;
  readonly timestamp: Timestamp;
}

/**
 * A Kubernetes Event that the component logged, which outlives the hour that the API keeps it.
 *
 * @example
 * ```ts
 * for (const event of parseKlog(text).map(clusterEvent)) {
 *   if (event?.type === 'Warning') console.log(event.object.name, event.reason, event.message);
 * }
 * ```
 */
export function clusterEvent(entry: KlogEntry): ClusterEvent | null {
  if (!isRecord(entry)) return null;
  return entry.message === EVENT.message ? structuredEvent(entry) : printfEvent(entry);
}

export function printfEvent({ message, timestamp }: KlogRecord): ClusterEvent | null {
  const object = EVENT.printfObject.exec(message);
  const rest = object && EVENT.printfTypeAndReason.exec(message);
  if (object === null || rest === null) return null;
  const [, kind, namespace, name = ''] = object;
  const [matched, type = '', reason = ''] = rest;
  return {
    object: { kind: nonEmpty(kind), namespace: nonEmpty(namespace), name },
    type,
    reason,
    message: message.slice(rest.index + matched.length),
    timestamp,
  };
}

function structuredEvent(record: KlogRecord): ClusterEvent | null {
  if (record.fields[EVENT.objectField] === undefined) return null;
  return {
    object: toObjectRef(nonEmptyField(record, EVENT.kindField), referenceField(record, EVENT.objectField) ?? ''),
    type: nonEmptyField(record, EVENT.typeField) ?? '',
    reason: nonEmptyField(record, EVENT.reasonField) ?? '',
    message: nonEmptyField(record, EVENT.messageField) ?? nonEmptyField(record, EVENT.noteField) ?? '',
    timestamp: record.timestamp,
  };
}
