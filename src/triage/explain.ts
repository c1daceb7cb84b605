// The fourth stage: which problem follows from which.
import type { Evidence } from '../findings/shared/evidence.js';
import { MAX_GAP_MS } from './fold/tally.js';
import { isGraveDeath } from './judge/candidate.js';
import type { Judged } from './judge/judge.js';
import type { Program } from './judge/programs.js';
import { isFirm, SLACK_MS } from './judge/sightings.js';
import { keysOf } from './text.js';

export interface Explained {
  readonly candidate: Judged;
  readonly cause: Judged | null;
}

/** An effect shows within this time of its cause. It is also how late a request that hangs may be logged. */
const DELAY_MS = 60_000;
/** Finding causes takes quadratic time, and nobody reads further. */
const MAX_EXPLAINED = 200;
const MIN_RECORDS_OF_LASTING_CAUSE = 5;
const EFFECTS_WEIGHT = 0.5;
/** A pod with these reasons has been started, so nothing that it needed was missing. */
const STARTED_POD = /^(?:CrashLoopBackOff|ProbeFailed)$/;
/** A program that meets these cannot talk to its API server, or that server to its store. */
const CUTS_OFF = ['unreachable', 'dns', 'tls', 'unauthorized', 'forbidden', 'etcd', 'exhausted', 'missing-kind'];
const TIMED_OUT = /deadline exceeded|time(?:d )?out|request canceled/i;

/** The ways in which one problem can follow from another, the surest first. */
const LINKS: readonly ((cause: Judged, effect: Judged) => boolean)[] = [
  // A pod cannot start, and the cause's records name that pod.
  (cause, effect) =>
    isPod(effect) &&
    !isPod(cause) &&
    !STARTED_POD.test(effect.lead.traits.reason) &&
    podsOf(cause).some((pod) => podsOf(effect).some((own) => isSamePod(pod, own))) &&
    cause.runs.some(({ startMs, endMs }) => startMs <= effect.endMs + SLACK_MS && effect.startMs - endMs <= MAX_GAP_MS),
  // An object is missing, and the pod that would make it, which is named after it, does not run.
  (cause, effect) =>
    effect.lead.traits.kind === 'not-found' &&
    cause.lead.traits.kind !== 'not-found' &&
    !isEffect(cause) &&
    podsOf(cause).some((pod) => mayMake(pod, effect)),
  // A pod crashes, and its own log shows the death.
  (cause, effect) =>
    isPod(effect) &&
    STARTED_POD.test(effect.lead.traits.reason) &&
    cause.spells.some(({ traits, first }) => traits.role === 'death' && isLogOfPod(first, effect)),
  // An address does not answer, and the program that serves there has died.
  (cause, effect) =>
    effect.lead.traits.kind === 'unreachable' &&
    cause.spells.some(({ traits, program }) => traits.role === 'death' && serves(program, effect)) &&
    precedes(cause, effect),
  // The API server's pod crashes while etcd fails, or its clients cannot reach it while its pod crashes.
  (cause, effect) =>
    isAboutApi(effect) &&
    (isPod(effect) ? cause.isAboutEtcd : isPod(cause) && cause.lead.traits.target === 'api-server') &&
    effect.lead.traits.kind !== 'tls' &&
    precedes(cause, effect, DELAY_MS),
  // Without etcd an API server answers late or not at all, and its clients may notice before it says so.
  (cause, effect) =>
    cause.isAboutEtcd &&
    !effect.isAboutEtcd &&
    (isEffect(effect) ? !isPod(effect) : isAboutApi(effect) && TIMED_OUT.test(effect.lead.traits.reason)) &&
    precedes(cause, effect, DELAY_MS),
  // One fault of etcd shows in several errors, of which its timeouts say least.
  (cause, effect) =>
    cause.isAboutEtcd && effect.isAboutEtcd && effect.lead.traits.kind === 'etcd' && precedes(cause, effect, DELAY_MS),
  // A client is not accepted, and the server says what is wrong with the certificate that it was shown.
  (cause, effect) =>
    effect.lead.traits.kind === 'unauthorized' &&
    cause.lead.traits.kind === 'tls' &&
    cause.lead.traits.subject === null &&
    precedes(cause, effect),
  // A usual effect follows in the program that was cut off.
  (cause, effect) =>
    isEffect(effect) &&
    CUTS_OFF.includes(cause.lead.traits.kind) &&
    cause.spells.some(({ program }) => program === effect.lead.program) &&
    precedes(cause, effect),
];

/**
 * Each cause stands just before its effects. Some of `others`, which the
 * logs do not establish on their own, join them: an error that has such an effect, and a death that has such a cause.
 */
