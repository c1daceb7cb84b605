import { describe } from '../../support/arguments.js';
import { severityRank, type KlogEntry, type KlogRecord, type Severity } from '../../model/entry.js';
import { combine, mapResult, onRecords } from '../core/combinators.js';
import { countCauses, OTHER_KEY } from './bounded-counts.js';
import { count, type Count } from './counts.js';
import { errorCause } from './error-cause.js';
import { groupBy } from './group.js';
import { take } from './keep.js';
import type { Reducer } from '../core/reducer.js';
import { fileNameOf, templateOf } from './template.js';
import { timeRange, type TimeRange } from './time-range.js';

/** Records that differ only in their varying words. */
export interface Pattern {
  /**
   * Equal across runs and input orders within one version of the library, and free of line numbers and
   * directories. So it is equal in the text and JSON formats too, except for a warning or a fatal record, which JSON
   * does not mark.
   */
  readonly id: string;
  readonly severity: Severity;
  readonly file: string;
  /** The first line of the message, with `<*>` for the words that vary. */
  readonly template: string;
  readonly count: number;
  readonly range: TimeRange;
  /** The records' `errorCause`s, most frequent first. Past 1,000 distinct ones, the rest count under `<other>`. */
  readonly causes: Count[];
  /** The first matching record. */
  readonly sample: KlogRecord;
}

/** The result of {@link comparePatterns}. In each list the worst severity comes first. */
export interface PatternComparison {
  added: Pattern[];
  removed: Pattern[];
  changed: { before: Pattern; after: Pattern }[];
  /** Patterns of both runs that now fail for a cause that the good run's did not, unless those overflowed. */
  addedCauses: { pattern: Pattern; causes: Count[] }[];
}

/** Runs differ in length, so only a count that is this many times the other, and this much more, has changed. */
const CHANGE_FACTOR = 3;
const CHANGE_COUNT = 10;

/** Folds repeats into templates, most frequent first. */
export function patterns(): Reducer<KlogEntry, Pattern[]> {
  const each = combine({
    count: count(),
    range: timeRange(),
    causes: countCauses(errorCause),
    first: take<KlogRecord>(1),
  });
  return mapResult(onRecords(groupBy(patternKey, each)), (groups) =>
    groups
      .flatMap(({ key, value: { count, range, causes, first } }) => {
        const [sample] = first;
        if (sample === undefined || range === null) return [];
        const id = key.toString(16).padStart(14, '0');
        const { severity, source } = sample;
        return { id, severity, file: source.file, template: templateOf(sample), count, range, causes, sample };
      })
      .sort((a, b) => b.count - a.count),
  );
}

/**
 * A 53-bit hash: numbers are faster to look up than long strings, and a collision among a million patterns
 * has odds of 1 in 18,000.
 */
function patternKey(record: KlogRecord): number {
  const text = `${record.severity} ${fileNameOf(record)}\n${templateOf(record)}`;
  let low = 0x811c9dc5 | 0;
  let high = 0x9e3779b9 | 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ code, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/**
 * What differs from a good run; in each list the worst severity comes first.
 *
 * @example
 * ```ts
 * const [good = [], bad = []] = [text, otherText].map((log) => run(parseKlog(log), patterns()));
 * for (const { severity, template } of comparePatterns(good, bad).added) console.log(severity, template);
 * ```
 */
export function comparePatterns(baseline: readonly Pattern[], target: readonly Pattern[]): PatternComparison {
  const inBaseline = byId('baseline', baseline);
  const inTarget = byId('target', target);
  const pairs = worstFirst(target).flatMap((after) => {
    const before = inBaseline.get(after.id);
    return before === undefined ? [] : { before, after };
  });
  return {
    added: worstFirst(target.filter(({ id }) => !inBaseline.has(id))),
    removed: worstFirst(baseline.filter(({ id }) => !inTarget.has(id))),
    changed: pairs.filter(({ before, after }) => differsMuch(before.count, after.count)),
    addedCauses: pairs
      .map(({ before, after }) => ({ pattern: after, causes: newCauses(before, after) }))
      .filter(({ causes }) => causes.length > 0),
  };
}

function newCauses(before: Pattern, after: Pattern): Count[] {
  const keys = new Set(before.causes.map(({ key }) => key));
  return keys.has(OTHER_KEY) ? [] : after.causes.filter(({ key }) => !keys.has(key));
}

function byId(name: string, list: readonly Pattern[]): Map<string, Pattern> {
  const given: unknown = list;
  if (!Array.isArray(given) || !list.every((pattern) => typeof pattern.id === 'string')) {
    throw new TypeError(`${name} must be the result of run(entries, patterns()), but got ${describe(given)}.`);
  }
  return new Map(list.map((pattern) => [pattern.id, pattern]));
}

function worstFirst(list: readonly Pattern[]): Pattern[] {
  return [...list].sort((a, b) => severityRank(b.severity) - severityRank(a.severity) || b.count - a.count);
}

function differsMuch(a: number, b: number): boolean {
  return Math.max(a, b) >= CHANGE_FACTOR * Math.min(a, b) && Math.abs(a - b) >= CHANGE_COUNT;
}
