import { readEnvelope } from '../../envelope/formats.js';
import { toLayer } from '../../envelope/row/to-layer.js';
import { isNewestFirst, turnRound, type Timed } from './direction.js';
import { compareInstants, instantOfStamp, type Instant } from './instant.js';
import type { Row } from './row.js';

interface TimedRow extends Timed {
  readonly row: Row;
}

const BEFORE_ALL: Instant = { wholeMs: Number.MIN_SAFE_INTEGER, fraction: 0 };

/** Puts rows oldest first. Docker's are in the order of its file, whatever their times say. */
export function orderRows(rows: readonly Row[]): Row[] {
  const given = rows.map((row) => ({ row, text: row.text, time: timeOf(row) }));
  const forward = isNewestFirst(given) ? turnRound(given) : given;
  return (rows.some(({ isDocker }) => isDocker) ? forward : sortByTime(forward)).map(({ row }) => row);
}

/** A collector's row inside a store's row has the finer time. */
function timeOf({ text, members }: Row): Instant | null {
  const inner = text.startsWith('{') ? readEnvelope(text.trimEnd())?.layer : undefined;
  const stamp = (inner?.facts.stream ? (inner.stamp ?? inner.facts.time) : null) ?? members?.time?.stamp;
  return stamp ? instantOfStamp(stamp) : null;
}

function sortByTime(rows: readonly TimedRow[]): TimedRow[] {
  let last = BEFORE_ALL;
  const sorted = rows.map((row) => ({ ...row, time: (last = row.time ?? last) }));
  sorted.sort((a, b) => compareInstants(a.time, b.time));
  const ties = new Map<string, number[]>();
  sorted.forEach(({ row: { members }, time }, place) => {
    if (members?.offset === undefined) return;
    const key = `${time.wholeMs} ${time.fraction} ${toLayer(members, null).writer}`;
    if (ties.get(key)?.push(place) === undefined) ties.set(key, [place]);
  });
  for (const places of ties.values()) sortByOffset(sorted, places);
  return sorted;
}

/** Sorts the rows in these places among themselves. */
function sortByOffset(rows: TimedRow[], places: readonly number[]): void {
  const offsetOf = ({ row }: TimedRow): number => Number(row.members?.offset);
  const tied = places.flatMap((place) => rows[place] ?? []).sort((a, b) => offsetOf(a) - offsetOf(b));
  tied.forEach((row, index) => (rows[places[index] ?? 0] = row));
}
