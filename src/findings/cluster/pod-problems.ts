import {
  combine,
  countBy,
  isRecord,
  mapResult,
  select,
  type Count,
  type KlogEntry,
  type KlogRecord,
  type Reducer,
  type TimeRange,
  type Timestamp,
} from '../../index.js';
import { toReducer } from '../../reducers/core/reducer.js';
import { detachString } from '../../support/strings.js';
import { referenceField } from '../shared/reference-field.js';
import { anyOf, nonEmpty, nonEmptyField } from '../shared/text.js';
import { totalsBy } from '../shared/totals.js';
import { ERROR_FIELD, POD, POD_PRINTF } from './wording.js';

/** One record that says that a pod could not be scheduled, started or kept healthy. */
export interface PodProblem {
  /** The pod, as `namespace/name`. */
  readonly pod: string;
  /** The first container that the record names; `null` if it names none. */
  readonly container: string | null;
  /**
   * The reason that Kubernetes logged, such as `CrashLoopBackOff` or `ErrImagePull`. If it logged none, this is one of
   * the values listed here.
   */
  readonly reason: 'ProbeFailed' | 'FailedMount' | 'FailedScheduling' | 'FailedSync' | (string & {});
  /** The error or the probe's output. If the record has neither as a field, this is its whole message. */
  readonly detail: string;
  /** When the problem was logged. */
  readonly timestamp: Timestamp;
}

/** The problems of one pod. */
export interface FailingPod {
  /** The pod, as `namespace/name`. */
  pod: string;
  /** The number of records about its problems, which is not the number of restarts. */
  count: number;
  /** The problems counted by their `reason`, most frequent first. */
  reasons: Count[];
  /** The times of the earliest and the latest problem. */
  range: TimeRange;
  /** The pod's last problem in the log. */
  last: PodProblem;
}

type Fault = Pick<PodProblem, 'container' | 'reason'>;

const UNSCHEDULED: Fault = { container: null, reason: 'FailedScheduling' };

export const ANY_POD_PRINTF = /* @__PURE__ */ anyOf(/* @__PURE__ */ Object.values(POD_PRINTF));

/**
 * Reads a record in which the kubelet or the scheduler reports a problem with a pod. Returns `null` for any other
 * entry, including the Events that repeat the same problem.
 *
 * @example
 * ```ts
 * for (const problem of parseKlog(text).map(podProblem)) {
 *   if (problem) console.log(problem.pod, problem.reason);
 * }
 * ```
 */
export function podProblem(entry: KlogEntry): PodProblem | null {
  if (!isRecord(entry)) return null;
  return entry.fields[POD.field] === undefined ? printfProblem(entry) : structuredProblem(entry);
}

function structuredProblem(record: KlogRecord): PodProblem | null {
  const { message, timestamp } = record;
  const fault = structuredFault(record);
  const pod = fault && referenceField(record, POD.field);
  if (fault === null || pod === null) return null;
  const detail = message === POD.probeFailed ? probeDetail(record) : (nonEmptyField(record, ERROR_FIELD) ?? message);
  return { pod, container: fault.container, reason: fault.reason, detail, timestamp };
}

function structuredFault(record: KlogRecord): Fault | null {
  const { message } = record;
  if (message === POD.syncFailed) return syncFault(nonEmptyField(record, ERROR_FIELD) ?? '');
  if (message === POD.probeFailed || message === POD.probeErrored) {
    return { container: nonEmptyField(record, POD.containerField), reason: 'ProbeFailed' };
  }
  return POD.scheduling.test(message) ? UNSCHEDULED : null;
}

function probeDetail(record: KlogRecord): string {
  const type = nonEmptyField(record, POD.probeTypeField) ?? '';
  return `${type} probe failed: ${nonEmptyField(record, POD.outputField) ?? ''}`.trim();
}

function printfProblem({ message, timestamp }: KlogRecord): PodProblem | null {
  if (!ANY_POD_PRINTF.test(message)) return null;
  const sync = POD_PRINTF.sync.exec(message);
  const match = sync ?? POD_PRINTF.probe.exec(message) ?? POD_PRINTF.scheduling.exec(message);
  if (match === null) return null;
  const { namespace = '', name = '', container } = match.groups ?? {};
  let fault = UNSCHEDULED;
  if (sync !== null) fault = syncFault(message.slice(sync[0].length));
  else if (container !== undefined) fault = { container: nonEmpty(container), reason: 'ProbeFailed' };
  return { pod: `${namespace}/${name}`, container: fault.container, reason: fault.reason, detail: message, timestamp };
}

function syncFault(error: string): Fault {
  if (error.startsWith(POD.mountError)) return { container: null, reason: 'FailedMount' };
  const [, action, target, reason = 'FailedSync'] = POD.syncError.exec(error) ?? [];
  return { container: action?.endsWith(POD.containerActionEnd) ? nonEmpty(target) : null, reason };
}

/**
 * Lists the pods that could not be scheduled, started or kept healthy. The pod with the most problems comes first.
 *
 * @example
 * ```ts
 * for (const { pod, reasons, last } of run(parseKlog(text), podProblems())) console.log(pod, reasons, last.detail);
 * ```
 */
export function podProblems(): Reducer<KlogEntry, FailingPod[]> {
  const details = combine({
    reasons: countBy(({ reason }: PodProblem): string => reason),
    last: lastProblem(),
  });
  const byPod = totalsBy(({ pod }: PodProblem) => pod, details);
  return mapResult(select(podProblem, byPod), (rows) =>
    rows.flatMap(({ key: pod, count, range, details: { reasons, last } }) =>
      last === null ? [] : { pod, count, reasons, range, last },
    ),
  );
}

/**
 * Keeps the last problem. `takeLast(1)` would do the same, but its deep copy would take longer than the rest of the
 * reducer.
 */
function lastProblem(): Reducer<PodProblem, PodProblem | null> {
  return toReducer<PodProblem | null, PodProblem, PodProblem | null>({
    init: () => null,
    step: (_, { pod, container, reason, detail, timestamp }) => ({
      pod: detachString(pod),
      container: container && detachString(container),
      reason: detachString(reason),
      detail: detachString(detail),
      timestamp,
    }),
    merge: (earlier, later) => later ?? earlier,
    finish: (last) => last,
  });
}
