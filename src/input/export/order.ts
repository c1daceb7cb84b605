import { MAX_LAYERS, readEnvelope } from '../../envelope/formats.js';
import { wrappedText, type Layer } from '../../envelope/layer.js';
import { MAX_THREAD_SKEW_MS } from '../../parse/assemble/checks.js';
import type { Item } from '../../parse/split/item-splitter.js';
import { groupsOf } from '../../support/groups.js';
import { firstLine } from '../../support/strings.js';
import { SECTION_TITLE, TRACE_LINE } from '../../syntax/foreign.js';
import { findHeader, scanHeader } from '../../syntax/header/header.js';
import { scanJsonRecord } from '../../syntax/json/record.js';
import { utcDateTime } from '../../time/calendar.js';
import { instantOfClock, instantOfStamp, msBetweenInstants, type Instant } from '../../time/stamp.js';
import { Trend } from '../../time/trend.js';
import type { Row } from './find-rows.js';

/** A line or a row, with everything that helps to find its place in time. */
interface Timed<Line extends Item = Item> {
  readonly line: Line;
  /** How many titles, such as `==> a.log <==`, stand before it. */
  readonly section: number;
  readonly writer: string;
  /** The time that its collector gave it. */
  time: Instant | null;
  /** The time in its klog header. */
  readonly clock: Instant | null;
  /** Whether it is surely a later line of a record: a Trace line, or the end of a block. */
  readonly isLaterLine: boolean;
  /** Whether it ends in a character, such as a colon, after which a record usually goes on in another line. */
  readonly announcesMore: boolean;
  /** Whether the line holds a collector's JSON row. Fluentd, for example, writes a time, a tag and then such a row. */
  readonly isRow: boolean;
  /** Its index once sorted by time. */
  place: number;
}

/**
 * A fall is a time that is earlier than the one before it. With fewer falls than this, reversing needs other evidence.
 */
const MIN_FALLS = 2;
const BEFORE_ALL: Instant = { wholeMs: -9e15, fractionMs: 0, hasYear: true };
const BLOCK_END = /^ >(?: |$)/;

/** Whether a text's lines run newest first. Only lines of klog are considered. */
export function isNewestFirst(text: string, minFalls: number): boolean {
  return runsBackwards(toTimedLines(text), false, minFalls);
}

/**
 * Reverses a text's lines if they run newest first. They are also sorted if every line of klog is a collector's row.
 */
export function linesOldestFirst(text: string): string {
  const given = toTimedLines(text);
  const klog = given.filter(isPartOfRecord);
  const areRows = klog.length > 0 && klog.every(({ isRow, time, section }) => isRow && time !== null && section === 0);
  const isReversed = runsBackwards(given, areRows);
  const forwards = isReversed ? reverse(given) : given;
  const lines = areRows ? sortByTime(forwards, isReversed) : forwards;
  if (lines.every((line, index) => line === given[index])) return text;
  return lines.map(({ line }) => (line.text.endsWith('\n') ? line.text : `${line.text}\n`)).join('');
}

/**
 * Puts rows in order of time. Docker's rows are at most reversed, because the order of its file is right whatever their
 * times say.
 */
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
  // If at most half of the klog has a collector's time, those times are ignored. They are probably part of lines that a
  // message quotes.
  const klog = timed.filter(isPartOfRecord);
  if (klog.filter(({ time }) => time === null).length * 2 >= klog.length && klog.length > 0) {
    for (const line of timed) line.time = null;
  }
  return timed;
}

/**
 * Takes the envelopes off a line, and notes what they show. The outermost time is used, unless the container runtime's
 * time is further in, because that one is more exact.
 */
