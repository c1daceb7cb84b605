import { readEnvelope } from '../../envelope/formats.js';
import { toLayer } from '../../envelope/row/to-layer.js';
import { isNewestFirst, turnRound, type Timed } from './direction.js';
import { compareInstants, instantOfHeader, instantOfStamp, type Instant } from './instant.js';
import type { Row } from './row.js';

interface TimedRow extends Timed {
  readonly row: Row;
}

const BEFORE_ALL: Instant = { wholeMs: Number.MIN_SAFE_INTEGER, fraction: 0 };

/** Puts rows oldest first. Docker's are in the order of its file, whatever their times say. */
export function orderRows(rows: readonly Row[]): Row[] {
  const given = rows.map(toTimed);
  const forward = isNewestFirst(given) ? turnRound(given) : given;
  return (rows.some(({ isDocker }) => isDocker) ? forward : sortByTime(forward)).map(({ row }) => row);
}

/** A collector's row inside a store's row has the finer time, and knows the writer better. */
function toTimed(row: Row): TimedRow {
  const { text, members } = row;
  const inner = text.startsWith('{') ? readEnvelope(text.trimEnd())?.layer : undefined;
  const stamp = (inner?.facts.stream ? (inner.stamp ?? inner.facts.time) : null) ?? members?.time?.stamp;
  const writer = `${members === null ? '' : toLayer(members, null).writer}\n${inner?.writer ?? ''}`;
  return { row, text, time: stamp ? instantOfStamp(stamp) : null, writer };
}

function sortByTime(rows: readonly TimedRow[]): TimedRow[] {
  let last = BEFORE_ALL;
  const sorted = rows.map((row) => ({ ...row, time: (last = row.time ?? last) }));
  sorted.sort((a, b) => compareInstants(a.time, b.time));
  const placesOfTie = new Map<string, number[]>();
  sorted.forEach(({ time, writer }, place) => {
    const key = `${time.wholeMs} ${time.fraction} ${writer}`;
    if (placesOfTie.get(key)?.push(place) === undefined) placesOfTie.set(key, [place]);
  });
  const places = [...placesOfTie.values()].filter(({ length }) => length > 1);
  const ties = places.map((tie) => tie.flatMap((place) => sorted[place] ?? []));
  if (runBackwards(ties)) for (const tie of ties) tie.reverse();
  ties.forEach((tie, index) => {
    if (tie.every((row) => !Number.isNaN(offsetOf(row)))) tie.sort((a, b) => offsetOf(a) - offsetOf(b));
    tie.forEach((row, turn) => (sorted[places[index]?.[turn] ?? 0] = row));
  });
  return sorted;
}

/** A store may keep ties in the order written, whichever way it sorts. A record's header comes before its other lines. */
function runBackwards(ties: readonly (readonly TimedRow[])[]): boolean {
  const countHeadersAt = (end: number): number => ties.filter((tie) => instantOfHeader(tie.at(end)?.text ?? '')).length;
  return countHeadersAt(-1) > countHeadersAt(0);
}

function offsetOf({ row }: TimedRow): number {
  return Number(row.members?.offset);
}
