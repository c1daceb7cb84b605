import { rejectNamedEntry, type KlogEntry } from '../../model/entry.js';
import type { Timestamp } from '../../model/timestamp.js';
import { elapsedMs, microsFromJanuary, microsFromJuly } from '../../time/undated.js';
import { toReducer, type Reducer } from '../core/reducer.js';

/** From the earliest time to the latest. */
export interface TimeRange {
  readonly start: Timestamp;
  readonly end: Timestamp;
  readonly durationMs: number;
}

/** The lowest and highest times on one scale. */
interface Ends {
  start: Timestamp;
  end: Timestamp;
  startMicros: number;
  endMicros: number;
}

/**
 * Undated times have no order of their own, so they are ranked on two scales, one of which does not break
 * at New Year.
 */
interface RangeState {
  dated: Ends | null;
  fromJanuary: Ends | null;
  fromJuly: Ends | null;
}

const MS_PER_YEAR = 31_536_000_000; // 365 days

/** The earliest and latest record, in whatever order they come; `null` if there were none. */
export function timeRange(): Reducer<KlogEntry, TimeRange | null> {
  return rangeOfTimes();
}

export interface Timed {
  readonly timestamp: Timestamp | null;
}

/** As `timeRange`, for anything that has a time. */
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
