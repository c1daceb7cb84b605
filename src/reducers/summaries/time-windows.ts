import { checkNumber } from '../../support/arguments.js';
import { isRecord, type KlogEntry, type KlogRecord } from '../../model/entry.js';
import type { Timestamp } from '../../model/timestamp.js';
import { utcDateTime, wallMs } from '../../time/calendar.js';
import { dated, offsetMsOf, undated } from '../../time/timestamps.js';
import { clockFromJanuary, microsFromJanuary, microsFromJuly } from '../../time/undated.js';
import { toFold, toReducer, type Reducer, type ReducerState } from '../core/reducer.js';
import { emptyTree, entriesOf, union, update, type Tree } from '../structures/tree.js';

/**
 * The result of {@link groupByTime} for one window.
 *
 * @category Building reducers
 */
export interface TimeWindow<Value> {
  /** The time at which the window starts, in the time zone of its first record. */
  start: Timestamp;
  /** The inner reducer's result for the records in the window. */
  value: Value;
}

interface Window {
  readonly start: Timestamp;
  readonly state: ReducerState;
}

/** Dated windows are counted from 1970 and undated ones from 1 January, so the two are kept apart until `finish`. */
interface Windows {
  readonly dated: Tree<Window>;
  readonly undated: Tree<Window>;
}

const MAX_WIDTH_MS = 1e12;

/**
 * Runs a reducer separately for each window of `widthMs` milliseconds. The oldest window comes first, and windows
 * without records are left out. It also works on records whose year is unknown.
 *
 * @category Building reducers
 * @example
 * ```ts
 * for (const { start, value } of run(parseKlog(text), groupByTime(60_000, count()))) {
 *   console.log(`${start.hour}:${start.minute}`, value);
 * }
 * ```
 */
export function groupByTime<Out>(
  widthMs: number,
  reducer: Reducer<KlogRecord, Out>,
): Reducer<KlogEntry, TimeWindow<Out>[]> {
  checkNumber('widthMs', widthMs, 'from 0.001 to 1e12 milliseconds', (ms) => ms >= 0.001 && ms <= MAX_WIDTH_MS);
  const widthMicros = Math.round(widthMs * 1000);
  const inner = toFold(reducer);
  const mergeWindows = (a: Window, b: Window): Window => ({ start: a.start, state: inner.merge(a.state, b.state) });

  function add(windows: Tree<Window>, record: KlogRecord, micros: number, isOwned: boolean): Tree<Window> {
    const startMicros = Math.floor(micros / widthMicros) * widthMicros;
    return update(
      windows,
      startMicros,
      (isNew, old) => ({
        start: isNew ? windowStart(record.timestamp, startMicros) : old.start,
        state: inner.step(isNew ? inner.init() : old.state, record, isOwned),
      }),
      isOwned,
    );
  }

  return toReducer<Windows, KlogEntry, TimeWindow<Out>[]>({
    init: () => ({ dated: emptyTree(), undated: emptyTree() }),
    step(windows, entry, isOwned) {
      if (!isRecord(entry)) return windows;
      const { timestamp } = entry;
      return timestamp.epochMicros === null
        ? { dated: windows.dated, undated: add(windows.undated, entry, microsFromJanuary(timestamp), isOwned) }
        : { dated: add(windows.dated, entry, timestamp.epochMicros, isOwned), undated: windows.undated };
    },
    merge: (a, b) => ({
      dated: union(a.dated, b.dated, mergeWindows),
      undated: union(a.undated, b.undated, mergeWindows),
    }),
    finish: (windows) =>
      inOrder(windows, inner.merge).map(({ start, state }) => ({ start, value: inner.finish(state) })),
  });
}

/** Returns a window's start, in the time zone of the first record in it. */
function windowStart(first: Timestamp, startMicros: number): Timestamp {
  if (first.year === null) return undated(clockFromJanuary(startMicros));
  const offsetMs = offsetMsOf(first);
  const local = utcDateTime(startMicros / 1000 + offsetMs);
  return dated(local, local.year, wallMs(local.year, local) - offsetMs, first.yearFrom, first.zoneFrom);
}

/** An undated window joins the dated one that starts at the same wall clock; the other undated ones come first. */
function inOrder(windows: Windows, merge: Reducer<never, unknown>['merge']): Window[] {
  const unmatched = new Map(entriesOf(windows.undated));
  const datedWindows = entriesOf(windows.dated).map(([, { start, state }]) => {
    const place = microsFromJanuary(start);
    const twin = unmatched.get(place);
    unmatched.delete(place);
    return { start, state: twin === undefined ? state : merge(twin.state, state) };
  });

  const fromJanuary = [...unmatched.values()];
  const fromJuly = [...fromJanuary].sort((a, b) => microsFromJuly(a.start) - microsFromJuly(b.start));
  const crossesNewYear = spanMicros(fromJuly, microsFromJuly) < spanMicros(fromJanuary, microsFromJanuary);
  return [...(crossesNewYear ? fromJuly : fromJanuary), ...datedWindows];
}

function spanMicros(sorted: readonly Window[], place: (start: Timestamp) => number): number {
  const [first, last] = [sorted[0], sorted.at(-1)];
  return first && last ? place(last.start) - place(first.start) : 0;
}
