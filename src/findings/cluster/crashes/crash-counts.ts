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

/** Crashes that have the same kind and origin, and the same message apart from names and numbers. */
export interface Crash {
  /**
   * `'panic'` is a Go panic or a fatal error of the runtime, and `'fatal'` is a fatal record. `'exit'` is the error
   * that a program logs as it ends, and `'recovered'` is a panic that was caught. Later versions may add values.
   */
  readonly kind: 'panic' | 'fatal' | 'exit' | 'recovered' | (string & {});
  /** The first line of the reason that the first of these crashes gave, without a prefix such as `panic: `. */
  readonly message: string;
  /**
   * The function that failed: the first in the stack outside the runtime, klog and the crash handlers. It is `null`
   * without a stack.
   */
  readonly origin: string | null;
  /** The number of crashes. */
  readonly count: number;
  /**
   * The times of the earliest and the latest crash; `null` if none is known. Go prints no time with a panic, so it
   * takes the time that a log collector gave it, or else that of the record before it.
   */
  readonly range: TimeRange | null;
}

/** Crashes that are alike, and where the first of them was read. */
export interface CrashRow {
  readonly crash: Crash;
  readonly evidence: CrashEvent['evidence'];
}

interface CrashCount extends Omit<Crash, 'range'>, Pick<CrashRow, 'evidence'> {
  /** The state of the `times` fold for these crashes. */
  readonly times: ReducerState;
  /**
   * Whether one of them came before any record. It takes its time from an earlier part of the log, if one is merged.
   */
  readonly lacksTime: boolean;
}

/**
 * The key is made of the kind, the origin and the masked message. The counts are in the order of their first crashes.
 */
export type CrashCounts = OrderedMap<CrashCount>;

export const NO_CRASHES: CrashCounts = /* @__PURE__ */ emptyOrderedMap();

const times = /* @__PURE__ */ toFold(/* @__PURE__ */ rangeOfTimes());
const timesOf = (timestamp: Timestamp | null): ReducerState => times.step(times.init(), { timestamp }, true);

export function countOne({ kind, message, stack, timestamp, evidence }: CrashEvent): CrashCounts {
  const { origin } = stack.frames;
  const one = { kind, message, origin, evidence, count: 1, times: timesOf(timestamp), lacksTime: timestamp === null };
  return updateInOrder(emptyOrderedMap<CrashCount>(), `${kind} ${origin ?? ''} ${maskWords(message)}`, () => one, true);
}

/** `timeBetween` is the time of the last record before `later`. Crashes in `later` that lack a time take it. */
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

/** Lists the most frequent first, and among equals the earliest. A crash without a time came before every record. */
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
