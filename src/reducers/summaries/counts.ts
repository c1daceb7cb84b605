import { isRecord, type KlogEntry, type Severity } from '../../model/entry.js';
import { mapResult } from '../core/combinators.js';
import { groupBy } from './group.js';
import { toReducer, type Reducer } from '../core/reducer.js';
import type { Key } from '../structures/tree.js';

/** How often a key occurred. */
export interface Count<K = string> {
  readonly key: K;
  readonly count: number;
}

/** The number of inputs. */
export function count(): Reducer<unknown, number> {
  return toReducer<number, unknown, number>({
    init: () => 0,
    step: (total) => total + 1,
    merge: (earlier, later) => earlier + later,
    finish: (total) => total,
  });
}

/** Most frequent first; ties in key order. */
export function countBy<K extends Key, In = KlogEntry>(
  key: (input: In) => K | null | undefined,
): Reducer<In, Count<K>[]> {
  return mapResult(groupBy(key, count()), (groups) =>
    groups.map((group) => ({ key: group.key, count: group.value })).sort((a, b) => b.count - a.count),
  );
}

/** The number of records of each severity. */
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
