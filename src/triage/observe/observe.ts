// The first stage: what one entry, of any logger, says about the health of its program.
import { slowRequest } from '../../findings/apiserver/index.js';
import { crashInputOf, type CrashInput } from '../../findings/cluster/crashes/crash-event.js';
import { findTypedError } from '../../findings/cluster/failure/error-types.js';
import { errorOf, openQuotes } from '../../findings/cluster/failure/failure-text.js';
import { isRoutine, readFailure, readText, type FailureReading } from '../../findings/cluster/failure/failure.js';
import { FAILURE } from '../../findings/cluster/wording.js';
import { MAX_TEXT_LENGTH } from '../../findings/shared/evidence.js';
import { collectorTime, readForeign } from '../../foreign/parse-foreign.js';
import { fieldText, type KlogEntry, type KlogRecord, type Timestamp } from '../../index.js';
import { maskWords } from '../../reducers/summaries/mask.js';
import { fileNameOf } from '../../reducers/summaries/template.js';
import { firstLine } from '../../support/strings.js';
import { undated } from '../../time/timestamps.js';
import * as WORDING from './wording.js';

/** What an entry has in common with its repeats. */
export interface Traits extends Pick<FailureReading, 'kind' | 'subject' | 'reason'> {
  readonly role: 'failure' | 'death' | 'start' | 'stop';
  /** Failures and deaths with one key are one problem. */
  readonly key: string;
  /** A `'hint'` is an info record or a line of plain text that only reads like a failure. */
  readonly level: 'error' | 'warning' | 'info' | 'hint';
  readonly isKlog: boolean;
  /** Whether its words say that it is harmless, or that it follows from something else. */
  readonly tone: 'harmless' | 'effect' | 'plain';
  /** Whether it gives an error of Go's, and not only a message. Other loggers give theirs in a field. */
  readonly hasError: boolean;
  /** What the record shows the thing that failed to be. Ports differ from cluster to cluster, and are no proof. */
  readonly target: 'etcd' | 'api-server' | 'grpc-server' | null;
}

/** What one entry says. For a start, `affected` is the address on which the program serves. */
export interface Observation extends Pick<FailureReading, 'affected' | 'text' | 'cause'> {
  readonly traits: Traits;
  readonly tallyKey: string;
}

/** An entry as triage reads it, which is as a record if any logger wrote it. */
export interface Reading extends CrashInput {
  /** The entry as evidence: a line that has no time at all stays text, as it does for `parseForeign`. */
  readonly entry: KlogEntry;
  readonly record: KlogRecord | null;
}

const MIN_SLOW_ETCD_MS = 1000;
/** A message that only mentions a failure further on is about something else, such as a status that it dumps. */
const HINT_LENGTH = 160;
/** These kinds are faults whatever else the record says, and often quote another program's words. */
const NEVER_HARMLESS = ['pod', 'rejected', 'quota', 'exhausted'];
const NO_TIME: Timestamp = /* @__PURE__ */ undated({ month: 1, day: 1, hour: 0, minute: 0, second: 0, microsecond: 0 });

export function readEntry(entry: KlogEntry): Reading {
  const record = entry.kind === 'record' ? entry : readForeign(entry, NO_TIME);
  const { crash, errorLine } = crashInputOf(record ?? entry);
  if (record === null) {
    const timestamp = errorLine && collectorTime(entry.envelope?.time ?? null);
    return { entry, record, crash, errorLine: errorLine && { ...errorLine, timestamp } };
  }
  if (record.timestamp !== NO_TIME) return { entry: record, record, crash, errorLine };
  return { entry, record, crash: crash && { ...crash, timestamp: null }, errorLine };
}

/** Deaths are left out, since it takes the lines around one to tell what it is: see {@link observeDeath}. */
export function observe({ entry, record, crash, errorLine }: Reading): Observation | null {
  if (record === null) {
    const isOwnLine = entry.format === 'unknown' && errorLine === null;
    return isOwnLine ? observeHint(entry, entry.message) : null;
  }
  if (crash !== null && crash.kind !== 'recovered') return null;
  if (record.trace !== null) return observeSlowEtcd(record);
  if (isRemark(record)) return observeRemark(record);
  const found = readFailure(record);
  if (found === null) {
    const mayHint = record.severity === 'info' && errorOf(record) === null;
    return observeTransition(record) ?? (mayHint ? observeHint(record, record.message) : null);
  }
  const level = record.severity === 'fatal' ? 'error' : record.severity;
  return toObservation(record, found, 'failure', level);
}

/** Most warnings hold no error, and need not be searched for one. */
function isRemark({ severity, format, message }: KlogRecord): boolean {
  const start = message.slice(0, HINT_LENGTH);
  return severity === 'warning' && format === 'printf' && !message.includes(': ') && !WORDING.FAILURE_WORD.test(start);
}

function observeRemark(record: KlogRecord): Observation {
  const text = firstLine(record.message.slice(0, HINT_LENGTH));
  const found = { kind: 'other', subject: null, reason: maskWords(text), affected: null, text, cause: '' };
  return toObservation(record, found, 'failure', 'warning');
}

/** A death joins the failure that it names, so that a process that dies of a refusal is part of that problem. */
export function observeDeath(entry: KlogEntry, message: string, origin: string | null): Observation {
  const found = readText(message.slice(0, MAX_TEXT_LENGTH));
  const death = toObservation(entry, found, 'death', 'error');
  const tone = WORDING.USUAL_EFFECT.test(found.text) && found.kind === 'other' ? 'effect' : 'plain';
  const key = `crash ${maskWords(message, 'cause').toLowerCase()} ${origin ?? ''}`;
  const crash = found.kind === 'other' ? { kind: 'crash', subject: origin, key } : {};
  return { ...death, traits: { ...death.traits, ...crash, tone } };
}

