import { isRecord, type KlogEntry, type KlogRecord, type Timestamp } from '../../index.js';
import { referenceField } from '../shared/reference-field.js';
import { nonEmpty, nonEmptyField } from '../shared/text.js';
import { toObjectRef, type ObjectRef } from './object-ref.js';
import { EVENT } from './wording.js';

/** An Event, as `kubectl get events` shows it. */
export interface ClusterEvent {
  /** The object that the Event is about. */
  readonly object: ObjectRef;
  /** Whether the Event is routine or a warning. */
  readonly type: 'Normal' | 'Warning' | (string & {});
  /** The Event's short name for what happened, such as `FailedCreate`. */
  readonly reason: string;
  /** The Event's description of what happened. */
  readonly message: string;
  /** When the Event was logged. */
  readonly timestamp: Timestamp;
}

/**
 * Reads a Kubernetes Event that a component logged, and returns `null` for any other entry. By default the API deletes
 * an Event after an hour, but the log still has it.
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
