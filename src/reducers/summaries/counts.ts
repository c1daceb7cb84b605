import { isRecord, type KlogEntry, type Severity } from '../../model/entry.js';
import { mapResult } from '../core/combinators.js';
import { groupBy } from './group.js';
import { toReducer, type Reducer } from '../core/reducer.js';
import type { Key } from '../structures/tree.js';

/**
 * How often one key occurred.
 *
 * @category Summaries
 */
export interface Count<K = string> {
  /** The value that was counted. */
  readonly key: K;
  /** The number of inputs that had this key. */
  readonly count: number;
}

/**
 * Counts the inputs.
 *
 * @category Summaries
 * @example
 * ```ts
 * console.log(run(parseKlog(text), onRecords(count())), 'records');
 * ```
 */
export function count(): Reducer<unknown, number> {
  return toReducer<number, unknown, number>({
    init: () => 0,
    step: (total) => total + 1,
    merge: (earlier, later) => earlier + later,
    finish: (total) => total,
  });
}

/**
 * Counts the inputs by the key that your function returns, and skips those for which it returns `null` or `undefined`.
 * The most frequent key comes first, and keys with equal counts are in ascending order.
 *
 * @category Summaries
 * @example
 * ```ts
 * const byFile = countBy((entry) => entry.source?.file);
 * for (const { key, count } of run(parseKlog(text), byFile)) console.log(count, key);
 * ```
 */
export function countBy<K extends Key, In = KlogEntry>(
  key: (input: In) => K | null | undefined,
): Reducer<In, Count<K>[]> {
  return mapResult(groupBy(key, count()), (groups) =>
    groups.map((group) => ({ key: group.key, count: group.value })).sort((a, b) => b.count - a.count),
  );
}

/**
 * Counts the records of each severity. Text entries are not counted.
 *
 * @category Summaries
 * @example
 * ```ts
 * const { warning, error } = run(parseKlog(text), countBySeverity());
 * console.log(`${warning} warnings and ${error} errors`);
 * ```
 */
export function countBySeverity(): Reducer<KlogEntry, Record<Severity, number>> {
  return toReducer<Record<Severity, number>, KlogEntry, Record<Severity, number>>({
    init: () => ({ info: 0, warning: 0, error: 0, fatal: 0 }),
    step(counts, entry, isOwned) {
      if (!isRecord(entry)) return counts;
      const next = isOwned ? counts : { ...counts };
      next[entry.severity]++;
      return next;
    },
    merge: (a, b) => ({
      info: a.info + b.info,
      warning: a.warning + b.warning,
      error: a.error + b.error,
      fatal: a.fatal + b.fatal,
    }),
    finish: (counts) => ({ ...counts }),
  });
}
