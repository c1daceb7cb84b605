// Orders problems by how long they were logged, and then moves causes above their effects.
import { CRASH } from '../findings/cluster/wording.js';
import type { Problem } from './result.js';

/** In milliseconds, on a scale that all logs share. */
export interface Span {
  readonly startMs: number;
  readonly endMs: number;
}

export interface Candidate {
  readonly problem: Problem;
  /** In how many slots of time it was logged. */
  readonly slots: number;
  readonly deaths: number;
  /** Of its episodes. */
  readonly spans: readonly Span[];
  /** All of them, where `problem` has the commonest. */
  readonly affected: ReadonlySet<string>;
}

/** A death weighs as much as a minute of errors. */
const SLOTS_OF_A_DEATH = 6;
/** An effect starts, and ends, this soon after its cause. */
const EFFECT_DELAY_MS = 60_000;
/** Finding causes takes quadratic time, and nobody reads further. */
const MAX_REORDERED = 200;
/**
 * The operating system's words for a resource that has run out, which are never a symptom of something else in a log.
 */
const EXHAUSTED = /no space left|too many open files|cannot allocate memory|read-only file system|input\/output error/;
const ETCD_PORT = ':2379';
/** A pod with these reasons has been started, so nothing that it needed was missing. */
const STARTED_POD = /^(?:CrashLoopBackOff|ProbeFailed)$/;

const reasonOf = ({ reasons }: Problem): string => reasons[0]?.key ?? '';

/** A Node is missing, and a lease is lost, only because something else has failed. */
function isAlwaysEffect(problem: Problem): boolean {
  const { kind, subject } = problem;
  return kind === 'not-found' ? /^nodes? /i.test(subject ?? '') : CRASH.leaseLost.test(reasonOf(problem));
}

/** Whether it says what failed, and not only that something did. */
function isSpecific(problem: Problem): boolean {
  return problem.kind === 'other' ? EXHAUSTED.test(reasonOf(problem)) : !isAlwaysEffect(problem);
}

function weightOf({ problem, slots, deaths }: Candidate): number {
  return isSpecific(problem) ? 2 * (slots + SLOTS_OF_A_DEATH * deaths) : slots;
}

/** A crash loop for a reason of its own comes first. What still goes on weighs double. */
export function heaviestFirst(candidates: readonly Candidate[]): Candidate[] {
  const isCrashLoop = ({ problem, deaths }: Candidate): boolean =>
    problem.kind === 'crash' && deaths > 1 && isSpecific(problem);
  return candidates
    .map((candidate) => ({
      candidate,
      tier: Number(isCrashLoop(candidate)),
      weight: weightOf(candidate) * (candidate.problem.ongoing ? 2 : 1),
      startMs: candidate.spans[0]?.startMs ?? 0,
    }))
    .sort((a, b) => b.tier - a.tier || b.weight - a.weight || a.startMs - b.startMs)
    .map(({ candidate }) => candidate);
}

/** Each problem goes just above the highest of its effects. */
export function withCausesFirst(ranked: readonly Candidate[]): Candidate[] {
  const ordered: Candidate[] = [];
  for (const candidate of ranked.slice(0, MAX_REORDERED)) {
    const effect = ordered.findIndex((other) => explains(candidate, other));
    ordered.splice(effect < 0 ? ordered.length : effect, 0, candidate);
  }
  return [...ordered, ...ranked.slice(MAX_REORDERED)];
}

function explains(cause: Candidate, effect: Candidate): boolean {
  const { kind } = cause.problem;
  if (!isSpecific(cause.problem) || kind === 'pod') return false;
  if (effect.problem.kind === 'pod' && isWhyPodFails(cause, effect.problem)) return true;
  // An object is often missing because what would make it has failed.
  if (kind === 'not-found' && effect.problem.kind !== 'pod' && isSpecific(effect.problem)) return false;
  // An effect may be logged more steadily than its cause, but not for much longer.
  return weightOf(effect) <= 2 * weightOf(cause) && !isEtcd(effect.problem) && follows(effect, cause);
}

function isWhyPodFails({ problem, deaths, affected }: Candidate, pod: Problem): boolean {
  const subject = pod.subject ?? '';
  if (!STARTED_POD.test(reasonOf(pod))) return affected.has(`pod ${subject}`);
  // The name of a pod's log holds the pod's name.
  return deaths > 0 && problem.first.log.includes(subject.slice(subject.indexOf('/') + 1));
}

/** Everything else depends on etcd. */
function isEtcd({ kind, subject }: Problem): boolean {
  return kind === 'etcd' || (subject?.endsWith(ETCD_PORT) ?? false);
}

function follows({ spans: [effect] }: Candidate, { problem, spans }: Candidate): boolean {
  // The API server's clients may notice that etcd has failed before the server says so.
  const earliestMs = isEtcd(problem) ? -EFFECT_DELAY_MS : 0;
  return spans.some(({ startMs, endMs }) => {
    if (effect === undefined || (!problem.ongoing && effect.endMs > endMs + EFFECT_DELAY_MS)) return false;
    return effect.startMs - startMs > earliestMs && effect.startMs - startMs <= EFFECT_DELAY_MS;
  });
}
