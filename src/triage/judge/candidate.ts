// Gathers what all programs say about one failure, and decides whether the logs establish it.
import type { Count } from '../../index.js';
import { listCounts } from '../../reducers/summaries/bounded-counts.js';
import { groupsOf } from '../../support/groups.js';
import { MAX_GAP_MS, SLOT_MS } from '../fold/tally.js';
import type { Traits } from '../observe/observe.js';
import { sumCounts } from '../text.js';
import type { Program, Span } from './programs.js';
import { isFirm, TRANSITION_MS, withoutCopies, type Sighting, type Spell } from './sightings.js';

/** A failure that may be a problem. Its span runs over its `runs`. */
export interface Candidate extends Span {
  readonly key: string;
  /** With those of a log's copies. */
  readonly allSightings: readonly Sighting[];
  readonly sightings: readonly Sighting[];
  /** Oldest first. If it is established, the stray ones are left out. */
  readonly runs: readonly Run[];
  readonly spells: readonly Spell[];
  /** The spell that says most about it. */
  readonly lead: Spell;
  /** The latest of the deaths that it caused, of which one that the program did not come back from comes first. */
  readonly death: Spell | null;
  readonly count: number;
  readonly affected: readonly Count[];
  readonly isAboutEtcd: boolean;
  readonly isEstablished: boolean;
}

/** Spells of any program that lie close together in time. */
export interface Run extends Span {
  readonly spells: readonly [Spell, ...Spell[]];
  /** In how many slots of time it was logged. */
  readonly slots: number;
}

const MIN_RECORDS = 5;
const MIN_SLOTS = 3;
const MIN_ONGOING_MS = 20_000;
const MIN_RECURRENCES = 10;
const MAX_BACK_OFF_MS = 1_010_000;
const LEVELS: readonly Traits['level'][] = ['hint', 'info', 'warning', 'error'];
/** The kubelet logs these once, and then only that it backs off. */
const BEFORE_BACK_OFF = /^(?:ErrImagePull|RunContainerError|CreateContainer\w*Error)$/;

export function toCandidate(key: string, allSightings: readonly Sighting[]): Candidate {
  const sightings = withoutCopies(allSightings);
  const all = sightings.flatMap(({ spells }) => spells);
  // The pods of a rollout each fail a probe once, so one subject has to last by itself.
  const firm = groupsOf(
    all.filter(({ traits }) => isFirm(traits)),
    ({ traits }) => (traits.kind === 'pod' && traits.subject) || '',
  );
  const isEstablished = all.some(isGraveDeath) || firm.flatMap(runsOf).some(lasts) || sightings.some(recurs);
  const runs = runsOf(all).filter(({ spells }) => !isEstablished || spells.some(({ isStray }) => !isStray));
  const spells = runs.flatMap((run) => run.spells);
  const deaths = spells.filter(({ traits }) => traits.role === 'death');
  return {
    key,
    allSightings,
    sightings,
    runs,
    spells,
    startMs: runs[0]?.startMs ?? NaN,
    endMs: runs.filter(({ endMs }) => !Number.isNaN(endMs)).at(-1)?.endMs ?? NaN,
    lead: spells.reduce((best, spell) => (saysMore(spell, best) ? spell : best)),
    death: deaths.filter(isGraveDeath).at(-1) ?? deaths.at(-1) ?? null,
    count: sightings.reduce((sum, { tally }) => sum + tally.count, 0),
    affected: sumCounts(sightings.flatMap(({ tally }) => listCounts(tally.affected))),
    isAboutEtcd: sightings.some(({ tally, program }) => isAboutEtcd(tally.traits, program)),
    isEstablished,
  };
}

/** Whether the death establishes a problem: the program did not come back, or it died again and again. */
export function isGraveDeath({ traits, episode, isOngoing, isStray }: Spell): boolean {
  return traits.role === 'death' && !isStray && (isOngoing || episode.count > 1);
}

export function sumOf(spells: readonly Spell[], member: 'count' | 'slots'): number {
  return spells.reduce((sum, { episode }) => sum + episode[member], 0);
}

function lasts({ spells, slots, startMs, endMs }: Run): boolean {
  const settled = spells.filter(({ isStray }) => !isStray);
  // Programs log all sorts of errors of their own while they warm up, so only a known kind is believed early.
  const minMs = settled.some(({ isOngoing, traits }) => isOngoing && traits.kind !== 'other')
    ? MIN_ONGOING_MS
    : TRANSITION_MS;
  return settled.length > 0 && sumOf(spells, 'count') >= MIN_RECORDS && slots >= MIN_SLOTS && endMs - startMs >= minMs;
}

/** controller-runtime backs off for longer than an episode's pause, so what it retries for good is many episodes. */
function recurs({ tally: { traits, count }, spells, program }: Sighting): boolean {
  const [first, last] = [spells[0], spells.at(-1)];
  if (!first || !last || traits.level !== 'error' || !isFirm(traits) || spells.length < MIN_RECURRENCES) return false;
  // The episodes that were not kept are taken to be as dense as those that were.
  const slots = (count * sumOf(spells, 'slots')) / sumOf(spells, 'count');
  const isSteady = last.endMs - first.startMs <= slots * MAX_BACK_OFF_MS;
  return isSteady && program.endMs - last.endMs <= MAX_BACK_OFF_MS;
}

/** Spells with no time come last, as one run. */
function runsOf(spells: readonly Spell[]): Run[] {
  const byStart = (a: Spell, b: Spell): number =>
    Number(Number.isNaN(a.startMs)) - Number(Number.isNaN(b.startMs)) || a.startMs - b.startMs || 0;
  const runs: { spells: [Spell, ...Spell[]]; startMs: number; endMs: number; slots: number }[] = [];
  for (const spell of [...spells].sort(byStart)) {
    const open = runs.at(-1);
    if (open !== undefined && (spell.startMs - open.endMs <= MAX_GAP_MS || Number.isNaN(open.endMs))) {
      open.spells.push(spell);
      open.endMs = Math.max(open.endMs, spell.endMs);
      open.slots += spell.episode.slots;
    } else {
      runs.push({ spells: [spell], startMs: spell.startMs, endMs: spell.endMs, slots: spell.episode.slots });
    }
  }
  // Programs that complain at the same time share their slots.
  return runs.map((run) => ({
    ...run,
    slots: Math.min(run.slots, Math.floor((run.endMs - run.startMs) / SLOT_MS || 0) + 1),
  }));
}

function saysMore(spell: Spell, other: Spell): boolean {
  const [own, others] = [spell, other].map(({ traits, episode, isStray }) => [
    Number(isFirm(traits)),
    Number(BEFORE_BACK_OFF.test(traits.reason)),
    Number(!isStray),
    Number(LEVELS.indexOf(traits.level) >= LEVELS.indexOf('warning')),
    episode.count,
    LEVELS.indexOf(traits.level),
  ]) as [number[], number[]];
  return (own.map((value, index) => value - (others[index] ?? 0)).find((lead) => lead !== 0) ?? 0) > 0;
}

function isAboutEtcd({ target, subject }: Traits, program: Program): boolean {
  return target === 'etcd' || (target === 'grpc-server' && subject?.startsWith('/') === false && program.isApiServer);
}
