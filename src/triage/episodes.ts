// The failures of one log, gathered by what failed and when.
import { podProblem, type Failure } from '../findings/cluster/index.js';
import type { KlogRecord, NamedEntry, Timestamp } from '../index.js';
import { detach } from '../reducers/structures/copy.js';
import { emptyTree, entriesOf, union, update, valueOf, type Tree } from '../reducers/structures/tree.js';
import { addCount, emptyCounts, mergeCounts, type BoundedCounts } from '../reducers/summaries/bounded-counts.js';
import { fileNameOf } from '../reducers/summaries/template.js';
import { detachString } from '../support/strings.js';
import type { Problem } from './result.js';
import { msBetween } from './time.js';

export type Location = Problem['first'];

/** A run of one log's records about one thing. */
export interface Episode {
  readonly kind: Problem['kind'];
  readonly subject: string | null;
  readonly first: Location;
  /** Of the first and the last record in the log's order, so that a merge only ever compares neighbours. */
  readonly start: Timestamp;
  end: Timestamp;
  count: number;
  /** In how many slots of time it was logged. */
  slots: number;
  longestGapMs: number;
  reasons: BoundedCounts;
  /** The reasons of those records that are errors. */
  errors: BoundedCounts;
  affected: BoundedCounts;
  /** For a pod, the first detail of each reason. */
  details: Tree<string>;
}

/** Only the latest episode of a key can grow. */
interface History {
  readonly ended: Tree<Episode>;
  readonly endedCount: number;
  readonly latest: Episode;
}

export type Episodes = Tree<History>;

/** One record's failure. */
export interface Occurrence extends Failure {
  readonly input: NamedEntry;
  readonly record: KlogRecord;
}

/** Back-offs reach five minutes. */
export const MAX_GAP_MS = 330_000;
export const SLOT_MS = 10_000;
/** A fatal record may dump every goroutine. */
const MAX_KEPT_LENGTH = 20_000;

/** Failures with one key are one problem. */
export function keyOf({ kind, subject, reason }: Omit<Failure, 'affected'>, fileName: string): string {
  return kind === 'other' ? `${kind} ${fileName} ${reason}` : `${kind} ${subject ?? ''}`;
}

/** Adds to `estimate` about how many characters the state grew by. */
export function addOccurrence(
  episodes: Episodes,
  occurrence: Occurrence,
  isOwned: boolean,
  estimate: { size: number },
): Episodes {
  const { record } = occurrence;
  const change = (_: boolean, old: History | undefined): History => {
    if (old === undefined || !continues(old.latest, record.timestamp)) {
      estimate.size += 1500 + 2 * Math.min(record.raw.length, MAX_KEPT_LENGTH);
      return withLatest(old, startEpisode(occurrence));
    }
    const latest = isOwned ? old.latest : { ...old.latest };
    const keysBefore = latest.reasons.size + latest.affected.size;
    addGap(latest, record.timestamp);
    addRecord(latest, occurrence, isOwned);
    if (latest.reasons.size + latest.affected.size > keysBefore) {
      estimate.size += Math.min(record.raw.length, MAX_KEPT_LENGTH);
    }
    return isOwned ? old : { ...old, latest };
  };
  return update(episodes, keyOf(occurrence, fileNameOf(record)), change, isOwned);
}

/** Goroutines log slightly out of order. A longer step back is the start of another log that has the same name. */
function continues({ end }: Episode, time: Timestamp): boolean {
  const gapMs = msBetween(end, time);
  return gapMs >= -SLOT_MS && gapMs <= MAX_GAP_MS;
}

function withLatest(history: History | undefined, latest: Episode): History {
  if (history === undefined) return { ended: emptyTree(), endedCount: 0, latest };
  const ended = update(history.ended, history.endedCount, () => history.latest, false);
  return { ended, endedCount: history.endedCount + 1, latest };
}

