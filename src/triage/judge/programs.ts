// Joins the logs of each program into one history, and puts all of them on one scale of time.
import { collectorTime } from '../../foreign/parse-foreign.js';
import type { Count, TimeRange, Timestamp } from '../../index.js';
import { entriesOf } from '../../reducers/structures/tree.js';
import { emptyCounts, listCounts } from '../../reducers/summaries/bounded-counts.js';
import { CRASH } from '../../findings/cluster/wording.js';
import { groupsOf } from '../../support/groups.js';
import { nearestRealOffsetMs } from '../../time/zone.js';
import { FOLDS, mergeLogs, type LogState, type NamedLog } from '../fold/log-state.js';
import { SLOT_MS, type Episode, type Tally } from '../fold/tally.js';
import { observeDeath, tallyKeyOf } from '../observe/observe.js';
import { API_SERVER_LOG } from '../observe/wording.js';
import { gapMs, spanOf, withoutGuessedYear } from '../time.js';
import { byAge, historyOf, withoutRotation } from './log-names.js';

/** In milliseconds, on a scale that all logs share. */
export interface Span {
  readonly startMs: number;
  readonly endMs: number;
}

/** One program's history. Its span is `NaN` if none of its lines has a time. */
export interface Program extends Span {
  /** How often each of the logs that it was joined from holds a tally. */
  readonly countsByLog: (tally: Tally) => Count[];
  /** Of its failures and its deaths. */
  readonly tallies: readonly Tally[];
  /** When it wrote its last line of any kind. */
  readonly lastLineMs: number;
  /** When it is known to have started and stopped. */
  readonly startsMs: readonly number[];
  readonly stopsMs: readonly number[];
  /** On which it says that it serves. */
  readonly addresses: readonly string[];
  readonly isApiServer: boolean;
  /** Puts the time of one of its records on the common scale. */
  readonly place: (time: Timestamp | null, isKlog: boolean) => number;
}

interface TimedLog extends NamedLog {
  readonly range: TimeRange | null;
}

/** Deaths that are further apart on average are no crash loop. */
const MAX_CRASH_LOOP_INTERVAL_MS = 3_600_000;
/** Two loggers of one process start or end this close together. */
const SAME_MOMENT_MS = 30_000;

export function rangeOfLog(log: LogState): TimeRange | null {
  const [klog, foreign] = rangesOf(log);
  return skewMsOf(klog, foreign) === 0 ? spanOf([klog, foreign]) : klog;
}

export function programsOf(logs: readonly NamedLog[]): Program[] {
  const timed = logs.map((named) => ({ ...named, range: rangeOfLog(named.log) }));
  const starts = timed
    .flatMap(({ range, log }) => range?.start ?? collectorTime(log.lastUnreadTime) ?? [])
    .map(withoutGuessedYear);
  // A time that has its year is the best origin, since instants compare exactly.
  const origin = starts.find(({ year }) => year !== null) ?? starts[0];
  const toMs = (time: Timestamp | null | undefined): number => (origin && time ? gapMs(origin, time) : NaN);
  return groupsOf(timed, ({ name }) => historyOf(name))
    .flatMap(inSequence)
    .map((parts) => toProgram(parts, toMs));
}

/** Files that overlap in time are copies or different processes, whatever their names say. */
function inSequence(logs: readonly TimedLog[]): TimedLog[][] {
  // A file with no time stays behind the file that its name follows.
  let lastEnd: Timestamp | undefined;
  const placed = [...logs]
    .sort((a, b) => byAge(a.name, b.name))
    .map((log) => ({ log, start: log.range?.start ?? lastEnd, end: (lastEnd = log.range?.end ?? lastEnd) }));
  const compare = (a?: Timestamp, b?: Timestamp): number => (a && b ? gapMs(b, a) : Number(!b) - Number(!a));
  const sequences: TimedLog[][] = [];
  for (const { log } of placed.sort((a, b) => compare(a.start, b.start) || compare(a.end, b.end))) {
    const before = sequences.find((sequence) => follows(log, sequence.at(-1)));
    if (before === undefined) sequences.push([log]);
    else before.push(log);
  }
  return sequences;
}

/** Whether a file can go on where another ended. One with no times, such as a bare panic, can follow any. */
function follows({ range }: TimedLog, before: TimedLog | undefined): boolean {
  if (range === null || !before?.range) return true;
  const overlapMs = gapMs(range.start, before.range.end);
  return overlapMs <= 0 || (overlapMs < SLOT_MS && gapMs(before.range.start, range.start) > 0);
}

