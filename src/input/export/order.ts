import { MAX_LAYERS, readEnvelope } from '../../envelope/formats.js';
import { wrappedText, type Layer } from '../../envelope/layer.js';
import type { Item } from '../../parse/split/item-splitter.js';
import { groupsOf } from '../../support/groups.js';
import { firstLine } from '../../support/strings.js';
import { SECTION_TITLE, TRACE_LINE } from '../../syntax/foreign.js';
import { findHeader, scanHeader } from '../../syntax/header/header.js';
import { scanJsonRecord } from '../../syntax/json/record.js';
import { utcDateTime } from '../../time/calendar.js';
import { instantOfClock, instantOfStamp, msBetween, type Instant } from '../../time/stamp.js';
import { Trend } from '../../time/trend.js';
import type { Row } from './find-rows.js';

/** A line or a row, and what it shows of its place. */
interface Timed<Line extends Item = Item> {
  readonly line: Line;
  /** How many titles, such as `==> a.log <==`, stand before it. */
  readonly section: number;
  readonly writer: string;
  /** Its collector's. */
  time: Instant | null;
  /** Its header's. */
  readonly clock: Instant | null;
  /** Whether it is surely a later line of a record: a Trace line, or the end of a block. */
  readonly isLaterLine: boolean;
  /** Its index once sorted by time. */
  place: number;
}

/** In a text, one fall may be two threads of a log that runs forwards. */
const MIN_FALLS = 2;
const BEFORE_ALL: Instant = { wholeMs: Number.MIN_SAFE_INTEGER, fractionMs: 0, hasYear: true };
const BLOCK_END = /^ >(?: |$)/;

/** Whether a text's lines run newest first. Other programs' lines have no say. */
export function isNewestFirst(text: string, minFalls: number): boolean {
  return runsBackwards(toTimedLines(text), false, minFalls);
}

/** Lines of text are only ever reversed. */
export function linesOldestFirst(text: string): string {
  const lines = toTimedLines(text);
  if (!runsBackwards(lines, false)) return text;
  return reverse(lines)
    .map(({ line }) => (line.text.endsWith('\n') ? line.text : `${line.text}\n`))
    .join('');
}

/** Rows are sorted too, except Docker's, which are in the order of its file whatever their times say. */
export function rowsOldestFirst(rows: readonly Row[]): Row[] {
  const given = toTimed(rows);
  const areStoreRows = rows.some(({ wrapping }) => wrapping !== null);
  const isReversed = runsBackwards(given, areStoreRows);
  const forwards = isReversed ? reverse(given) : given;
  const isSorted = areStoreRows && !rows.some(({ isDocker }) => isDocker);
  return (isSorted ? sortByTime(forwards, isReversed) : forwards).map(({ line }) => line);
}

function toTimedLines(text: string): Timed[] {
  return toTimed(text.split(/(?<=\n)/).map((line) => ({ text: line, wrapping: null })));
}

function toTimed<Line extends Item>(lines: readonly Line[]): Timed<Line>[] {
  let section = 0;
  const timed = lines.map((line) => {
    if (line.wrapping === null && SECTION_TITLE.test(line.text)) section++;
    return unwrap(line, section);
  });
  // A few stamped lines among the klog are ones that it quotes, or another logger's.
  const klog = timed.filter(isKlog);
  if (klog.filter(({ time }) => time === null).length * 2 >= klog.length && klog.length > 0) {
    for (const line of timed) line.time = null;
  }
  return timed;
}

/** The outermost time counts, unless the container runtime's is further in, which is finer. */
function unwrap<Line extends Item>(line: Line, section: number): Timed<Line> {
  const stampOf = (layer: Omit<Layer, 'content'> | undefined) => layer?.stamp ?? layer?.facts.time;
  let text = firstLine(line.text).replace(/^\ufeff|\r$/g, '');
  let stamp = stampOf(line.wrapping?.layer);
  let writer = line.wrapping?.layer.writer ?? '';
  for (let depth = 0; depth < MAX_LAYERS && scanHeader(text, 0, text.length) === null; depth++) {
    const inner = readEnvelope(text);
    if (inner === null) break;
    const { format, layer } = inner;
    stamp = layer.facts.stream ? (stampOf(layer) ?? stamp) : (stamp ?? stampOf(layer));
    // A message's own line may look like a time or like JSON.
    if (line.wrapping === null || format.trust === 'sure' || layer.facts.stream) writer += `\n${layer.writer}`;
    text = wrappedText(text, layer);
  }
  const isLaterLine = BLOCK_END.test(text) || TRACE_LINE.test(text);
  return {
    line,
    section,
    writer,
    time: stamp ? instantOfStamp(stamp) : null,
    clock: isLaterLine ? null : clockOf(text),
    isLaterLine,
    place: 0,
  };
}

