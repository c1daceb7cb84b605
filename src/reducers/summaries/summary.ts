import type { KlogEntry, Severity } from '../../model/entry.js';
import { combine, mapResult } from '../core/combinators.js';
import { countBy, countBySeverity, type Count } from './counts.js';
import { toFold, toReducer, type Reducer, type ReducerState } from '../core/reducer.js';
import { timeRange, type TimeRange } from './time-range.js';

/**
 * The result of {@link summary}.
 *
 * @category Summaries
 */
export interface Summary {
  /** The number of records. */
  readonly records: number;
  /** The number of records of each severity. */
  readonly bySeverity: Record<Severity, number>;
  /** The number of records whose `format` is `'structured'`. */
  readonly structured: number;
  /** The number of records that hold a Trace. */
  readonly traces: number;
  /** The number of text entries that are not blank. */
  readonly textLines: number;
  /** The parser's diagnostics, counted by their code, most frequent first. */
  readonly diagnostics: Count[];
  /** The times of the earliest and the latest record; `null` if there were no records. */
  readonly range: TimeRange | null;
}

/**
 * Gives an overview of a log: what it holds, which time it covers, and what the parser could not read.
 *
 * @category Summaries
 * @example
 * ```ts
 * const { records, textLines, diagnostics } = run(parseKlog(text), summary());
 * console.log(`${records} records and ${textLines} other lines`, diagnostics);
 * ```
 */
export function summary(): Reducer<KlogEntry, Summary> {
  const parts = combine({
    bySeverity: countBySeverity(),
    kinds: kindCounts(),
    diagnostics: diagnosticCounts(),
    range: timeRange(),
  });
  return mapResult(parts, ({ bySeverity, kinds, diagnostics, range }) => {
    const records = bySeverity.info + bySeverity.warning + bySeverity.error + bySeverity.fatal;
    return { records, bySeverity, ...kinds, diagnostics, range };
  });
}

type KindCounts = Record<'structured' | 'traces' | 'textLines', number>;

function kindCounts(): Reducer<KlogEntry, KindCounts> {
  return toReducer<KindCounts, KlogEntry, KindCounts>({
    init: () => ({ structured: 0, traces: 0, textLines: 0 }),
    step(counts, { kind, format, trace }, isOwned) {
      const next = isOwned ? counts : { ...counts };
      if (format === 'structured') next.structured++;
      if (trace !== null) next.traces++;
      if (kind === 'text' && format !== 'blank') next.textLines++;
      return next;
    },
    merge: (a, b) => ({
      structured: a.structured + b.structured,
      traces: a.traces + b.traces,
      textLines: a.textLines + b.textLines,
    }),
    finish: (counts) => counts,
  });
}

function diagnosticCounts(): Reducer<KlogEntry, Count[]> {
  const byCode = toFold(countBy((code: string) => code));
  return toReducer<ReducerState, KlogEntry, Count[]>({
    ...byCode,
    step: (counts, { diagnostics }, isOwned) =>
      diagnostics.length === 0
        ? counts
        : diagnostics.reduce((next, { code }) => byCode.step(next, code, isOwned), counts),
  });
}
