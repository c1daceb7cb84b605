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

/**
 * A group of records with the same severity and file, whose messages differ only in names, numbers and the like.
 *
 * @category Summaries
 */
export interface Pattern {
  /**
   * A hash of the severity, the file's name and the template, for finding the same pattern in another log. It may
   * change between versions of the library. Line numbers and directories do not affect it, so it is the same in klog's
   * text and JSON formats, except for warnings and fatal records, which JSON does not mark.
   */
  readonly id: string;
  /** The severity that the records share. */
  readonly severity: Severity;
  /** The source file that logged the first of the records. */
  readonly file: string;
  /** The first line of the message, with `<*>` for the words that vary. */
  readonly template: string;
  /** The number of records. */
  readonly count: number;
  /** The times of the earliest and the latest record. */
  readonly range: TimeRange;
  /**
   * The records counted by {@link errorCause}, most frequent first. After 1,000 distinct causes, the rest are counted
   * under `<other>`.
   */
  readonly causes: Count[];
  /** The first of the records. */
  readonly sample: KlogRecord;
}

/**
 * How the patterns of a target log differ from those of a baseline. Each list has the worst severity first.
 *
 * @category Summaries
 */
export interface PatternComparison {
  /** The patterns that only the target has. */
  added: Pattern[];
  /** The patterns that only the baseline has. */
  removed: Pattern[];
  /** The patterns whose count in one log is at least three times that in the other, and at least 10 more. */
  changed: {
    /** The pattern in the baseline. */
    before: Pattern;
    /** The pattern in the target. */
    after: Pattern;
  }[];
  /**
   * The patterns of both logs that have new error causes in the target. A pattern with over 1,000 causes in the
   * baseline is left out, since not all of them were kept.
   */
  addedCauses: {
    /** The pattern in the target. */
    pattern: Pattern;
    /** Its causes that the baseline does not have. */
    causes: Count[];
  }[];
}

/** Logs differ in length, so a count has changed only if it differs both by this factor and by this number. */
const CHANGE_FACTOR = 3;
const CHANGE_COUNT = 10;

/**
 * Groups records whose messages differ only in names, numbers and the like, so that a long log becomes a short list.
 * The most frequent pattern comes first.
 *
 * @category Summaries
 * @example
 * ```ts
 * for (const { count, template } of run(parseKlog(text), patterns())) console.log(count, template);
 * ```
 */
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
 * The key is a 53-bit hash, because numbers are faster to look up than long strings. Among a million patterns, the odds
 * of a collision are 1 in 18,000.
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
 * Compares two results of {@link patterns}, usually those of a good run and a bad one.
 *
 * @category Summaries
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