function clockOf(text: string): Instant | null {
  const json = scanJsonRecord(text, 0, text.length, null);
  const clock = json ? utcDateTime(json.epochMs) : scanHeader(text, Math.max(0, findHeader(text)), text.length);
  return clock && instantOfClock(clock);
}

function isKlog({ clock, isLaterLine }: Timed): boolean {
  return clock !== null || isLaterLine;
}

/**
 * Whether the times fall more often than they rise. If they never change, all lines are one tie. Each writer is
 * compared with itself, since a plain log may hold several one after another.
 */
function runsBackwards(lines: readonly Timed[], areStoreRows: boolean, minFalls = 1): boolean {
  const voters = areStoreRows ? lines : lines.filter(isKlog);
  const writers = groupsOf(voters, ({ section, writer }) => `${section} ${writer}`);
  const byTime = trendOf(writers, ({ time }) => time);
  if (byTime.hasChanged) return byTime.isNewestFirst(minFalls);
  const inTies = trendInTies(writers);
  if (inTies.hasChanged) return inTies.isNewestFirst(Math.max(minFalls, areStoreRows ? 1 : MIN_FALLS));
  // In a crash loop, each process may write one line.
  const acrossWriters = trendOf(
    groupsOf(voters, ({ section }) => section),
    ({ time }) => time,
  );
  return acrossWriters.rises === 0 && acrossWriters.isNewestFirst(MIN_FALLS);
}

function trendOf(series: readonly (readonly Timed[])[], timeOf: (line: Timed) => Instant | null): Trend {
  const trend = new Trend();
  for (const lines of series) {
    const times = lines.map(timeOf).filter((time) => time !== null);
    times.forEach((time, index) => {
      trend.add(msBetween(times[index - 1] ?? time, time));
    });
  }
  return trend;
}

/** The headers' clocks vote, and so does a tie with a header at one end and a record's later line at the other. */
function trendInTies(ties: readonly (readonly Timed[])[]): Trend {
  const trend = trendOf(ties, ({ clock }) => clock);
  for (const tie of ties) {
    const [first, last] = [tie[0], tie.at(-1)];
    if (first?.clock && last?.isLaterLine) trend.add(1);
    if (last?.clock && first?.isLaterLine) trend.add(-1);
  }
  return trend;
}

/** A line with no time stays behind the line before it, unless none has a time. */
function reverse<Line extends Timed>(lines: readonly Line[]): Line[] {
  const firstTimed = lines.findIndex(({ time }) => time !== null);
  if (firstTimed < 0) return [...lines].reverse();
  const groups: Line[][] = [];
  for (const line of lines.slice(firstTimed)) {
    if (line.time === null) groups.at(-1)?.push(line);
    else groups.push([line]);
  }
  return lines.slice(0, firstTimed).concat(groups.reverse().flat());
}

/** A stable sort. A store may keep ties in the order written, whichever way it sorts, so they are judged apart. */
function sortByTime(rows: readonly Timed<Row>[], wasReversed: boolean): Timed<Row>[] {
  let last = BEFORE_ALL;
  for (const row of rows) last = row.time ??= last;
  const sorted = [...rows].sort((a, b) => msBetween(b.time ?? last, a.time ?? last));
  sorted.forEach((row, place) => (row.place = place));
  const ties = groupsOf(sorted, ({ writer }) => writer).flatMap(findTies);
  const trend = trendInTies(ties);
  const countHeadersAt = (end: number): number => ties.filter((tie) => tie.at(end)?.clock).length;
  const isBackwards = trend.hasChanged ? trend.isNewestFirst() : wasReversed && countHeadersAt(-1) > countHeadersAt(0);
  for (const tie of ties) {
    const places = tie.map(({ place }) => place);
    if (isBackwards) tie.reverse();
    if (tie.every(({ line }) => !Number.isNaN(line.fileOffset))) {
      tie.sort((a, b) => a.line.fileOffset - b.line.fileOffset);
    }
    tie.forEach((row, turn) => (sorted[places[turn] ?? 0] = row));
  }
  return sorted;
}

function findTies<Line extends Timed>(sorted: readonly Line[]): Line[][] {
  const ties: Line[][] = [];
  for (let start = 0, end = 1; start < sorted.length; end++) {
    const [first, next] = [sorted[start]?.time, sorted[end]?.time];
    if (first && next && msBetween(first, next) === 0) continue;
    if (end - start > 1) ties.push(sorted.slice(start, end));
    start = end;
  }
  return ties;
}
