// Turns a judged candidate into the plain data that callers get.
import type { TimeRange } from '../../index.js';
import type { Explained } from '../explain.js';
import { SLOT_MS } from '../fold/tally.js';
import { idOf } from '../identity.js';
import type { Run } from '../judge/candidate.js';
import { SLACK_MS, type Spell } from '../judge/sightings.js';
import type { Judged } from '../judge/judge.js';
import type { Program } from '../judge/programs.js';
import { KINDS } from '../kinds.js';
import type { Problem } from '../result.js';
import { counted, sumCounts } from '../text.js';
import { titleOf } from './title.js';

export const MAX_COUNTS = 10;

export function toProblem({ candidate, cause }: Explained): Problem {
  const { key, foldedKeys, lead, runs, spells, sightings, allSightings, count, affected } = candidate;
  const { kind, subject } = lead.traits;
  const first = spells[0] ?? lead;
  const signs = candidate.signs.flatMap((sign) => sign.words(candidate) ?? []);
  return {
    id: idOf(key),
    foldedIds: foldedKeys.map(idOf),
    kind,
    subject,
    title: titleOf(candidate),
    causedBy: cause && idOf(cause.key),
    signs: signs.length > 0 ? signs : [counted(count, 'record')],
    advice: adviceOn(candidate),
    count,
    reasons: sumCounts(sightings.map(({ tally }) => ({ key: tally.traits.reason, count: tally.count }))).slice(
      0,
      MAX_COUNTS,
    ),
    affected: affected.slice(0, MAX_COUNTS),
    logs: sumCounts(allSightings.flatMap(({ program, tally }) => program.countsByLog(tally))).slice(0, MAX_COUNTS),
    episodes: runs.flatMap(rangeOf),
    sinceStart: spells.every(({ program }) => wasUnderWay(first, program)),
    ongoing: spells.some(({ isOngoing }) => isOngoing),
    first: first.first,
    sample: lead.first,
  };
}

/** A failure of etcd or of a webhook gets the advice for that, whatever its kind. Certificates and pods keep their own. */
function adviceOn({ lead: { traits }, isAboutEtcd, affected }: Judged): string | null {
  const isWebhook = affected[0]?.key.startsWith('webhook ') === true;
  const target =
    traits.kind === 'tls' || traits.kind === 'pod' ? null : isAboutEtcd ? 'etcd' : isWebhook ? 'webhook' : null;
  return KINDS[target ?? traits.kind]?.advice ?? null;
}

/** At the pace of the later records, the record before the first would lie before the log's beginning. */
function wasUnderWay({ traits, episode, startMs, endMs }: Spell, program: Program): boolean {
  const hasJustStarted = program.startsMs.some((one) => one <= startMs + SLOT_MS);
  const pauseMs = Math.max(SLACK_MS, (endMs - startMs) / Math.max(1, episode.count - 1));
  return traits.role !== 'death' && !hasJustStarted && startMs - program.startMs <= pauseMs;
}

function rangeOf({ spells, startMs, endMs }: Run): TimeRange[] {
  const { start } = spells[0].episode;
  const end = spells.find((spell) => spell.endMs === endMs)?.episode.end ?? null;
  return start === null || end === null
    ? []
    : [{ start, end, durationMs: Math.round((endMs - startMs) * 1000) / 1000 }];
}
