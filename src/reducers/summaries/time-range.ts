import { rejectNamedEntry, type KlogEntry } from '../../model/entry.js';
import type { Timestamp } from '../../model/timestamp.js';
import { elapsedMs, microsFromJanuary, microsFromJuly } from '../../time/undated.js';
import { toReducer, type Reducer } from '../core/reducer.js';

/**
 * A stretch of time.
 *
 * @category Summaries
 */
export interface TimeRange {
  /** The earliest time. */
  readonly start: Timestamp;
  /** The latest time. */
  readonly end: Timestamp;
  /** The milliseconds from `start` to `end`. */
  readonly durationMs: number;
}

/** The earliest and the latest time, and their places on one scale of microseconds. */
interface Ends {
  start: Timestamp;
  end: Timestamp;
  startMicros: number;
  endMicros: number;
}

/**
 * Without a year, 31 December may be before or after 1 January. So undated times are ranked twice, in a year that
 * starts in January and in one that starts in July, and the shorter range wins.
 */
interface RangeState {
  dated: Ends | null;
  fromJanuary: Ends | null;
  fromJuly: Ends | null;
}

const MS_PER_YEAR = 31_536_000_000; // 365 days

/**
 * Finds the times of the earliest and the latest record, in whatever order the records come. The result is `null` if
 * there were none.
 *
 * @category Summaries
 * @example
 * ```ts
 * const range = run(parseKlog(text), timeRange());
 * if (range) console.log(`The log covers ${range.durationMs / 1000} seconds`);
 * ```
 */
export function timeRange(): Reducer<KlogEntry, TimeRange | null> {
  return rangeOfTimes();
}

export interface Timed {
  readonly timestamp: Timestamp | null;
}

/** Does what `timeRange` does, for any input that has a timestamp. */
export function rangeOfTimes(): Reducer<Timed, TimeRange | null> {
  return toReducer<RangeState, Timed, TimeRange | null>({
    init: () => ({ dated: null, fromJanuary: null, fromJuly: null }),
    step(state, timed, isOwned) {
      const { timestamp } = timed;
      if (!timestamp) {
        rejectNamedEntry(timed);
        return state;
      }
      const next = isOwned ? state : { ...state };
      if (timestamp.epochMicros !== null) {
        next.dated = include(state.dated, timestamp, timestamp.epochMicros, isOwned);
      } else {
        next.fromJanuary = include(state.fromJanuary, timestamp, microsFromJanuary(timestamp), isOwned);
        next.fromJuly = include(state.fromJuly, timestamp, microsFromJuly(timestamp), isOwned);
      }
      return next;
    },
    merge: (a, b) => ({
      dated: mergeEnds(a.dated, b.dated),
      fromJanuary: mergeEnds(a.fromJanuary, b.fromJanuary),
      fromJuly: mergeEnds(a.fromJuly, b.fromJuly),
    }),
    finish: toRange,
  });
}

function include(ends: Ends | null, time: Timestamp, micros: number, isOwned: boolean): Ends {
  if (ends === null) return { start: time, end: time, startMicros: micros, endMicros: micros };
  const next = isOwned ? ends : { ...ends };
  if (micros < ends.startMicros) {
    next.start = time;
    next.startMicros = micros;
  } else if (micros > ends.endMicros) {
    next.end = time;
    next.endMicros = micros;
  }
  return next;
}

function mergeEnds(earlier: Ends | null, later: Ends | null): Ends | null {
  if (later === null) return earlier;
  return include(include(earlier, later.start, later.startMicros, false), later.end, later.endMicros, false);
}

function toRange({ dated, fromJanuary, fromJuly }: RangeState): TimeRange | null {
  const undated = fromJanuary && fromJuly && spanMicros(fromJuly) < spanMicros(fromJanuary) ? fromJuly : fromJanuary;
  if (dated === null) {
    if (undated === null) return null;
    const shortWayMs = elapsedMs(undated.start, undated.end);
    return {
      start: undated.start,
      end: undated.end,
      durationMs: shortWayMs < 0 ? shortWayMs + MS_PER_YEAR : shortWayMs,
    };
  }
  const leadMs = undated === null ? 0 : Math.max(0, elapsedMs(undated.start, dated.start));
  const trailMs = undated === null ? 0 : Math.max(0, elapsedMs(dated.end, undated.end));
  return {
    start: undated !== null && leadMs > 0 ? undated.start : dated.start,
    end: undated !== null && trailMs > 0 ? undated.end : dated.end,
    durationMs: (Math.round((leadMs + trailMs) * 1000) + spanMicros(dated)) / 1000,
  };
}

function spanMicros({ startMicros, endMicros }: Ends): number {
  return endMicros - startMicros;
}
