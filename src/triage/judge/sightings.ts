// What one program's history says about one failure, judged against that history alone. So a log that is added to a
// bundle changes nothing here.
import { CRASH } from '../../findings/cluster/wording.js';
import type { Evidence } from '../../findings/shared/evidence.js';
import { MAX_GAP_MS, SLOT_MS, type Episode, type Tally } from '../fold/tally.js';
import type { Traits } from '../observe/observe.js';
import type { Program, Span } from './programs.js';

export interface Sighting {
  readonly program: Program;
  readonly tally: Tally;
  readonly spells: readonly Spell[];
}

/** An episode in its place on the common scale. Its span is `NaN` if it has no time. */
export interface Spell extends Span {
  readonly program: Program;
  readonly traits: Traits;
  readonly episode: Episode;
  readonly first: Evidence;
  /** It belongs to a start or a stop of its program. */
  readonly isStray: boolean;
  /** It went on until its program's log ended. For a death, that is a program that did not come back. */
  readonly isOngoing: boolean;
}

/** A program starts or stops within this time. */
export const TRANSITION_MS = 60_000;
/** After a reboot, it takes minutes until everything that a program needs is there. */
const SETTLING_MS = 300_000;
/** Two times that are this close count as the same moment. */
export const SLACK_MS = 5000;

export function sightingsIn(program: Program): Sighting[] {
  return program.tallies.map((tally) => {
    const { traits } = tally;
    const spells = tally.episodes.flatMap((episode): Spell[] => {
      const timesMs = [episode.start, episode.end].map((time) => program.place(time, traits.isKlog));
      const span = { startMs: Math.min(...timesMs), endMs: Math.max(...timesMs) };
      // A back-off may double the next gap.
      const nextGapMs = Math.max(SLACK_MS, Math.min(2 * episode.longestGapMs, MAX_GAP_MS));
      const isOngoing = !((traits.role === 'death' ? program.lastLineMs : program.endMs) - span.endMs > nextGapMs);
      const isStray =
        traits.role === 'death' ? isDeathAtTransition(tally, span, program) : isAtTransition(episode, span, program);
      return episode.first === null
        ? []
        : [{ ...span, program, traits, episode, first: episode.first, isStray, isOngoing }];
    });
    return { program, tally, spells };
  });
}

/**
 * A program that starts before its API server dies once, and a leader that is told to stop gives up its lease. Neither
 * is a fault.
 */
function isDeathAtTransition(
  { traits: { kind, tone, target }, count, episodes }: Tally,
  { startMs }: Span,
  program: Program,
): boolean {
  const isAfter = (timeMs: number, maxMs: number): boolean => startMs - timeMs >= 0 && startMs - timeMs < maxMs;
  if (tone === 'effect') return program.stopsMs.some((stopMs) => isAfter(stopMs, SLACK_MS));
  // With no record around it, `Error: ` may be from any command of a script that went on.
  if (Number.isNaN(startMs) && episodes[0]?.first?.entry.message.startsWith(CRASH.bareError)) return true;
  const isEarly =
    Number.isNaN(startMs) || [program.startMs, ...program.startsMs].some((one) => isAfter(one, TRANSITION_MS));
  return kind === 'unreachable' && target === 'api-server' && count === 1 && isEarly;
}

/** A log's beginning may be a start that it does not show, or only where `tail` cut it. If the failure passed, it was a start. */
function isAtTransition({ slots }: Episode, { startMs, endMs }: Span, program: Program): boolean {
  const follows = (timeMs: number, transitionMs: number): boolean =>
    timeMs - transitionMs > -SLOT_MS && timeMs - transitionMs < TRANSITION_MS;
  const quietMs = program.endMs - endMs;
  const transitionsMs = [
    ...(quietMs > TRANSITION_MS ? [program.startMs] : []),
    ...program.startsMs,
    ...program.stopsMs,
  ];
  const [atFirst, atLast] = [startMs, endMs].map((timeMs) => transitionsMs.filter((one) => follows(timeMs, one)));
  if (atFirst?.some((one) => atLast?.includes(one))) return true;
  // Two starts within minutes log the same errors twice, with little between them.
  if (atFirst?.length && atLast?.length && slots * SLOT_MS <= (endMs - startMs) / 2) return true;
  return quietMs > MAX_GAP_MS && program.startsMs.some((one) => follows(startMs, one) && endMs - one < SETTLING_MS);
}

/** Whether a failure's own words are enough to call it a fault, should it last. */
export function isFirm({ kind, level, tone, hasError }: Traits): boolean {
  return level !== 'hint' && tone !== 'harmless' && (kind !== 'other' || (level === 'error' && hasError));
}

/**
 * A bundle may hold a log twice, as `kind export logs` does. Two tallies that begin or end in the same microsecond are
 * copies, and the larger counts. A time that is only given to the second must agree at both ends, and a line that
 * borrows its time proves nothing.
 */
export function withoutCopies(sightings: readonly Sighting[]): Sighting[] {
  const programByMark = new Map<string, Program>();
  const isOriginal = ({ program, tally, spells }: Sighting): boolean => {
    const [first, last] = [spells[0], spells.at(-1)];
    const entry = first?.first.entry;
    if (!first || !last || Number.isNaN(first.startMs) || !(entry?.timestamp ?? entry?.envelope?.time)) return true;
    const ends = [`from ${first.startMs.toFixed(3)}`, `to ${last.endMs.toFixed(3)}`];
    const isExact = tally.traits.isKlog || first.episode.start?.microsecond !== 0;
    const marks = (isExact ? ends : [ends.join()]).map((end) => `${end} ${tally.traits.role} ${tally.traits.reason}`);
    if (marks.some((mark) => (programByMark.get(mark) ?? program) !== program)) return false;
    for (const mark of marks) programByMark.set(mark, program);
    return true;
  };
  const originals = new Set([...sightings].sort((a, b) => b.tally.count - a.tally.count).filter(isOriginal));
  return sightings.filter((sighting) => originals.has(sighting));
}
