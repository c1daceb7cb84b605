// Joins the evidence of all logs into problems, and tells what lasted from what did not.
import type { TimeRange, Timestamp } from '../index.js';
import { groupsOf } from '../support/groups.js';
import { MAX_GAP_MS, SLOT_MS } from './episodes.js';
import { evidenceIn, LASTING_MS, type Evidence } from './evidence.js';
import type { Log } from './log-state.js';
import { heaviestFirst, withCausesFirst, type Candidate, type Span } from './rank.js';
import type { Problem, Triage } from './result.js';
import { sumCounts } from './text.js';
import { msBetween, toRange, withoutGuessedYear } from './time.js';
import { titleOf } from './title.js';

type Placed = Evidence & Span;

/** Evidence from any log that lies close together in time. */
interface JoinedEpisode extends Span {
  readonly all: Placed[];
  /** Without what a second copy of a log repeats. */
  readonly distinct: Placed[];
}

const MAX_BRIEF = 50;
const MAX_COUNTS = 10;
const LASTING_RECORDS = 5;
/** Two starts within minutes log the same errors twice, with nothing between them. */
const LASTING_SLOTS = 3;

export function findProblems(logs: readonly Log[]): Pick<Triage, 'problems' | 'brief'> {
  const place = createScale(logs);
  const placed = evidenceIn(logs).map((one) => ({
    ...one,
    startMs: place(one.range?.start),
    endMs: place(one.range?.end),
  }));

  const lasting: Candidate[] = [];
  const brief: Candidate[] = [];
  for (const evidence of groupsOf(placed, ({ key }) => key)) {
    const episodes = joinAcrossLogs(evidence);
    const lasted = episodes.filter(lasts);
    if (lasted.length > 0) lasting.push(toCandidate(lasted));
    else brief.push(toCandidate(episodes));
  }
  const problemsOf = (candidates: Candidate[]): Problem[] => candidates.map(({ problem }) => problem);
  return {
    problems: problemsOf(withCausesFirst(heaviestFirst(lasting))),
    brief: problemsOf(heaviestFirst(brief).slice(0, MAX_BRIEF)),
  };
}

/** Milliseconds from one log's start. A log that shows its year is the best origin, since instants compare exactly. */
function createScale(logs: readonly Log[]): (time: Timestamp | undefined) => number {
  const starts = logs.flatMap(({ summary: { range } }) => (range === null ? [] : withoutGuessedYear(range.start)));
  const origin = starts.find(({ year }) => year !== null) ?? starts[0];
  return (time) => (origin === undefined || time === undefined ? Number.MAX_SAFE_INTEGER : msBetween(origin, time));
}

function joinAcrossLogs(evidence: readonly Placed[]): JoinedEpisode[] {
  const joined: { all: Placed[]; startMs: number; endMs: number }[] = [];
  for (const one of [...evidence].sort((a, b) => a.startMs - b.startMs || b.count - a.count)) {
    const open = joined.at(-1);
    if (open === undefined || one.startMs - open.endMs > MAX_GAP_MS) {
      joined.push({ all: [one], startMs: one.startMs, endMs: one.endMs });
    } else {
      open.all.push(one);
      open.endMs = Math.max(open.endMs, one.endMs);
    }
  }
  return joined.map((episode) => ({ ...episode, distinct: withoutCopies(episode.all) }));
}

/** Two logs' episodes that start or end in the same microsecond are copies, and the larger counts. */
function withoutCopies(evidence: readonly Placed[]): Placed[] {
  const logByEnd = new Map<string, string>();
  const isOriginal = ({ startMs, endMs, deathOf, first: { log } }: Placed): boolean => {
    const ends = [`from ${startMs.toFixed(3)}`, `to ${endMs.toFixed(3)}`].map((end) => `${end} ${deathOf ?? ''}`);
    if (ends.some((end) => (logByEnd.get(end) ?? log) !== log)) return false;
    for (const end of ends) logByEnd.set(end, log);
    return true;
  };
  const originals = new Set([...evidence].sort((a, b) => b.count - a.count).filter(isOriginal));
  return evidence.filter((one) => originals.has(one));
}

function total(evidence: readonly Evidence[], member: 'count' | 'slots'): number {
  return evidence.reduce((sum, one) => sum + one[member], 0);
}

/** Logs that complain at the same time share their slots. */
function slotsOf({ distinct, startMs, endMs }: JoinedEpisode): number {
  return Math.min(total(distinct, 'slots'), Math.floor((endMs - startMs) / SLOT_MS) + 1);
}

/** Of the one program that died most often. */
function deathsOf(evidence: readonly Evidence[]): number {
  const deaths = evidence.flatMap(({ deathOf, count }) => (deathOf === null ? [] : { key: deathOf, count }));
  return sumCounts(deaths)[0]?.count ?? 0;
}

function lasts(episode: JoinedEpisode): boolean {
  const { distinct, startMs, endMs } = episode;
  if (deathsOf(distinct) > 1 || distinct.some(({ isGrave }) => isGrave)) return true;
  return (
    total(distinct, 'count') >= LASTING_RECORDS && endMs - startMs >= LASTING_MS && slotsOf(episode) >= LASTING_SLOTS
  );
}

function toCandidate(episodes: readonly JoinedEpisode[]): Candidate {
  const all = episodes.flatMap((episode) => episode.all);
  const distinct = episodes.flatMap((episode) => episode.distinct);
  const [{ kind, subject, first }] = distinct as [Placed];
  const reasons = sumCounts(distinct.flatMap((one) => one.reasons));
  const affected = sumCounts(distinct.flatMap((one) => one.affected));
  const deaths = deathsOf(distinct);
  // Reversed, so that the first of each reason stays.
  const details = new Map(distinct.flatMap((one) => one.details).reverse());
  const problem: Problem = {
    kind,
    subject,
    title: titleOf({ kind, subject, reasons, affected, first }, details, deaths),
    count: total(distinct, 'count'),
    reasons: reasons.slice(0, MAX_COUNTS),
    affected: affected.slice(0, MAX_COUNTS),
    logs: sumCounts(all.map((one) => ({ key: one.first.log, count: one.count }))).slice(0, MAX_COUNTS),
    episodes: episodes.flatMap(rangeOf),
    ongoing: episodes.at(-1)?.distinct.some(({ ongoing }) => ongoing) ?? false,
    first,
  };
  const slots = episodes.reduce((sum, episode) => sum + slotsOf(episode), 0);
  return { problem, slots, deaths, spans: episodes, affected: new Set(affected.map(({ key }) => key)) };
}

function rangeOf({ distinct, all, endMs }: JoinedEpisode): TimeRange[] {
  const start = distinct[0]?.range?.start;
  const end = all.find((one) => one.endMs === endMs)?.range?.end;
  return start === undefined || end === undefined ? [] : [toRange(start, end)];
}
