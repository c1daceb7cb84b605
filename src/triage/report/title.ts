import { peerIn } from '../../findings/cluster/failure/error-types.js';
import { describeObject } from '../../findings/cluster/object-ref.js';
import { POD_PRINTF } from '../../findings/cluster/wording.js';
import { objectRefs, podProblem } from '../../findings/cluster/index.js';
import { readText } from '../../findings/cluster/failure/failure.js';
import { failureText, openQuotes } from '../../findings/cluster/failure/failure-text.js';
import type { KlogEntry } from '../../index.js';
import { LONG_ID } from '../../input/log-namer.js';
import { observationsOf } from '../identity.js';
import type { Judged } from '../judge/judge.js';
import { whoDied } from '../judge/signs.js';
import { KINDS } from '../kinds.js';
import type { Observation } from '../observe/observe.js';
import { WRAPPING } from '../observe/wording.js';
import { firstFew, keysOf, printable, shortenAround } from '../text.js';

const MAX_TITLE_LENGTH = 200;
/** The parts of a title are cut to these lengths, so that there is room for the cause. */
const MAX_NAME_LENGTH = 90;
const MAX_WHO_LENGTH = 56;
const MAX_REMARKS_LENGTH = 70;

/** Who died, what failed and why, in the words of the lead record. */
export function titleOf(candidate: Judged): string {
  const { traits, first } = candidate.lead;
  const { kind, subject, role } = traits;
  const seen = observationsOf(first.entry).find((observation) => observation.traits.role === role);
  const { text, cause } = seen ?? { text: first.entry.message, cause: '' };

  const heading = subject === null && kind !== 'etcd' ? undefined : KINDS[kind]?.heading;
  const named = heading?.(name(`${subject ?? ''}${aliasOf(candidate, text)}`, MAX_NAME_LENGTH));
  const start = (role === 'death' ? `${deathOf(candidate)}: ` : '') + (named === undefined ? '' : `${named}: `);
  const prefix = first.entry.format === 'go-panic' && named === undefined ? 'panic: ' : '';
  const why = tidy(prefix + (named === undefined || seen === undefined ? text : detailOf(seen, candidate)));
  const remarks = name(remarksOn(candidate, start + why, seen).join('; '), MAX_REMARKS_LENGTH);
  const end = remarks === '' || start.length > MAX_NAME_LENGTH + MAX_WHO_LENGTH / 2 ? '' : ` (${remarks})`;
  // For a pod, the cause is only the kubelet's word for the step that failed.
  const kept = tidy(kind === 'pod' ? readText(failureText(first.entry)).cause : cause);
  return start + shortenAround(why || '(no message)', kept, MAX_TITLE_LENGTH - start.length - end.length) + end;
}

function deathOf(candidate: Judged): string {
  const count = candidate.death?.episode.count ?? 0;
  return `${name(whoDied(candidate), MAX_WHO_LENGTH)} died${count > 1 ? ` ${count} times` : ''}`;
}

/** What the record's words leave out: where a panic began, whom the failure hit, and how many others it stands for. */
function remarksOn(candidate: Judged, said: string, seen: Observation | undefined): string[] {
  const { lead, death, sightings } = candidate;
  const { kind, subject, role, level } = lead.traits;
  if (kind === 'crash') return subject === null ? [] : [`in ${subject.slice(subject.lastIndexOf('/') + 1)}`];
  const others = new Set(sightings.flatMap(({ tally }) => (subject && tally.traits.subject) ?? [])).size - 1;
  const victim = level === 'error' || kind === 'other' ? (seen?.affected ?? objectOf(lead.first.entry)) : null;
  const isVictimNews =
    victim !== null && !victim.startsWith('lease ') && !said.includes(victim.split(/[ /]/).at(-1) ?? '');
  return [
    ...(death !== null && role !== 'death'
      ? [deathOf(candidate)]
      : isVictimNews && others < 1
        ? [`for ${victim}`]
        : []),
    ...(others > 0 ? [`and ${others} more like it`] : []),
  ];
}

function objectOf(entry: KlogEntry): string | null {
  const [object] = objectRefs(entry);
  return object === undefined ? null : describeObject(object);
}

function name(text: string, maxLength: number): string {
  return shortenAround(tidy(text), '', maxLength);
}

/** One line, without the long ids and the wrappers that would crowd the cause out. */
function tidy(text: string): string {
  const line = text.replace(/-{8,}/g, '').replace(/\s+/g, ' ').trim();
  return printable(
    line
      .replace(LONG_ID, '$1')
      .replace(WRAPPING, '')
      .replace(/^"(.*?) ?"$/, '$1'),
  );
}

/** An address says little without the webhook or the host that it stands for. */
function aliasOf({ lead, affected, isAboutEtcd }: Judged, text: string): string {
  const { kind, subject } = lead.traits;
  if (kind !== 'unreachable' && kind !== 'tls' && kind !== 'dns') return '';
  const webhooks = keysOf(affected).filter((victim) => victim.startsWith('webhook '));
  if (webhooks.length > 0) return ` (${firstFew(webhooks, 1)})`;
  const host = isAboutEtcd ? 'etcd' : peerIn(text);
  return host === null || subject?.startsWith(host) || host.startsWith(subject ?? '') ? '' : ` (${host})`;
}

/** What follows a heading: the cause, and what the record adds to it. */
function detailOf({ traits: { kind }, text, cause }: Observation, { lead }: Judged): string {
  if (kind === 'pod') return `${cause}: ${podDetail(openQuotes(podProblem(lead.first.entry)?.detail ?? text), cause)}`;
  if (kind === 'quota') return /requested: [^"]*/.exec(text)?.[0] ?? cause;
  if (kind === 'rejected') return text.slice(text.lastIndexOf(cause)).replace(` "${lead.traits.subject ?? ''}"`, '');
  // Go adds a remark such as `(Client.Timeout exceeded while awaiting headers)`, or a certificate's dates. The API server adds a group.
  const remark = /^(?: \([^()\n]{1,150}\)| in API group "[^"]+"|: current time \S+ is \w+ [\dT:Z+-]+)/.exec(
    text.slice(text.lastIndexOf(cause) + cause.length),
  );
  return cause + (kind === 'missing-kind' ? '' : (remark?.[0] ?? ''));
}

/** The kubelet's error names the pod and the reason again. */
function podDetail(detail: string, reason: string): string {
  const container = reason === 'CrashLoopBackOff' ? /\bcontainer=([\w-]+)/.exec(detail)?.[1] : undefined;
  if (container !== undefined) return `container ${container}`;
  const reasonAt = detail.indexOf(`${reason}: "`);
  if (reasonAt >= 0) return detail.slice(reasonAt + `${reason}: "`.length).replace(/"\]?$/, '');
  return detail
    .replace(POD_PRINTF.sync, '')
    .replace(POD_PRINTF.scheduling, '')
    .replace(/ for "\S+" (failed|errored)(?: \(\w+\))?/, ' $1');
}
