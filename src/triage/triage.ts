import type { NamedEntry, Reducer } from '../index.js';
import { toReducer } from '../reducers/core/reducer.js';
import { entriesOf } from '../reducers/structures/tree.js';
import { describe } from '../support/arguments.js';
import { explain } from './explain.js';
import { describeFailures, rankFindings } from './findings/describe.js';
import { finishFindings } from './findings/state.js';
import { emptyBundle, logsOf, mergeBundles, stepBundle, type BundleState } from './fold/bundle-state.js';
import { FOLDS, type NamedLog } from './fold/log-state.js';
import { judge } from './judge/judge.js';
import { programsOf, rangeOfLog } from './judge/programs.js';
import { toProblem } from './report/problem.js';
import type { Triage } from './result.js';
import { spanOf } from './time.js';

const MAX_SUSPECTS = 3;
/** Below this lie the warnings of any start, which are worth naming only if there is nothing else. */
const MIN_SCORE_OF_RUNNER_UP = -4;
const MAX_BRIEF = 50;

/**
 * What is wrong in a bundle of logs. Each log's entries must come in order. Logs may follow each other, in any order,
 * or interleave. It reads other loggers' lines too, as `parseForeign` does.
 *
 * @example
 * ```ts
 * const named = parseKlog(text).map((entry) => ({ log: 'kubelet.log', entry }));
 * console.log(run(named, triage()).problems[0]?.title);
 * ```
 */
export function triage(): Reducer<NamedEntry, Triage> {
  return toReducer<BundleState, NamedEntry, Triage>({
    init: emptyBundle,
    step(state, input, isOwned) {
      checkIsNamed(input);
      return stepBundle(state, input, isOwned);
    },
    merge: mergeBundles,
    finish(state) {
      const logs = logsOf(state);
      return { ...findProblems(logs), ...describeLogs(logs) };
    },
  });
}

function checkIsNamed(input: unknown): void {
  const { log, entry } = (input ?? {}) as Partial<NamedEntry>;
  if (typeof log === 'string' && entry !== undefined) return;
  throw new TypeError(
    `triage takes { log, entry }, as from readLogs or entries.map((entry) => ({ log: 'name', entry })), but got ${describe(input)}.`,
  );
}

function findProblems(logs: readonly NamedLog[]): Pick<Triage, 'problems' | 'suspects' | 'brief'> {
  const ranked = judge(programsOf(logs));
  const unproven = ranked.filter(({ isEstablished }) => !isEstablished);
  const problems = explain(
    ranked.filter(({ isEstablished }) => isEstablished),
    unproven,
  );
  const rest = unproven.filter((one) => !problems.some(({ candidate }) => candidate === one));
  const others = explain(rest, []).slice(0, MAX_BRIEF);
  const brief = others.map(({ candidate }) => toProblem({ candidate, cause: null }));
  const unlikelyAt = others.findIndex(
    ({ candidate: { lead, score } }, at) =>
      at === MAX_SUSPECTS || lead.traits.tone === 'harmless' || (at > 0 && score < MIN_SCORE_OF_RUNNER_UP),
  );
  const suspects = unlikelyAt < 0 ? [...brief] : brief.slice(0, unlikelyAt);
  return { problems: problems.map(toProblem), suspects, brief };
}

function describeLogs(logs: readonly NamedLog[]): Omit<Triage, 'problems' | 'suspects' | 'brief'> {
  const all = logs.map(({ name, log }) => ({
    name,
    log,
    summary: FOLDS.summary.finish(log.summary),
    crashes: FOLDS.crashes.finish(log.crashes).map(({ crash }) => crash),
  }));
  const sum = (count: (one: (typeof all)[number]) => number): number =>
    all.reduce((total, one) => total + count(one), 0);
  // A process may panic before it logs anything, but `Error: ` alone could be from any text.
  const hasKlog = ({ summary, crashes }: (typeof all)[number]): boolean =>
    summary.records > 0 || crashes.some(({ kind }) => kind === 'panic');
  const findings = all
    .filter((one) => hasKlog(one) || one.log.foreignRecords > 0)
    .flatMap(({ name, log, crashes }) => {
      const tallies = entriesOf(log.tallies).map(([, tally]) => tally);
      return [...describeFailures(crashes, tallies), ...finishFindings(log.findings)].map((one) => ({
        ...one,
        log: name,
      }));
    });
  return {
    findings: rankFindings(findings),
    logs: all.filter(hasKlog).map(({ name, summary }) => ({ name, ...summary })),
    range: spanOf(logs.map(({ log }) => rangeOfLog(log))),
    coverage: {
      klogRecords: sum(({ summary }) => summary.records),
      foreignRecords: sum(({ log }) => log.foreignRecords),
      unreadLines: sum(({ log }) => log.unreadLines),
    },
    unread: logs.flatMap(({ name, log }) => entriesOf(log.unread).map(([, diagnostic]) => ({ log: name, diagnostic }))),
  };
}
