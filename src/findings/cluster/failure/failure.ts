import { isRecord, type KlogEntry, type KlogRecord } from '../../../index.js';
import { causeAsWritten } from '../../../reducers/summaries/error-cause.js';
import { maskWords } from '../../../reducers/summaries/mask.js';
import { firstLine } from '../../../support/strings.js';
import { referenceField } from '../../shared/reference-field.js';
import { nonEmptyField } from '../../shared/text.js';
import { clusterEvent, type ClusterEvent } from '../cluster-event.js';
import { leaseLine } from '../lease-line.js';
import { describeObject } from '../object-ref.js';
import { podProblem, type PodProblem } from '../pod-problems.js';
import { FAILURE, NODE, POD } from '../wording.js';
import { findTypedError } from './error-types.js';
import { errorOf, failureText, openQuotes } from './failure-text.js';

/** What one record says has failed. */
export interface Failure {
  /** The type of the error. `'pod'` is any other problem of a pod, and `'other'` any other error. */
  readonly kind:
    | 'tls'
    | 'dns'
    | 'api-unavailable'
    | 'unreachable'
    | 'forbidden'
    | 'unauthorized'
    | 'rejected'
    | 'quota'
    | 'missing-kind'
    | 'exhausted'
    | 'address-in-use'
    | 'file'
    | 'etcd'
    | 'not-found'
    | 'node'
    | 'pod'
    | 'other'
    | (string & {});
  /** What failed, as it was written: the address, host name, API group, user, quota, missing object, pod, policy, path or node. */
  readonly subject: string | null;
  /** Why it failed, such as `connection refused`. It is masked as `errorCause` does, so that repeats are equal. */
  readonly reason: string;
  /**
   * What suffered from it, if the record says: `pod ns/name`, `webhook name`, `lease ns/name`, or the kind and name of
   * the object that a controller was working on.
   */
  readonly affected: string | null;
}

/** A failure, with the words that it was read from. */
export interface FailureReading extends Failure {
  /** The message and the error, with the chains that they quote opened. */
  readonly text: string;
  /** The part of the text that `reason` was made from. */
  readonly cause: string;
}

/**
 * What a record says has failed, and on what; `null` if nothing did. A guess, which may improve.
 *
 * @example
 * ```ts
 * for (const found of parseKlog(text).map(failure)) {
 *   if (found?.kind === 'unreachable') console.log(found.subject, found.reason);
 * }
 * ```
 */
export function failure(entry: KlogEntry): Failure | null {
  const found = isRecord(entry) ? readFailure(entry) : null;
  if (found === null) return null;
  const { kind, subject, reason, affected } = found;
  const isError = entry.severity === 'error' || entry.severity === 'fatal';
  return kind !== 'other' || isError || warningEvent(entry) !== null ? { kind, subject, reason, affected } : null;
}

/** As `failure`, but a mere warning is a failure of the kind `other` too. */
export function readFailure(record: KlogRecord): FailureReading | null {
  const pod = podProblem(record);
  const node = pod === null ? nodeFailure(record) : null;
  if (node !== null || (pod === null && !statesFailure(record))) return node;

  const text = failureText(record);
  // A probe that cannot connect is the pod's failure, and not that of an address.
  if (pod?.reason === 'ProbeFailed') return podFailure(pod, text);
  const found = readText(text);
  const isNoFailure = record.severity !== 'fatal' && isRoutine(found);
  if (pod === null) return isNoFailure ? null : { ...found, affected: affectedBy(record, found.text) };
  if (isNoFailure && pod.reason === 'FailedSync') return null;
  // A registry's 401 has nothing to do with the API server's.
  const isPodsOwn = isNoFailure || found.kind === 'other' || found.kind === 'unauthorized';
  return isPodsOwn ? podFailure(pod, text) : { ...found, affected: `pod ${pod.pod}` };
}

/** Only the cause counts where the error has a known type, so `[no space left, context canceled]` is not routine. */
export function isRoutine({ kind, text, cause }: FailureReading): boolean {
  return FAILURE.routine.test(kind === 'other' ? text : cause);
}

/** The failure in any text, such as the last words of a process. */
export function readText(quoted: string): FailureReading {
  const text = openQuotes(quoted);
  const { kind, subject, cause } = findTypedError(text) ?? {
    kind: 'other',
    subject: null,
    cause: openQuotes(causeAsWritten(quoted) ?? firstLine(quoted)),
  };
  // A refusal's resource, as in `cannot list pods`, stays unmasked: it matters, and there are few resources.
  const reason =
    kind === 'forbidden' ? cause.replace(' resource ', ' ').replaceAll('"', '') : maskWords(cause, 'cause');
  return { kind, subject, reason, affected: null, text, cause };
}

/** The JSON format does not mark a warning, so there the message's first word decides. */
function statesFailure(record: KlogRecord): boolean {
  const { severity, format, message } = record;
  if (severity !== 'info' || errorOf(record) !== null || warningEvent(record) !== null) return true;
  return format === 'json' && FAILURE.opening.test(message);
}

function warningEvent(entry: KlogEntry): ClusterEvent | null {
  const event = clusterEvent(entry);
  return event?.type === 'Warning' ? event : null;
}

function podFailure({ pod, reason }: PodProblem, text: string): FailureReading {
  return { kind: 'pod', subject: pod, reason, affected: null, text: openQuotes(text), cause: reason };
}

function nodeFailure(record: KlogRecord): FailureReading | null {
  const evicting = NODE.evicting.exec(record.message);
  if (evicting !== null) {
    const text = `${record.message} ${nonEmptyField(record, NODE.resourceField) ?? ''}`.trim();
    const cause = text.slice(evicting[0].length);
    return { kind: 'exhausted', subject: null, reason: cause, affected: null, text, cause };
  }
  const groups = NODE.notReady.exec(record.message)?.groups;
  const subject = groups && (groups.name ?? referenceField(record, NODE.field));
  if (groups?.cause === undefined || subject === undefined) return null;
  return {
    kind: 'node',
    subject,
    reason: groups.cause,
    affected: null,
    text: failureText(record),
    cause: groups.cause,
  };
}

function affectedBy(record: KlogRecord, text: string): string | null {
  for (const [kind, pattern] of FAILURE.affected) {
    const name = pattern.exec(text)?.[1];
    if (name !== undefined) return `${kind} ${name}`;
  }
  const lease = leaseLine(record)?.lease ?? null;
  if (lease !== null) return `lease ${lease}`;
  const pod = referenceField(record, POD.field);
  if (pod !== null) return `pod ${pod}`;
  const { kind, namespace, name } = warningEvent(record)?.object ?? reconciledBy(record);
  return kind === null || name === null ? null : describeObject({ kind, namespace, name });
}

/** controller-runtime names the object in three fields. */
function reconciledBy(record: KlogRecord): Record<'kind' | 'namespace' | 'name', string | null> {
  const [kind = null, namespace = null, name = null] = FAILURE.reconcilerFields.map((key) =>
    nonEmptyField(record, key),
  );
  return { kind, namespace, name };
}
