// What is kept of one log.
import { slowRequest } from '../findings/apiserver/index.js';
import { crashEvent, errorLine } from '../findings/cluster/crashes/crash-event.js';
import { crashes, failure, type Crash, type Failure } from '../findings/cluster/index.js';
import { CRASH } from '../findings/cluster/wording.js';
import { summary, type Diagnostic, type KlogRecord, type NamedEntry } from '../index.js';
import type { ReducerState, Summary, Timestamp } from '../index.js';
import { toFold } from '../reducers/core/reducer.js';
import { detach } from '../reducers/structures/copy.js';
import { emptyTree, entriesOf, union, update, valueOf, type Key, type Tree } from '../reducers/structures/tree.js';
import { maskWords } from '../reducers/summaries/mask.js';
import { addOccurrence, listEpisodes, locationOf, mergeEpisodes } from './episodes.js';
import type { Episode, Episodes, Location, Occurrence } from './episodes.js';
import { logFindings, mayHoldFinding, type LogFindings } from './findings.js';

export interface LogState {
  summary: ReducerState;
  crashes: ReducerState;
  /** Where each crash was first seen, by its masked message. */
  crashLocations: Tree<Location>;
  /** `null` until a record may hold one: most logs have none. */
  findings: ReducerState | null;
  episodes: Episodes;
  /** When a process started or stopped: each pid's first record, and a minute's first that speaks of shutting down. */
  transitions: Tree<Timestamp>;
  lastPid: number | null;
  /** By code. */
  unread: Tree<Diagnostic>;
}

/** All that one log says. */
export interface Log {
  readonly name: string;
  readonly summary: Summary;
  readonly crashes: { readonly crash: Crash; readonly first: Location }[];
  readonly findings: LogFindings | null;
  readonly episodes: { readonly key: string; readonly episode: Episode }[];
  readonly transitions: Timestamp[];
  readonly unread: Diagnostic[];
}

/** These say that there may be records that the parser could not see. */
const UNREAD: readonly Diagnostic['code'][] = [
  'compressed-input',
  'export-file',
  'joined-lines',
  'lines-missed',
  'no-log-text',
  'unknown-wrapper',
  'unreadable-file',
  'wrong-encoding',
  'wrong-line-ends',
];
const MIN_SLOW_ETCD_MS = 1000;
const SHUTTING_DOWN = 'Shutting down';
/** The verb may follow a symbol, and an error follows it. */
const GIVING_UP = /^(?:\S{1,3} {1,9})?(?:exiting|aborting|giving up)\b[^:\n]{0,100}: /i;
/** The kind of such an episode. It is a crash if the log ends with it. */
export const GAVE_UP = 'gave-up';

export const FOLDS = /* @__PURE__ */ createFolds();

function createFolds() {
  return { summary: toFold(summary()), crashes: toFold(crashes()), findings: toFold(logFindings()) };
}

export function emptyLog(): LogState {
  return {
    summary: FOLDS.summary.init(),
    crashes: FOLDS.crashes.init(),
    crashLocations: emptyTree(),
    findings: null,
    episodes: emptyTree(),
    transitions: emptyTree(),
    lastPid: null,
    unread: emptyTree(),
  };
}

