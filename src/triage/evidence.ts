// A log's episodes and its deaths, in one form.
import { namedFailure } from '../findings/cluster/failure.js';
import { CRASH } from '../findings/cluster/wording.js';
import type { Count, TimeRange, Timestamp } from '../index.js';
import { entriesOf } from '../reducers/structures/tree.js';
import { listCounts } from '../reducers/summaries/bounded-counts.js';
import { maskWords } from '../reducers/summaries/mask.js';
import { keyOf, MAX_GAP_MS, SLOT_MS, type Episode } from './episodes.js';
import { GAVE_UP, type Log } from './log-state.js';
import { msBetween, spanOf, toRange } from './time.js';
import { textOf } from './title.js';

export interface Evidence extends Pick<Episode, 'kind' | 'subject' | 'first' | 'count' | 'slots'> {
  readonly key: string;
  /** `null` for a panic in a log that has no time at all. */
  readonly range: TimeRange | null;
  readonly reasons: Count[];
  readonly affected: Count[];
  /** Unmasked text for some of the reasons. */
  readonly details: (readonly [reason: string, text: string])[];
  /** For deaths: equal for those of one program, in whichever of its logs. */
  readonly deathOf: string | null;
  /** It is a problem however short it was. */
  readonly isGrave: boolean;
  readonly ongoing: boolean;
}

/** Starting and stopping take less. */
export const LASTING_MS = 60_000;
const BURST_RECORDS = 50;
/** Deaths that are further apart on average are no crash loop. */
const MAX_DEATH_INTERVAL_MS = 3_600_000;

export function evidenceIn(logs: readonly Log[]): Evidence[] {
  const end = spanOf(logs.map(({ summary }) => summary.range))?.end;
  return logs.flatMap((log) => [...failuresIn(log), ...deathsIn(log, end, logs.length === 1)]);
}

function failuresIn(log: Log): Evidence[] {
  return log.episodes.map(({ key, episode }) => {
    const { kind, subject, first, start, end, count, slots, longestGapMs } = episode;
    const reasons = listCounts(episode.reasons);
    // A back-off may double the next gap.
    const ongoing = isNear(end, log.summary.range?.end, 2 * longestGapMs);
    const hasEnded = kind === GAVE_UP && ongoing;
    return {
      key,
      kind: kind === GAVE_UP ? 'crash' : kind,
      subject,
      first,
      count,
      slots,
      range: msBetween(start, end) < 0 ? toRange(end, start) : toRange(start, end),
      reasons,
      affected: listCounts(episode.affected),
      details: entriesOf(episode.details).map(([reason, text]) => [String(reason), text] as const),
      deathOf: null,
      isGrave: hasEnded || (count >= BURST_RECORDS && !isAtStartOrStop(log, start)),
      ongoing,
    };
  });
}

/** As far as the log shows. A stop may be logged a little after the first errors that it causes. */
function isAtStartOrStop({ summary, findings, transitions }: Log, time: Timestamp): boolean {
  const starts = (findings?.startups ?? []).filter(({ version }) => version !== null).map(({ start }) => start);
  return [summary.range?.start ?? time, ...starts, ...transitions].some((transition) => {
    const sinceMs = msBetween(transition, time);
    return sinceMs > -SLOT_MS && sinceMs < LASTING_MS;
  });
}

function isNear(time: Timestamp | undefined, end: Timestamp | undefined, gapMs = 0): boolean {
  return time === undefined || end === undefined || msBetween(time, end) <= Math.max(gapMs, SLOT_MS / 2);
}

/** A death joins the failure that it names, so that a process that dies of a refusal is part of that problem. */
function deathsIn(log: Log, bundleEnd: Timestamp | undefined, isOnlyLog: boolean): Evidence[] {
  return log.crashes.flatMap(({ crash: { kind, message, origin, count, range }, first }) => {
    if (kind === 'recovered') return [];
    const intervalMs = (range?.durationMs ?? 0) / Math.max(1, count - 1);
    // Rare deaths would join every episode between them into one.
    const named = intervalMs > MAX_DEATH_INTERVAL_MS ? null : namedFailure(message);
    const masked = maskWords(message, 'cause');
    const { subject, reason } = named ?? { subject: null, reason: masked };
    // Waiting for another program, or losing a lease to it, is how any start or stop kills a few.
    const isOwnFault = named === null && !CRASH.leaseLost.test(message);
    const isLastWord = range !== null && isNear(range.end, bundleEnd);
    return {
      key: named === null ? `crash ${masked.toLowerCase()}` : keyOf(named, ''),
      kind: named?.kind ?? 'crash',
      subject,
      first,
      count,
      slots: count,
      range,
      reasons: [{ key: reason, count }],
      affected: [],
      details: [[reason, first.entry.kind === 'text' && kind === 'panic' ? textOf(first.entry) : message] as const],
      deathOf: `${origin ?? first.entry.source?.file ?? ''} ${masked}`,
      isGrave: (isOwnFault && kind === 'panic') || (isLastWord && (isOwnFault || isOnlyLog)),
      ongoing: isNear(range?.end, log.summary.range?.end, Math.min(2 * intervalMs, MAX_GAP_MS)),
    };
  });
}