function toProgram(logs: readonly TimedLog[], toMs: (time: Timestamp | null | undefined) => number): Program {
  // Rotation cuts a log as threads do, so merging the files' states gives the state of the whole.
  const log = logs.map((part) => part.log).reduce(mergeLogs);
  const [klog, foreign] = rangesOf(log);
  const skewMs = skewMsOf(klog, foreign);
  const place = (time: Timestamp | null | undefined, isKlog: boolean): number => toMs(time) - (isKlog ? 0 : skewMs);
  const known = (...timesMs: number[]): number[] => timesMs.filter((timeMs) => !Number.isNaN(timeMs));

  const all = talliesOf(log);
  const ofRole = (role: 'start' | 'stop'): Tally[] => all.filter(({ traits }) => traits.role === role);
  const timesOf = (role: 'start' | 'stop'): number[] =>
    ofRole(role).flatMap(({ traits, episodes }) => episodes.map(({ start }) => place(start, traits.isKlog)));
  const restarts = logs.flatMap(({ name, range }, index) => {
    const before = logs[index - 1];
    return before && withoutRotation(before.name) !== withoutRotation(name) ? { before: before.range, range } : [];
  });
  const ends = known(toMs(klog?.start), toMs(klog?.end), place(foreign?.start, false), place(foreign?.end, false));
  return {
    countsByLog: countByLog(logs),
    tallies: all.filter(({ traits }) => traits.role === 'failure' || traits.role === 'death'),
    startMs: ends.length > 0 ? Math.min(...ends) : NaN,
    endMs: ends.length > 0 ? Math.max(...ends) : NaN,
    lastLineMs: Math.max(...known(-Infinity, ...ends, toMs(collectorTime(log.lastUnreadTime)))),
    startsMs: [...timesOf('start'), ...restarts.map(({ range }) => toMs(range?.start))],
    stopsMs: [...timesOf('stop'), ...restarts.map(({ before }) => toMs(before?.end))],
    addresses: ofRole('start').flatMap(({ affected }) => listCounts(affected).map(({ key }) => key)),
    isApiServer: logs.some(({ name }) => API_SERVER_LOG.test(name)),
    place,
  };
}

function countByLog(logs: readonly TimedLog[]): Program['countsByLog'] {
  const keyOf = ({ traits }: Tally): string => traits.role + tallyKeyOf(traits);
  const parts = logs.length === 1 ? [] : logs;
  const counts = parts.flatMap(({ name, log }) => talliesOf(log).map((tally) => ({ key: keyOf(tally), name, tally })));
  const byKey = new Map(groupsOf(counts, ({ key }) => key).map((group) => [group[0].key, group]));
  // A panic that rotation cut in two has its origin only in the whole.
  return (whole) =>
    byKey.get(keyOf(whole))?.map(({ name, tally }) => ({ key: name, count: tally.count })) ?? [
      { key: whole.episodes[0]?.first?.log ?? '', count: whole.count },
    ];
}

function rangesOf(log: LogState): [klog: TimeRange | null, foreign: TimeRange | null] {
  return [FOLDS.summary.finish(log.summary).range, FOLDS.range.finish(log.foreignRange)];
}

/**
 * klog writes the local clock with no zone, and another logger in the same process may write UTC. That shows when
 * their first or last records lie a zone's offset apart, and neither pair lies close together.
 */
function skewMsOf(klog: TimeRange | null, foreign: TimeRange | null): number {
  if (klog === null || foreign === null) return 0;
  const gapsMs = [gapMs(klog.start, foreign.start), gapMs(klog.end, foreign.end)];
  if (gapsMs.some((gap) => nearestRealOffsetMs(gap) === 0)) return 0;
  const isOffset = (gap: number): boolean => Math.abs(gap - (nearestRealOffsetMs(gap) ?? NaN)) <= SAME_MOMENT_MS;
  return nearestRealOffsetMs(gapsMs.find(isOffset) ?? 0) ?? 0;
}

/** The tallies that were folded, and one for each row of deaths. */
function talliesOf(log: LogState): Tally[] {
  const deaths = FOLDS.crashes.finish(log.crashes).flatMap(({ crash, evidence }): Tally[] => {
    const { kind, message, origin, count, range } = crash;
    if (evidence === null || kind === 'recovered' || message.includes(CRASH.orderly)) return [];
    const { traits } = observeDeath(evidence.entry, message, kind === 'panic' ? origin : null);
    const intervalMs = (range?.durationMs ?? 0) / Math.max(1, count - 1);
    const [start, end] = [range?.start ?? null, range?.end ?? null];
    const single = (time: Timestamp | null): Episode => ({
      ...loop,
      start: time,
      end: time,
      count: 1,
      slots: 1,
      longestGapMs: 0,
    });
    const loop = { first: evidence, start, end, count, slots: count, longestGapMs: intervalMs };
    // A row has only its first and its last time, and rare deaths are not one long episode.
    const episodes = intervalMs > MAX_CRASH_LOOP_INTERVAL_MS ? [single(start), single(end)] : [loop];
    return [{ traits, count, affected: emptyCounts(), episodes }];
  });
  return [...entriesOf(log.tallies).map(([, tally]) => tally), ...deaths];
}
