import type { NamedEntry, Reducer } from '../index.js';
import { toReducer } from '../reducers/core/reducer.js';
import { emptyTree, entriesOf, union, valueOf } from '../reducers/structures/tree.js';
import { describe } from '../support/arguments.js';
import { describeFindings, rankFindings } from './findings.js';
import { emptyLog, finishLog, mergeLogs, stepLog, type Log } from './log-state.js';
import { logsOf, withinLimit, type TriageState } from './memory-limit.js';
import { findProblems } from './problems.js';
import type { Triage } from './result.js';

/**
 * What is wrong in a bundle of logs. Each log's entries must come in order. Logs may follow each other, in any order,
 * or interleave.
 *
 * @example
 * ```ts
 * const named = parseKlog(text).map((entry) => ({ log: 'kubelet.log', entry }));
 * console.log(run(named, triage()).problems[0]?.title);
 * ```
 */
export function triage(): Reducer<NamedEntry, Triage> {
  return toReducer<TriageState, NamedEntry, Triage>({
    init: () => ({ logs: emptyTree(), current: null, finished: [], size: 0 }),
    step,
    merge: (a, b) =>
      withinLimit({
        logs: union(logsOf(a), logsOf(b), mergeLogs),
        current: null,
        finished: [...a.finished, ...b.finished],
        size: a.size + b.size,
      }),
    finish,
  });
}

function step(old: TriageState, input: NamedEntry, isOwned: boolean): TriageState {
  checkIsNamed(input);
  const state = isOwned ? old : { ...old };
  if (state.current?.name !== input.log) {
    state.logs = logsOf(state, isOwned);
    state.current = { name: input.log, log: valueOf(state.logs, input.log) ?? emptyLog() };
  }
  const { name, log } = state.current;
  const next = stepLog(log, input, isOwned, state);
  if (next !== log) state.current = { name, log: next };
  return withinLimit(state);
}

function checkIsNamed(input: unknown): void {
  const { log, entry } = (input ?? {}) as Partial<NamedEntry>;
  if (typeof log === 'string' && entry !== undefined) return;
  throw new TypeError(
    `triage takes { log, entry }, as from readLogs or entries.map((entry) => ({ log: 'name', entry })), but got ${describe(input)}.`,
  );
}

function finish(state: TriageState): Triage {
  const all = entriesOf(logsOf(state)).map(([name, log]) => finishLog(String(name), log));
  const logs = all.filter(hasKlogOrPanic);
  return {
    ...findProblems(logs),
    findings: rankFindings([...state.finished, ...logs.flatMap(describeFindings)]),
    logs: logs.map(({ name, summary }) => ({ name, ...summary })),
    unread: all.flatMap(({ name, unread }) => unread.map((diagnostic) => ({ log: name, diagnostic }))),
  };
}

/** A process may panic before it logs anything. `Error: ` alone could be any program's. */
function hasKlogOrPanic({ summary, crashes }: Log): boolean {
  return summary.records > 0 || crashes.some(({ crash }) => crash.kind === 'panic');
}
