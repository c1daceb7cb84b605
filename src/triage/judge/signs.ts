// The third stage: the signs that speak for a failure being the fault, or against it. Their sum ranks it.
import { SLOT_MS } from '../fold/tally.js';
import { counted, duration, firstFew, keysOf, sumCounts } from '../text.js';
import { listCounts } from '../../reducers/summaries/bounded-counts.js';
import { sumOf, type Candidate } from './candidate.js';
import { programNameOf } from './log-names.js';
import type { Span } from './programs.js';
import { isFirm, TRANSITION_MS, type Spell } from './sightings.js';

export interface Sign {
  readonly name: string;
  /** What it adds to the score when it holds in full. */
  readonly weight: number;
  /** How far it holds, from 0 to 1. `bundle` is the span of all the logs. */
  readonly test: (candidate: Candidate, bundle: Span) => number | boolean;
  /** For people. A sign against starts with `but`. `null` where the rest of a problem already shows it. */
  readonly words: (candidate: Candidate) => string | null;
}

const logScale = (value: number, full: number): number => Math.min(1, Math.log(value) / Math.log(full));
const only = ({ spells }: Candidate, test: (spell: Spell) => boolean): boolean => spells.every(test);
const slotsOf = ({ runs }: Candidate): number => runs.reduce((most, { slots }) => Math.max(most, slots), 1);

/** A log that shows neither a start nor a stop may only have been cut where it begins, or been silent until then. */
function showsTransitions(candidate: Candidate): boolean {
  return only(candidate, ({ program }) => program.startsMs.length + program.stopsMs.length > 0);
}

/** The pods, workloads and webhooks that an error or a warning names. An info record only mentions them. */
function victimsOf({ sightings }: Candidate): string[] {
  const stated = sightings.filter(({ tally: { traits } }) => isFirm(traits) && traits.level !== 'info');
  const affected = sumCounts(stated.flatMap(({ tally }) => listCounts(tally.affected)));
  return keysOf(affected).filter((name) => /^(?:pod|workload|webhook) /.test(name));
}

export function whoDied({ death, spells }: Candidate): string {
  const deaths = [death ?? [], spells.filter(({ traits }) => traits.role === 'death')].flat();
  const names = [...new Set(deaths.map(({ first }) => programNameOf(first.log, first.entry.envelope)))];
  return names.length === 2 && names.join().length < 50 ? names.join(' and ') : firstFew(names, 1);
}

export const SIGNS: readonly Sign[] = [
  {
    name: 'death',
    weight: 4.2,
    test: ({ death }) => death !== null,
    words: (candidate) => `${whoDied(candidate)} died of it`,
  },
  {
    name: 'time',
    weight: 3.7,
    test: (candidate) => logScale(slotsOf(candidate), 64),
    words({ runs, sightings }) {
      const totalMs = runs.reduce((sum, { startMs, endMs }) => sum + (endMs - startMs || 0), 0);
      const isCut = sightings.some(({ tally, spells }) => sumOf(spells, 'count') < tally.count);
      return totalMs < SLOT_MS ? null : `lasted ${isCut ? 'at least ' : ''}${duration(totalMs)}`;
    },
  },
  {
    name: 'victims',
    weight: 3,
    test: (candidate) => victimsOf(candidate).length > 0,
    words: (candidate) => `hit ${firstFew(victimsOf(candidate), 1)}`,
  },
  {
    name: 'many',
    weight: 3,
    test: ({ count }) => logScale(count, 1000),
    words: ({ count }) => counted(count, 'record'),
  },
  { name: 'etcd', weight: 1.1, test: ({ isAboutEtcd }) => isAboutEtcd, words: () => 'everything depends on etcd' },
  {
    name: 'kind',
    weight: 1.2,
    test: ({ lead }) => lead.traits.kind !== 'other' && lead.traits.kind !== 'crash',
    words: () => null,
  },
  {
    name: 'crash-loop',
    weight: 1.3,
    test: ({ death }) => (death?.episode.count ?? 0) > 1,
    words: () => 'a crash loop',
  },
  {
    name: 'to-the-end',
    weight: 0.8,
    test: ({ spells }, bundle) =>
      spells.some(({ isOngoing, program }) => isOngoing && !(bundle.endMs - program.endMs > TRANSITION_MS)),
    words: () => null,
  },
  { name: 'pod', weight: 1, test: ({ lead }) => lead.traits.kind === 'pod', words: () => null },
  {
    name: 'harmless',
    weight: -5,
    test: (candidate) => only(candidate, ({ traits }) => traits.tone === 'harmless'),
    words: () => 'but healthy clusters log this too',
  },
  {
    name: 'came-back',
    weight: -2.5,
    test: ({ death }) => death !== null && !death.isOngoing,
    words: () => 'but it came back',
  },
  {
    name: 'stray',
    weight: -2.8,
    test: (candidate) => (only(candidate, ({ isStray }) => isStray) ? (showsTransitions(candidate) ? 1 : 0.5) : 0),
    words: (candidate) => `but only ${showsTransitions(candidate) ? 'around a start or a stop' : 'as its log begins'}`,
  },
  {
    name: 'usual-effect',
    weight: -2.3,
    test: ({ lead }) => lead.traits.tone === 'effect',
    words: () => 'but it usually follows from something else',
  },
  {
    name: 'foreign',
    weight: -0.8,
    test: (candidate) => candidate.death === null && only(candidate, ({ traits }) => !traits.isKlog),
    words: () => null,
  },
  {
    name: 'info',
    weight: -1.4,
    test: (candidate) => only(candidate, ({ traits }) => traits.level === 'info' || traits.level === 'hint'),
    words: () => 'but not logged as an error',
  },
  {
    name: 'weak',
    weight: -1.5,
    test: (candidate) => only(candidate, ({ traits }) => !isFirm(traits)),
    words: () => null,
  },
  { name: 'not-found', weight: -1.7, test: ({ lead }) => lead.traits.kind === 'not-found', words: () => null },
  {
    name: 'no-error',
    weight: -1.4,
    test: ({ lead, death }) => death === null && !lead.traits.hasError,
    words: () => 'but it names no error',
  },
  {
    name: 'warning',
    weight: -1.2,
    test: (candidate) => only(candidate, ({ traits }) => traits.level !== 'error'),
    words: ({ lead }) => (lead.first.entry.severity === 'warning' ? 'but only a warning' : null),
  },
];

/** The signs that hold, weightiest first, with those against it last. */
export function signsOf(candidate: Candidate, bundle: Span): { sign: Sign; points: number }[] {
  return SIGNS.map((sign) => ({ sign, points: sign.weight * Number(sign.test(candidate, bundle)) }))
    .filter(({ points }) => points !== 0)
    .sort((a, b) => Math.sign(b.points) - Math.sign(a.points) || Math.abs(b.points) - Math.abs(a.points));
}
