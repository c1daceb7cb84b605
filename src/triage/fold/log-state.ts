// The second stage: all that is kept of one log, as plain data that merges.
import { crashRows } from '../../findings/cluster/crashes/crashes.js';
import { evidenceOf } from '../../findings/shared/evidence.js';
import { summary, type Diagnostic, type NamedEntry, type ReducerState, type Timestamp } from '../../index.js';
import { toFold } from '../../reducers/core/reducer.js';
import { detach } from '../../reducers/structures/copy.js';
import { emptyTree, entriesOf, union, update, type Tree } from '../../reducers/structures/tree.js';
import { rangeOfTimes } from '../../reducers/summaries/time-range.js';
import { observe, readEntry, type Reading } from '../observe/observe.js';
import { detachString } from '../../support/strings.js';
import { mayHoldFinding } from '../findings/reducers.js';
import { mergeFindings, NO_FINDINGS, stepFindings, type FindingsState } from '../findings/state.js';
import { addToTally, emptyTally, isTransition, mergeTallies, withTime, type Tally } from './tally.js';

export interface LogState {
  /** Of the entries as they came, so its records are klog's. */
  summary: ReducerState;
  foreignRecords: number;
  /** The times of those, which may be in another zone than klog's. */
  foreignRange: ReducerState;
  unreadLines: number;
  /** The collector's time of the latest of those, as written. It shows that the program was still running. */
  lastUnreadTime: string | null;
  /** Of the latest record of any logger. */
  lastTime: Timestamp | null;
  tallies: Tree<Tally>;
  crashes: ReducerState;
  findings: FindingsState;
  /** By code. */
  unread: Tree<Diagnostic>;
}

export interface NamedLog {
  readonly name: string;
  readonly log: LogState;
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

export const FOLDS = /* @__PURE__ */ createFolds();

function createFolds() {
  return { summary: toFold(summary()), range: toFold(rangeOfTimes()), crashes: toFold(crashRows()) };
}

export function emptyLog(): LogState {
  return {
    summary: FOLDS.summary.init(),
    foreignRecords: 0,
    foreignRange: FOLDS.range.init(),
    unreadLines: 0,
    lastUnreadTime: null,
    lastTime: null,
    tallies: emptyTree(),
    crashes: FOLDS.crashes.init(),
    findings: NO_FINDINGS,
    unread: emptyTree(),
  };
}

/** What takes memory in all the logs together. Each figure is at least as high as the true one. */
export interface Totals {
  /** The episodes of failures, of which each holds an entry. */
  episodes: number;
  /** The pods, stalls, starts and caches that the findings hold. */
  rows: number;
}

/** Adds to `total` what the entry may add to the log. */
export function stepLog(state: LogState, input: NamedEntry, isOwned: boolean, total: Totals): LogState {
  const log = isOwned ? state : { ...state };
  const reading = readEntry(input.entry);
  const { entry, record } = reading;
  for (const diagnostic of entry.diagnostics) {
    if (!UNREAD.includes(diagnostic.code)) continue;
    log.unread = update(log.unread, diagnostic.code, (_, old) => old ?? detach(diagnostic), isOwned);
  }
  log.lastTime = entry.timestamp ?? log.lastTime;
  log.crashes = FOLDS.crashes.step(log.crashes, withEvidence(reading, input), isOwned);

  if (record?.format === 'foreign') {
    log.foreignRecords++;
    log.foreignRange = FOLDS.range.step(log.foreignRange, entry, isOwned);
  } else if (record !== null && mayHoldFinding(record)) {
    log.findings = stepFindings(log.findings, record, isOwned);
    total.rows++;
  } else if (record === null && entry.format !== 'blank' && entry.format !== 'go-panic') {
    log.unreadLines++;
    if (entry.envelope?.time) log.lastUnreadTime = detachString(entry.envelope.time);
  }
  // A caller may have run `parseForeign` already.
  if (input.entry.format !== 'foreign') log.summary = FOLDS.summary.step(log.summary, input.entry, isOwned);

  const observation = observe(reading);
  if (observation === null) return log;
  const add = (_: boolean, old = emptyTally(observation.traits)): Tally => {
    const episodesBefore = old.episodes.length;
    const tally = addToTally(old, observation.affected, log.lastTime, () => evidenceOf(input, entry), isOwned);
    if (!isTransition(tally.traits)) total.episodes += tally.episodes.length - episodesBefore;
    return tally;
  };
  log.tallies = update(log.tallies, observation.tallyKey, add, isOwned);
  return log;
}

function withEvidence(reading: Reading, input: NamedEntry): Reading {
  const { entry, crash, errorLine } = reading;
  if (crash === null && errorLine === null) return reading;
  const evidence = evidenceOf(input, entry);
  return { ...reading, crash: crash && { ...crash, evidence }, errorLine: errorLine && { ...errorLine, evidence } };
}

export function mergeLogs(earlier: LogState, later: LogState): LogState {
  const addTally = (tallies: Tree<Tally>, [key, tally]: [string | number, Tally]): Tree<Tally> => {
    const timed = withTime(tally, earlier.lastTime);
    return update(tallies, key, (isNew, old) => (isNew ? timed : mergeTallies(old, timed)), false);
  };
  return {
    summary: FOLDS.summary.merge(earlier.summary, later.summary),
    foreignRecords: earlier.foreignRecords + later.foreignRecords,
    foreignRange: FOLDS.range.merge(earlier.foreignRange, later.foreignRange),
    unreadLines: earlier.unreadLines + later.unreadLines,
    lastUnreadTime: later.lastUnreadTime ?? earlier.lastUnreadTime,
    lastTime: later.lastTime ?? earlier.lastTime,
    tallies: entriesOf(later.tallies).reduce(addTally, earlier.tallies),
    crashes: FOLDS.crashes.merge(earlier.crashes, later.crashes),
    findings: mergeFindings(earlier.findings, later.findings),
    unread: union(earlier.unread, later.unread, (first) => first),
  };
}