function unwrap<Line extends Item>(line: Line, section: number): Timed<Line> {
  const stampOf = (layer: Omit<Layer, 'content'> | undefined) => layer?.stamp ?? layer?.facts.time;
  let text = firstLine(line.text).replace(/^\ufeff|\r$/g, '');
  let stamp = stampOf(line.wrapping?.layer);
  let writer = line.wrapping?.layer.writer ?? '';
  let isRow = false;
  for (let depth = 0; depth < MAX_LAYERS && scanHeader(text, 0, text.length) === null; depth++) {
    const inner = readEnvelope(text);
    if (inner === null) break;
    const { format, layer } = inner;
    isRow ||= format.name === 'row';
    stamp = layer.facts.stream ? (stampOf(layer) ?? stamp) : (stamp ?? stampOf(layer));
    // A later line of a message may look like an envelope, so inside a row only a certain envelope changes the writer.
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
    announcesMore: /[:<[{]$/.test(text.slice(-1)),
    isRow,
    place: 0,
  };
}

function clockOf(text: string): Instant | null {
  const json = scanJsonRecord(text, 0, text.length, null);
  const clock = json ? utcDateTime(json.epochMs) : scanHeader(text, Math.max(0, findHeader(text)), text.length);
  return clock && instantOfClock(clock);
}

function isPartOfRecord({ clock, isLaterLine }: Timed): boolean {
  return clock !== null || isLaterLine;
}

/**
 * Whether the times fall more often than they rise. Each line is compared with the previous line of the same writer,
 * since a plain log may hold several writers one after another. Where the collector's times are equal or missing, the
 * times in the headers are compared.
 */
function runsBackwards(lines: readonly Timed[], areStoreRows: boolean, minFalls = 1): boolean {
  const voters = areStoreRows ? lines : lines.filter(isPartOfRecord);
  const writers = groupsOf(voters, ({ section, writer }) => `${section} ${writer}`);
  const byTime = trendOf(writers, ({ time }) => time);
  const trend = trendInTies(writers.flatMap(findTies));
  trend.rises += byTime.rises;
  trend.falls += byTime.falls;
  const sections = groupsOf(voters, ({ section }) => section);
  if (trend.rises + trend.falls === 0) {
    // No writer has two different times, as in a crash loop where each process writes one line. So the writers are
    // compared with each other.
    const acrossWriters = trendOf(sections, ({ time }) => time);
    return acrossWriters.rises === 0 && acrossWriters.isNewestFirst(Math.max(minFalls, MIN_FALLS));
  }
  // If the writers' first lines run forwards, that counts against the falls within the few writers that have several
  // lines.
  const firstLines = groupsOf(
    writers.map(([first]) => first),
    ({ section }) => section,
  );
  const byFirstClock = trendOf(firstLines, ({ clock }) => clock);
  trend.rises += Math.max(0, byFirstClock.rises - byFirstClock.falls - 1);
  if (!trend.isNewestFirst(minFalls)) return false;
  return trend.falls >= MIN_FALLS || isOneFallEnough(lines, byTime.falls > 0, areStoreRows);
}

/**
 * Whether a single fall shows that the lines run backwards. It may instead be two threads that wrote out of turn, or
 * two queries that were saved in the wrong order.
 */
function isOneFallEnough(lines: readonly Timed[], isByTime: boolean, areStoreRows: boolean): boolean {
  const written = lines.filter(({ time, line }) => (isByTime ? time !== null : line.text.trim() !== ''));
  const [first, last] = [written[0]?.clock, written.at(-1)?.clock];
  // Reversing must not leave a record's later lines with no header before them.
  if (first && !last) return false;
  return isByTime || (areStoreRows && (!first || !last || msBetweenInstants(last, first) >= MAX_THREAD_SKEW_MS));
}

function trendOf(series: readonly (readonly Timed[])[], timeOf: (line: Timed) => Instant | null): Trend {
  const trend = new Trend();
  for (const lines of series) {
    const times = lines.map(timeOf).filter((time) => time !== null);
    times.forEach((time, index) => {
      trend.add(msBetweenInstants(times[index - 1] ?? time, time));
    });
  }
  return trend;
}

/**
 * Counts the rises and falls within ties, which are runs of lines that have the same collector's time. The times in the
 * headers are compared. Two more things show a direction: a tie that has a header at one end and a record's later line
 * at the other, and a header that announces more text and has a line without a header on only one side.
 */
function trendInTies(ties: readonly (readonly Timed[])[]): Trend {
  const trend = trendOf(ties, ({ clock }) => clock);
  for (const tie of ties) {
    const [first, last] = [tie[0], tie.at(-1)];
    if (first?.clock && last?.isLaterLine) trend.add(1);
    if (last?.clock && first?.isLaterLine) trend.add(-1);
    tie.forEach(({ clock, announcesMore }, index) => {
      if (clock && announcesMore) {
        trend.add(Number(tie[index + 1]?.clock === null) - Number(tie[index - 1]?.clock === null));
      }
    });
  }
  return trend;
}

/** Reverses the lines. A line with no time stays after the line before it, unless no line has a time. */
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

/**
 * Sorts rows by time. A store may keep rows with equal times in the order in which they were written, even when it
 * sorts newest first. So the direction of such rows is decided separately.
 */
function sortByTime<Line extends Item & Partial<Row>>(
  rows: readonly Timed<Line>[],
  wasReversed: boolean,
): Timed<Line>[] {
  let last = BEFORE_ALL;
  for (const row of rows) last = row.time ??= last;
  const sorted = [...rows].sort((a, b) => msBetweenInstants(b.time ?? last, a.time ?? last));
  sorted.forEach((row, place) => (row.place = place));
  const ties = groupsOf(sorted, ({ writer }) => writer).flatMap(findTies);
  // Rows without any time have been judged already, as a whole.
  const trend = trendInTies(last === BEFORE_ALL ? [] : ties);
  const countHeadersAt = (end: number): number => ties.filter((tie) => tie.at(end)?.clock).length;
  const isBackwards =
    trend.rises + trend.falls > 0
      ? trend.isNewestFirst()
      : wasReversed && last !== BEFORE_ALL && countHeadersAt(-1) > countHeadersAt(0);
  for (const tie of ties) {
    const places = tie.map(({ place }) => place);
    if (isBackwards) tie.reverse();
    const offsetOf = ({ line }: Timed<Line>): number => line.fileOffset ?? NaN;
    if (!tie.map(offsetOf).includes(NaN)) tie.sort((a, b) => offsetOf(a) - offsetOf(b));
    tie.forEach((row, turn) => (sorted[places[turn] ?? 0] = row));
  }
  return sorted;
}

/** The runs of two or more lines that have the same time. A line with none belongs to the run before it. */
function findTies<Line extends Timed>(lines: readonly Line[]): Line[][] {
  const ties: Line[][] = [];
  let tieTime: Instant | null = null;
  for (const line of lines) {
    const { time } = line;
    if (ties.length === 0 || (time && tieTime && msBetweenInstants(tieTime, time) !== 0)) ties.push([]);
    ties.at(-1)?.push(line);
    tieTime = time ?? tieTime;
  }
  return ties.filter((tie) => tie.length > 1);
}
