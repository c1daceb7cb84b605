import { elapsedMs, type ReducerState, type TimeRange, type Timestamp } from '../../../index.js';
import { toFold } from '../../../reducers/core/reducer.js';
import {
  emptyOrderedMap,
  unionInOrder,
  updateInOrder,
  valuesInOrder,
} from '../../../reducers/structures/ordered-map.js';
import type { OrderedMap } from '../../../reducers/structures/ordered-map.js';
import { maskWords } from '../../../reducers/summaries/mask.js';
import { rangeOfTimes } from '../../../reducers/summaries/time-range.js';
import type { CrashEvent } from './crash-event.js';

/** Crashes that are alike. */
export interface Crash {
  /**
   * `'fatal'` is an F record, `'exit'` the error that a command prints as it ends, `'recovered'` a panic that was
   * caught.
   */
  readonly kind: 'panic' | 'fatal' | 'exit' | 'recovered' | (string & {});
  /** The first line of the first one's reason, without `panic: `; for an exit, its `err`. */
  readonly message: string;
  /** The function that failed: the stack's first outside the runtime, klog and the crash handlers. */
  readonly origin: string | null;
  readonly count: number;
  /** A panic has no time, so it takes its collector's, else that of the record before it; `null` if there is none. */
  readonly range: TimeRange | null;
}

/** Crashes that are alike, and where the first of them was read. */
export interface CrashRow {
  readonly crash: Crash;
  readonly evidence: CrashEvent['evidence'];
}

interface CrashCount extends Omit<Crash, 'range'>, Pick<CrashRow, 'evidence'> {
  /** A state of `times`. */
  readonly times: ReducerState;
  /** One came before any record, and will take its time from an earlier part of the log. */
  readonly lacksTime: boolean;
}

/** By kind, origin and masked message, in the order of their first crashes. */
export type CrashCounts = OrderedMap<CrashCount>;

export const NO_CRASHES: CrashCounts = /* @__PURE__ */ emptyOrderedMap();

const times = /* @__PURE__ */ toFold(/* @__PURE__ */ rangeOfTimes());
const timesOf = (timestamp: Timestamp | null): ReducerState => times.step(times.init(), { timestamp }, true);

export function countOne({ kind, message, stack, timestamp, evidence }: CrashEvent): CrashCounts {
  const { origin } = stack.frames;
  const one = { kind, message, origin, evidence, count: 1, times: timesOf(timestamp), lacksTime: timestamp === null };
  return updateInOrder(emptyOrderedMap<CrashCount>(), `${kind} ${origin ?? ''} ${maskWords(message)}`, () => one, true);
}

/** `timeBetween` is that of the last record before `later`. */
export function joinCounts(
  earlier: CrashCounts,
  later: CrashCounts,
  timeBetween: Timestamp | null = null,
): CrashCounts {
  if (later.size === 0) return earlier;
  return unionInOrder(earlier, later, (old, crash) => {
    const timed =
      crash.lacksTime && timeBetween !== null
        ? { ...crash, times: times.merge(timesOf(timeBetween), crash.times), lacksTime: false }
        : crash;
    if (old === undefined) return timed;
    const lacksTime = old.lacksTime || timed.lacksTime;
    return { ...old, count: old.count + timed.count, times: times.merge(old.times, timed.times), lacksTime };
  });
}

/** Most frequent first; of equal ones, the earliest. One that lacks a time came before every record. */
export function listCrashes(counts: CrashCounts): CrashRow[] {
  const startOf = (crash: CrashCount) => (crash.lacksTime ? undefined : times.finish(crash.times)?.start);
  const earlierFirst = (a: Timestamp | undefined, b: Timestamp | undefined): number =>
    a === undefined || b === undefined ? Number(b === undefined) - Number(a === undefined) : elapsedMs(b, a);
  return valuesInOrder(counts)
    .sort((a, b) => b.count - a.count || earlierFirst(startOf(a), startOf(b)))
    .map(({ kind, message, origin, count, times: state, evidence }) => ({
      crash: { kind, message, origin, count, range: times.finish(state) },
      evidence,
    }));
}