export function explain(ranked: readonly Judged[], others: readonly Judged[]): Explained[] {
  const [best, bestOthers] = [ranked.slice(0, MAX_EXPLAINED), others.slice(0, MAX_EXPLAINED)];
  const errors = bestOthers.filter(({ lead, isAboutEtcd }) => lead.traits.level === 'error' || isAboutEtcd);
  const deaths = bestOthers.filter(({ death }) => death !== null);
  const causes = [...best, ...errors].filter(canBeCause);

  const causeOf = new Map<Judged, Judged>();
  const lineOf = (one: Judged | undefined): Judged[] => (one === undefined ? [] : [...lineOf(causeOf.get(one)), one]);
  const findCause = (effect: Judged, among: readonly Judged[]): Judged | undefined => {
    const possible = among.filter((cause) => !lineOf(cause).includes(effect));
    for (const link of LINKS) {
      const cause = possible.find((one) => link(one, effect));
      if (cause === undefined) continue;
      causeOf.set(effect, cause);
      return cause;
    }
    return undefined;
  };
  // A cause that is added to the set is looked at in its turn.
  const members = new Set(best);
  for (const effect of members) members.add(findCause(effect, causes) ?? effect);
  const memberCauses = causes.filter((cause) => members.has(cause));
  const joining = deaths.filter((death) => !members.has(death) && findCause(death, memberCauses));

  const all = [...new Set([...ranked, ...joining].flatMap(lineOf))];
  const effects = all.filter((one) => causeOf.has(one)).sort((a, b) => Number(!a.death) - Number(!b.death));
  const treeOf = (candidate: Judged): Explained[] => [
    { candidate, cause: causeOf.get(candidate) ?? null },
    ...effects.filter((one) => causeOf.get(one) === candidate).flatMap(treeOf),
  ];
  const trees = all.filter((one) => !causeOf.has(one)).map(treeOf);
  return trees.sort((a, b) => scoreOfTree(b) - scoreOfTree(a)).flat();
}

/** A quiet cause has the weight of its loudest effect, and a little more for having effects at all. */
function scoreOfTree(tree: readonly Explained[]): number {
  return Math.max(...tree.map(({ candidate }) => candidate.score)) + EFFECTS_WEIGHT * Math.log2(tree.length);
}

function canBeCause(candidate: Judged): boolean {
  return isFirm(candidate.lead.traits) && (!isEffect(candidate) || candidate.spells.some(isGraveDeath));
}

function isPod({ lead }: Judged): boolean {
  return lead.traits.kind === 'pod';
}

/** Whether it is about the API server: calls to it, or its own pod. */
function isAboutApi({ sightings }: Judged): boolean {
  return sightings.some(({ tally }) => tally.traits.target === 'api-server');
}

function isEffect({ lead }: Judged): boolean {
  return lead.traits.tone === 'effect';
}

/** Whether the cause was going on when the effect's longest run began, and the effect did not outlive it by far. */
function precedes(cause: Judged, { runs }: Judged, slackMs = SLACK_MS): boolean {
  const effect = runs.reduce((longest, run) => (run.slots > longest.slots ? run : longest));
  // A record or two show nothing of the time before them, nor of the time after their log has ended.
  const isSlight = cause.count < MIN_RECORDS_OF_LASTING_CAUSE && cause.death === null;
  return cause.runs.some(({ startMs, endMs, spells }) => {
    const mayGoOn = !isSlight && spells.some(({ isOngoing }) => isOngoing);
    const hasBegun = startMs <= effect.startMs + (isSlight ? SLACK_MS : slackMs);
    return hasBegun && effect.startMs <= endMs + DELAY_MS && (mayGoOn || effect.endMs <= endMs + DELAY_MS);
  });
}

/** The pods that fail, or that the failure hit, as `namespace/name`. Some records leave the namespace out. */
function podsOf(candidate: Judged): string[] {
  const { sightings, affected } = candidate;
  const own = isPod(candidate) ? sightings.flatMap(({ tally }) => tally.traits.subject ?? []) : [];
  return [...own, ...keysOf(affected).flatMap((name) => (name.startsWith('pod ') ? name.slice('pod '.length) : []))];
}

function nameOf(pod: string): string {
  return pod.slice(pod.indexOf('/') + 1);
}

function mayShareNamespace(a: string, b: string): boolean {
  return !a.includes('/') || !b.includes('/') || a.split('/', 1)[0] === b.split('/', 1)[0];
}

function isSamePod(a: string, b: string): boolean {
  return nameOf(a) === nameOf(b) && mayShareNamespace(a, b);
}

function mayMake(pod: string, missing: Judged): boolean {
  const [, name = ''] = missing.lead.traits.subject?.split(' ') ?? [];
  return (
    nameOf(pod).startsWith(`${name}-`) &&
    podsOf(missing).every((waiting) => mayShareNamespace(pod, waiting) && !isSamePod(pod, waiting))
  );
}

/** A log's name holds its pod's. minikube titles it `CONTAINER [ID]`, and the pod's name starts with the container's. */
function isLogOfPod({ log }: Evidence, effect: Judged): boolean {
  const words = log.split(/[/\\_: ]|\.log/);
  const container = /: (\S+) \[[\da-f]{12}\]/.exec(log)?.[1];
  const isItsPod = (pod: string): boolean =>
    words.includes(pod) || (container !== undefined && `${pod}-`.startsWith(`${container}-`));
  return podsOf(effect).map(nameOf).some(isItsPod);
}

/**
 * A server that listens on every interface is known by its port alone. Then only a refusal counts, because that is what
 * a host answers when the process behind a port has died.
 */
function serves({ addresses }: Program, { lead }: Judged): boolean {
  const { subject, reason } = lead.traits;
  return addresses.some((address) => {
    const port = /^(?:\[::\]|0\.0\.0\.0)?(:\d+)$/.exec(address)?.[1];
    return port === undefined ? address === subject : subject?.endsWith(port) && reason.includes('refused');
  });
}