function observeSlowEtcd(record: KlogRecord): Observation | null {
  const request = (record.trace?.durationMs ?? 0) >= MIN_SLOW_ETCD_MS ? slowRequest(record) : null;
  if (request?.cause !== 'etcd') return null;
  const [reason, text] = ['slow requests', `${request.operation} took ${Math.round(request.durationMs)} ms`];
  const found = { kind: 'etcd', subject: null, reason, affected: null, text, cause: `slow requests, such as ${text}` };
  return toObservation(record, found, 'failure', 'warning');
}

function observeTransition(record: KlogRecord): Observation | null {
  const start = WORDING.STARTING.exec(record.message);
  if (start === null && !WORDING.STOPPING.test(record.message)) return null;
  const role = start === null ? 'stop' : 'start';
  const found = { kind: role, subject: null, reason: '', affected: start?.[1] ?? null, text: '', cause: '' };
  return toObservation(record, found, role, 'info');
}

/** A program may print an error with no header at all, which then stands alone or joins the message before it. */
function observeHint(entry: KlogEntry, message: string): Observation | null {
  const hasBareLine = entry.kind === 'text' ? message.includes(': ') : message.includes('\n');
  const start = message.slice(0, HINT_LENGTH);
  if (!hasBareLine && !WORDING.FAILURE_WORD.test(start)) return null;
  const text = message.slice(0, MAX_TEXT_LENGTH).trim();
  const isStated = FAILURE.opening.test(text) || WORDING.FAILURE_STATEMENT.test(firstLine(start));
  if (!isStated && findTypedError(openQuotes(text)) === null) return null;
  const found = readText(text);
  if (isRoutine(found)) return null;
  const level = entry.kind === 'text' && WORDING.COMMAND_ERROR.test(message) ? 'error' : 'hint';
  return toObservation(entry, { ...found, text: lineOfCause(found) }, 'failure', level);
}

function toObservation(
  entry: KlogEntry,
  found: FailureReading,
  role: Traits['role'],
  level: Traits['level'],
): Observation {
  const { kind, subject, reason, affected, text, cause } = found;
  const target = targetOf(entry, found);
  const key = `${kind} ${identityOf(entry, found, target)}`;
  const isKlog = entry.kind === 'record' && entry.format !== 'foreign';
  const hasError = kind !== 'other' || errorOf(entry) !== null || (entry.format !== 'foreign' && text.includes(': '));
  const traits = { role, key, kind, subject, reason, level, tone: toneOf(found, level), target, isKlog, hasError };
  return { traits, tallyKey: tallyKeyOf(traits), affected, text, cause };
}

/** The same for equal traits. */
export function tallyKeyOf({ key, subject, reason, level, tone, target, isKlog, hasError }: Traits): string {
  return [key, subject, reason, level, tone, target, isKlog, hasError].join('\n');
}

function targetOf(entry: KlogEntry, { kind, subject, text, cause }: FailureReading): Traits['target'] {
  const { ETCD, API_SERVER_POD, API_CALL, GRPC_DIAL } = WORDING;
  if (kind === 'pod') {
    return ETCD.pod.test(subject ?? '') ? 'etcd' : API_SERVER_POD.test(subject ?? '') ? 'api-server' : null;
  }
  if (kind === 'etcd' && ETCD.clientError.test(cause)) return null;
  const isEtcdsOwn = [fieldText(entry, 'logger'), entry.source?.file].some((name) =>
    ETCD.loggerOrSource.test(name ?? ''),
  );
  // etcd and its client warn of much that is routine, which has no kind.
  if (kind === 'etcd' || text.includes(ETCD.error) || (isEtcdsOwn && kind !== 'other')) return 'etcd';
  if (kind !== 'unreachable' && kind !== 'tls' && kind !== 'dns') return null;
  return API_CALL.test(text) ? 'api-server' : GRPC_DIAL.test(text) ? 'grpc-server' : null;
}

function lineOfCause({ text, cause }: FailureReading): string {
  return firstLine(text.slice(text.lastIndexOf('\n', text.indexOf(cause)) + 1));
}

/** Later lines are mostly another program's output, whose words say nothing of how this one took the failure. */
function toneOf({ kind, text: lines }: FailureReading, level: Traits['level']): Traits['tone'] {
  const text = firstLine(lines);
  // What a program logs as an error is not handled, even if the program then skips something.
  const isHandled = level !== 'error' && WORDING.HANDLED.test(text);
  if (!NEVER_HARMLESS.includes(kind) && (isHandled || WORDING.HARMLESS.test(text))) return 'harmless';
  const namesNothing = kind === 'other' || kind === 'pod' || kind === 'not-found';
  return namesNothing && WORDING.USUAL_EFFECT.test(text) ? 'effect' : 'plain';
}

/** What tells a failure from the others of its kind. Names that differ from run to run are left out. */
function identityOf(entry: KlogEntry, { kind, subject, reason }: FailureReading, target: Traits['target']): string {
  if (kind === 'other') return `${entry.kind === 'record' ? fileNameOf(entry) : ''} ${reason}`;
  if (subject === null) return (target === 'etcd' && kind !== 'tls') || kind === 'unauthorized' ? '' : reason;
  if (kind === 'pod') return subject.replace(WORDING.POD_SUFFIX, '');
  return kind === 'file' ? subject.replace(/[\da-f-]{8,}|\d{3,}/g, '*') : subject;
}
