import { checkNumber } from '../../support/arguments.js';
import { isRecord, type KlogEntry, type KlogRecord } from '../../model/entry.js';
import type { Timestamp } from '../../model/timestamp.js';
import { utcDateTime, wallMs } from '../../time/calendar.js';
import { dated, offsetMsOf, undated } from '../../time/timestamps.js';
import { clockFromJanuary, microsFromJanuary, microsFromJuly } from '../../time/undated.js';
import { toFold, toReducer, type Reducer, type ReducerState } from '../core/reducer.js';
import { emptyTree, entriesOf, union, update, type Tree } from '../structures/tree.js';

interface Window {
  readonly start: Timestamp;
  readonly state: ReducerState;
}

/** Dated windows count from the epoch and undated ones from 1 January, so they meet only in `finish`. */
interface Windows {
  readonly dated: Tree<Window>;
  readonly undated: Tree<Window>;
}

const MAX_WIDTH_MS = 1e12;

/**
 * One result per non-empty window, oldest first. Works on undated records too.
 *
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
): Reducer<KlogEntry, { start: Timestamp; value: Out }[]> {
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

  return toReducer<Windows, KlogEntry, { start: Timestamp; value: Out }[]>({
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

/** A window's start, on the same clock as the first record in it. */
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
