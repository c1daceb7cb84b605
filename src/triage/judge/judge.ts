// Turns the programs' histories into candidates, in the order of their scores.
import { failureText } from '../../findings/cluster/failure/failure-text.js';
import { readText } from '../../findings/cluster/failure/failure.js';
import { groupsOf } from '../../support/groups.js';
import { KINDS } from '../kinds.js';
import { toCandidate, type Candidate } from './candidate.js';
import type { Program } from './programs.js';
import { sightingsIn, SLACK_MS } from './sightings.js';
import { signsOf, type Sign } from './signs.js';

export interface Judged extends Candidate {
  readonly score: number;
  readonly signs: readonly Sign[];
  /** The keys of the failures that it stands for, if they are several. */
  readonly foldedKeys: readonly string[];
}

/** Fewer objects than this are worth a line each. */
const MIN_FAMILY_SIZE = 3;
/** Shorter causes, such as `context deadline exceeded`, end errors that have nothing to do with each other. */
const MIN_SENTENCE_WORDS = 5;

export function judge(programs: readonly Program[]): Judged[] {
  const timed = programs.filter(({ startMs }) => !Number.isNaN(startMs));
  const bundle = {
    startMs: timed.reduce((first, { startMs }) => Math.min(first, startMs), Infinity),
    endMs: timed.reduce((last, { endMs }) => Math.max(last, endMs), -Infinity),
  };
  const ranked = groupsOf(programs.flatMap(sightingsIn), ({ tally }) => tally.traits.key)
    .map((sightings): Judged => {
      const candidate = toCandidate(sightings[0].tally.traits.key, sightings);
      const signs = signsOf(candidate, bundle);
      const score = signs.reduce((sum, { points }) => sum + points, 0);
      return { ...candidate, score, signs: signs.map(({ sign }) => sign), foldedKeys: [] };
    })
    .sort(byScore);
  const families = groupsOf(ranked, familyKeyOf).flatMap((family) =>
    family.length < MIN_FAMILY_SIZE
      ? family
      : foldInto(
          family
            .map(({ key }) => key)
            .sort()
            .join(),
          family,
        ),
  );
  return withoutEchoes(families.sort(byScore));
}

/** Of equal ones the earlier stands first, as it may be the cause of the other. */
function byScore(a: Judged, b: Judged): number {
  return b.score - a.score || a.startMs - b.startMs || (a.key < b.key ? -1 : 1);
}

function familyKeyOf({ key, lead: { traits }, death, isEstablished }: Judged): string {
  const family = death === null ? (KINDS[traits.kind]?.familyOf?.(traits) ?? null) : null;
  return family === null ? key : `${traits.kind} many ${family} ${isEstablished ? 'established' : 'brief'}`;
}

/** Many passing failures do not add up to a lasting one, so the whole is judged as its first member is. */
function foldInto(key: string, members: readonly [Judged, ...Judged[]]): Judged {
  const [first] = members;
  const { lead, score, signs, isEstablished } = first;
  const whole = toCandidate(
    key,
    members.flatMap(({ allSightings }) => allSightings),
  );
  const foldedKeys = members.flatMap((member) => (member.foldedKeys.length > 0 ? member.foldedKeys : member.key));
  return { ...whole, lead, score, signs, isEstablished, foldedKeys };
}

/**
 * One error is often logged by each layer that it passes, as a pull's is by the runtime, its client and the pod's
 * worker. An error of no kind joins a higher problem that ends in the same sentence at the same time.
 */
function withoutEchoes(ranked: readonly Judged[]): Judged[] {
  const groups: [Judged, ...Judged[]][] = [];
  const bySentence = new Map<string, [Judged, ...Judged[]]>();
  for (const candidate of ranked) {
    const sentence = sentenceOf(candidate);
    const group = bySentence.get(sentence);
    if (group !== undefined && isEcho(candidate, group[0])) {
      group.push(candidate);
      continue;
    }
    const own: [Judged] = [candidate];
    groups.push(own);
    const isTelling = sentence.split(' ').length >= MIN_SENTENCE_WORDS || candidate.lead.traits.tone === 'effect';
    if (group === undefined && isTelling) bySentence.set(sentence, own);
  }
  return groups.map((group) => (group.length === 1 ? group[0] : foldInto(group[0].key, group)));
}

function isEcho({ lead, startMs, endMs, isEstablished }: Judged, host: Judged): boolean {
  const overlaps = startMs <= host.endMs + SLACK_MS && endMs >= host.startMs - SLACK_MS;
  return lead.traits.kind === 'other' && overlaps && (host.isEstablished || !isEstablished);
}

/** A pod's reason is only the kubelet's word for the step that failed. */
function sentenceOf({ lead: { traits, first } }: Judged): string {
  return traits.kind === 'pod' ? readText(failureText(first.entry)).reason : traits.reason;
}
