import type { ReducerState, TimeRange, Timestamp } from '../../../index.js';
import { toFold } from '../../../reducers/core/reducer.js';
import {
  emptyOrderedMap,
  unionInOrder,
  updateInOrder,
  valuesInOrder,
  type OrderedMap,
} from '../../../reducers/structures/ordered-map.js';
import { maskWords } from '../../../reducers/summaries/mask.js';
import { rangeOfTimes } from '../../../reducers/summaries/time-range.js';
import type { Sighting } from './sighting.js';

/** Crashes of one kind, origin and masked message. */
interface Row {
  readonly kind: Sighting['kind'];
  readonly message: string;
  readonly origin: string | null;
  readonly count: number;
  /** A state of `times`. */
  readonly times: ReducerState;
  /** One came before any record, and will take its time from an earlier part of the log. */
  readonly lacksTime: boolean;
}

type Rows = OrderedMap<Row>;

/**
 * Counted crashes. A panic that is observed is mostly thrown again, and is then one crash: so the latest `recovered`
 * ones are held apart while they share a goroutine, for a panic on that goroutine to drop.
 */
export interface Ledger {
  /** The goroutine of a panic with nothing before it, which may yet drop what an earlier ledger holds. */
  readonly drops: string | null;
  readonly settled: Rows;
  readonly held: { readonly goroutine: string; readonly rows: Rows } | null;
}

const times = /* @__PURE__ */ toFold(/* @__PURE__ */ rangeOfTimes());

export function emptyLedger(): Ledger {
  return { drops: null, settled: emptyOrderedMap(), held: null };
}

export function ledgerOf({ kind, message, stack, timestamp }: Sighting): Ledger {
  const { goroutine, frames } = stack;
  const { origin } = frames;
  const row = {
    kind,
    message,
    origin,
    count: 1,
    times: times.step(times.init(), { timestamp }, true),
    lacksTime: timestamp === null,
  };
  const rows = updateInOrder(emptyOrderedMap<Row>(), `${kind} ${origin ?? ''} ${maskWords(message)}`, () => row, true);
  if (kind === 'recovered' && goroutine !== null) return { ...emptyLedger(), held: { goroutine, rows } };
  return { drops: kind === 'panic' ? goroutine : null, settled: rows, held: null };
}

/** `timeBetween` is that of the last record before `later`. */
export function joinLedgers(earlier: Ledger, later: Ledger, timeBetween: Timestamp | null): Ledger {
  const { held } = earlier;
  if (later.settled.size === 0) {
    if (later.held === null) return earlier;
    if (held?.goroutine === later.held.goroutine) {
      return { ...earlier, held: { ...held, rows: joinRows(held.rows, later.held.rows, null) } };
    }
  }
  const isKept = held !== null && held.goroutine !== later.drops;
  const before = isKept ? joinRows(earlier.settled, held.rows, null) : earlier.settled;
  return {
    drops: before.size === 0 ? later.drops : earlier.drops,
    settled: joinRows(before, later.settled, timeBetween),
    held: later.held,
  };
}

function joinRows(earlier: Rows, later: Rows, timeBetween: Timestamp | null): Rows {
  return unionInOrder(earlier, later, (old, row) => {
    const timed = row.lacksTime && timeBetween !== null ? withTime(row, timeBetween) : row;
    return old === undefined ? timed : joinRow(old, timed);
  });
}

function withTime(row: Row, timestamp: Timestamp): Row {
  return { ...row, times: times.merge(times.step(times.init(), { timestamp }, true), row.times), lacksTime: false };
}

function joinRow(earlier: Row, later: Row): Row {
  return {
    ...earlier,
    count: earlier.count + later.count,
    times: times.merge(earlier.times, later.times),
    lacksTime: earlier.lacksTime || later.lacksTime,
  };
}

/** In the order of their first crashes. */
export function rowsOf({ settled, held }: Ledger): (Omit<Row, 'times' | 'lacksTime'> & { range: TimeRange | null })[] {
  return valuesInOrder(held === null ? settled : joinRows(settled, held.rows, null)).map(
    ({ kind, message, origin, count, times: state }) => ({ kind, message, origin, count, range: times.finish(state) }),
  );
}