function startEpisode(occurrence: Occurrence): Episode {
  const { kind, subject, input, record } = occurrence;
  const episode = {
    kind,
    subject: subject && detachString(subject),
    first: locationOf(input),
    start: record.timestamp,
    end: record.timestamp,
    count: 0,
    slots: 1,
    longestGapMs: 0,
    reasons: emptyCounts(),
    errors: emptyCounts(),
    affected: emptyCounts(),
    details: emptyTree<string>(),
  };
  addRecord(episode, occurrence, true);
  return episode;
}

function addGap(episode: Episode, time: Timestamp): void {
  const { end } = episode;
  const gapMs = msBetween(end, time);
  const slotOf = ({ second }: Timestamp): number => Math.floor((second * 1000) / SLOT_MS);
  if (gapMs >= SLOT_MS || (gapMs > 0 && slotOf(end) !== slotOf(time))) episode.slots++;
  episode.longestGapMs = Math.max(episode.longestGapMs, gapMs);
  episode.end = time;
}

function addRecord(episode: Episode, { kind, reason, affected, record }: Occurrence, isOwned: boolean): void {
  episode.count++;
  episode.reasons = addCount(episode.reasons, reason, 1, isOwned);
  if (record.severity === 'error') episode.errors = addCount(episode.errors, reason, 1, isOwned);
  if (affected !== null) episode.affected = addCount(episode.affected, affected, 1, isOwned);
  if (kind === 'pod' && valueOf(episode.details, reason) === undefined) {
    const detail = detachString(podProblem(record)?.detail.slice(0, MAX_KEPT_LENGTH) ?? '');
    episode.details = update(episode.details, reason, () => detail, isOwned);
  }
}

export function locationOf({ log, entry, file, line }: NamedEntry): Location {
  const clip = <Value>(value: Value): Value | string =>
    typeof value === 'string' ? value.slice(0, MAX_KEPT_LENGTH) : value;
  const kept =
    entry.raw.length <= MAX_KEPT_LENGTH
      ? entry
      : {
          ...entry,
          raw: clip(entry.raw),
          message: clip(entry.message),
          fields: Object.fromEntries(Object.entries(entry.fields).map(([key, value]) => [key, clip(value)])),
        };
  return detach({ log, file: file ?? null, line: line === undefined ? entry.lineNumber : line, entry: kept });
}

export function mergeEpisodes(earlier: Episodes, later: Episodes): Episodes {
  return union(earlier, later, (history, next) =>
    listHistory(next).reduce(
      (joined, episode, index) =>
        index === 0 && continues(joined.latest, episode.start)
          ? { ...joined, latest: join(joined.latest, episode) }
          : withLatest(joined, episode),
      history,
    ),
  );
}

function join(earlier: Episode, later: Episode): Episode {
  const bridged = { ...earlier };
  addGap(bridged, later.start);
  return {
    ...earlier,
    end: later.end,
    count: earlier.count + later.count,
    slots: bridged.slots + later.slots - 1,
    longestGapMs: Math.max(bridged.longestGapMs, later.longestGapMs),
    reasons: mergeCounts(earlier.reasons, later.reasons),
    errors: mergeCounts(earlier.errors, later.errors),
    affected: mergeCounts(earlier.affected, later.affected),
    details: union(earlier.details, later.details, (detail) => detail),
  };
}

function listHistory({ ended, latest }: History): Episode[] {
  return [...entriesOf(ended).map(([, episode]) => episode), latest];
}

/** By key, and for each key in the log's order. */
export function listEpisodes(episodes: Episodes): { key: string; episode: Episode }[] {
  return entriesOf(episodes).flatMap(([key, history]) =>
    listHistory(history).map((episode) => ({ key: String(key), episode })),
  );
}

export function keepEpisodes(episodes: Episodes, kept: ReadonlySet<Episode>): Episodes {
  return listEpisodes(episodes)
    .filter(({ episode }) => kept.has(episode))
    .reduce(
      (all, { key, episode }) => update(all, key, (_, old) => withLatest(old, episode), true),
      emptyTree<History>(),
    );
}