/** Adds to `estimate` about how many characters the state grew by. */
export function stepLog(state: LogState, input: NamedEntry, isOwned: boolean, estimate: { size: number }): LogState {
  const { entry } = input;
  const log = isOwned ? state : { ...state };
  log.summary = FOLDS.summary.step(log.summary, entry, isOwned);
  log.crashes = FOLDS.crashes.step(log.crashes, entry, isOwned);
  for (const diagnostic of entry.diagnostics) {
    if (!UNREAD.includes(diagnostic.code)) continue;
    log.unread = update(log.unread, diagnostic.code, (_, old) => old ?? detach(diagnostic), isOwned);
  }

  const crash = crashEvent(entry);
  const message = (crash ?? errorLine(entry))?.message;
  if (message !== undefined) {
    log.crashLocations = update(log.crashLocations, maskWords(message), (_, old) => old ?? locationOf(input), isOwned);
    estimate.size += 2000;
  }
  if (entry.kind === 'text') return log;

  if (entry.pid !== log.lastPid && entry.pid !== null) {
    log.lastPid = entry.pid;
    noteTransition(log, entry.pid, entry.timestamp, isOwned);
    estimate.size += 200;
  }
  if (entry.message.startsWith(SHUTTING_DOWN)) {
    const { month, day, hour, minute } = entry.timestamp;
    noteTransition(log, `${month}-${day} ${hour}:${minute}`, entry.timestamp, isOwned);
    estimate.size += 200;
  }
  if (mayHoldFinding(entry)) {
    log.findings = FOLDS.findings.step(log.findings ?? FOLDS.findings.init(), entry, isOwned);
    estimate.size += entry.trace === null ? 100 : 1000;
  }
  // A death counts through `crashes`, which sees each one once.
  const occurrence = crash === null || crash.kind === 'recovered' ? occurrenceIn(input, entry) : null;
  if (occurrence !== null) log.episodes = addOccurrence(log.episodes, occurrence, isOwned, estimate);
  return log;
}

function noteTransition(log: LogState, key: Key, time: Timestamp, isOwned: boolean): void {
  log.transitions = update(log.transitions, key, (_, old) => old ?? time, isOwned);
}

function occurrenceIn(input: NamedEntry, record: KlogRecord): Occurrence | null {
  const found = record.trace === null ? (givingUp(record) ?? failure(record)) : slowEtcdRequest(record);
  return (
    found && { kind: found.kind, subject: found.subject, reason: found.reason, affected: found.affected, input, record }
  );
}

function slowEtcdRequest(record: KlogRecord): Failure | null {
  const request = (record.trace?.durationMs ?? 0) >= MIN_SLOW_ETCD_MS ? slowRequest(record) : null;
  return request?.cause === 'etcd' ? { kind: 'etcd', subject: null, reason: 'slow requests', affected: null } : null;
}

/** A command may say why it ends in a mere warning. */
function givingUp({ severity, message }: KlogRecord): Failure | null {
  if (severity === 'info' || !GIVING_UP.test(message)) return null;
  return { kind: GAVE_UP, subject: null, reason: maskWords(message, 'cause'), affected: null };
}

export function mergeLogs(a: LogState, b: LogState): LogState {
  const earlier = <Value>(value: Value): Value => value;
  return {
    summary: FOLDS.summary.merge(a.summary, b.summary),
    crashes: FOLDS.crashes.merge(a.crashes, b.crashes),
    crashLocations: union(a.crashLocations, b.crashLocations, earlier),
    findings: a.findings && b.findings ? FOLDS.findings.merge(a.findings, b.findings) : (a.findings ?? b.findings),
    episodes: mergeEpisodes(a.episodes, b.episodes),
    transitions: union(a.transitions, b.transitions, earlier),
    lastPid: b.lastPid ?? a.lastPid,
    unread: union(a.unread, b.unread, earlier),
  };
}

export function finishLog(name: string, log: LogState): Log {
  return {
    name,
    summary: FOLDS.summary.finish(log.summary),
    crashes: FOLDS.crashes.finish(log.crashes).flatMap((crash) => {
      const first = valueOf(log.crashLocations, maskWords(crash.message));
      return first === undefined || crash.message.includes(CRASH.orderly) ? [] : { crash, first };
    }),
    findings: log.findings && FOLDS.findings.finish(log.findings),
    episodes: listEpisodes(log.episodes),
    transitions: entriesOf(log.transitions).map(([, time]) => time),
    unread: entriesOf(log.unread).map(([, diagnostic]) => diagnostic),
  };
}
