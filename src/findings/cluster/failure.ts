import { errorCause, isRecord, type KlogEntry, type KlogRecord } from '../../index.js';
import { causeOfChain, errorField, NO_ERROR } from '../../reducers/summaries/error-cause.js';
import { maskWords } from '../../reducers/summaries/mask.js';
import { templateOf } from '../../reducers/summaries/template.js';
import { firstLine } from '../../support/strings.js';
import { leaseLine } from './lease-line.js';
import { podProblem, type PodProblem } from './pod-problems.js';
import { FAILURE, FAILURE_SIGNS } from './wording.js';

/** What one record says has failed. */
export interface Failure {
  readonly kind:
    | 'tls'
    | 'dns'
    | 'api-unavailable'
    | 'unreachable'
    | 'forbidden'
    | 'quota'
    | 'etcd'
    | 'not-found'
    | 'pod'
    | 'other'
    | (string & {});
  /** Never masked: the address, host name, API group, user, quota, missing object or pod. */
  readonly subject: string | null;
  /** Such as `connection refused` or `CrashLoopBackOff`, masked as `errorCause` does, so that repeats are equal. */
  readonly reason: string;
  /** What suffered from it, if the record says: `pod ns/name`, `webhook name` or `lease ns/name`. */
  readonly affected: string | null;
}

/** Enough for a message that dumps a whole container before its error. */
const MAX_TEXT_LENGTH = 20_000;
const UNKNOWN_REASON = 'unknown';
/** However deep a chain is quoted, its quotes become plain ones. */
const ESCAPE = /\\+("?)/g;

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
  if (!isRecord(entry)) return null;
  const { format, severity, message } = entry;
  const field = errorField(entry);
  const error = field === null || NO_ERROR.test(field) ? null : field;
  const pod = podProblem(entry);
  const isWarning = severity !== 'info' || (format === 'json' && message.startsWith(FAILURE.webhookWarning));
  if (!isWarning && error === null && pod === null) return null;
  // The address that a probe cannot reach is the pod's own.
  if (pod?.reason === 'ProbeFailed') return podFailure(pod);

  const text = (error === null ? message : `${message}: ${error}`).slice(0, MAX_TEXT_LENGTH);
  if (severity !== 'fatal' && FAILURE.routine.test(text)) return null;
  const named = namedFailure(text);
  if (named !== null) return { ...named, affected: pod === null ? affectedBy(entry, text) : `pod ${pod.pod}` };
  if (pod !== null) return podFailure(pod);
  if (severity !== 'error' && severity !== 'fatal') return null;
  const reason = errorCause(entry) ?? templateOf(entry);
  return { kind: 'other', subject: null, reason, affected: affectedBy(entry, text) };
}

/** The failure whose error type shows in a text. gRPC puts it on a later line. */
export function namedFailure(quoted: string): Omit<Failure, 'affected'> | null {
  const text = quoted.includes('\\') ? quoted.replace(ESCAPE, '$1') : quoted;
  for (const [kind, hint, sign] of FAILURE_SIGNS) {
    const match = text.includes(hint) ? sign.exec(text) : null;
    const parts = match?.groups;
    if (match === null || parts === undefined) continue;
    const subject = kind === 'tls' ? (FAILURE.host.exec(text)?.[1] ?? null) : subjectOf(parts);
    const reason =
      reasonOf(kind, parts.reason) ?? causeOfChain(withoutOuterQuote(text.slice(match.index + match[0].length)));
    return { kind, subject, reason: reason ?? UNKNOWN_REASON };
  }
  return null;
}

/** A chain that is read from its middle may run into the end of a string around it. */
function withoutOuterQuote(chain: string): string {
  const line = firstLine(chain);
  return line.split('"').length % 2 === 0 ? line.slice(0, line.lastIndexOf('"')) : line;
}

function subjectOf({ subject, group, version, resource, name }: Partial<Record<string, string>>): string | null {
  if (group !== undefined) return `${group}/${version ?? ''}`;
  return resource === undefined ? (subject ?? null) : `${resource} ${name ?? ''}`;
}

function reasonOf(kind: Failure['kind'], words: string | undefined): string | null {
  if (words === undefined) return null;
  // The resource is the point of a refusal, and there are few of them.
  return kind === 'forbidden' ? words.replace(' resource ', ' ').replaceAll('"', '') : maskWords(words, 'cause');
}

function podFailure({ pod, reason }: PodProblem): Failure {
  return { kind: 'pod', subject: pod, reason, affected: null };
}

function affectedBy(record: KlogRecord, text: string): string | null {
  const webhook = FAILURE.webhook.exec(text)?.[1];
  if (webhook !== undefined) return `webhook ${webhook}`;
  const lease = leaseLine(record)?.lease ?? null;
  return lease === null ? null : `lease ${lease}`;
}
