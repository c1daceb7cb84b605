import { combine, count, groupBy, mapResult, type Reducer, type TimeRange, type Timestamp } from '../../index.js';
import { rangeOfTimes } from '../../reducers/summaries/time-range.js';

export interface KeyTotals<Details> {
  readonly key: string;
  readonly count: number;
  readonly range: TimeRange;
  readonly details: Details;
}

/**
 * Groups inputs by key, and gives each group's count, time range and result of `details`. The most frequent key comes
 * first.
 */
export function totalsBy<In extends { readonly timestamp: Timestamp }, Details>(
  keyOf: (input: In) => string,
  details: Reducer<In, Details>,
): Reducer<In, KeyTotals<Details>[]> {
  const parts = combine<{ count: number; range: TimeRange | null; details: Details }, In>({
    count: count(),
    range: rangeOfTimes(),
    details,
  });
  return mapResult(groupBy(keyOf, parts), (groups) =>
    groups
      .flatMap(({ key, value: { count, range, details } }) => (range === null ? [] : { key, count, range, details }))
      .sort((a, b) => b.count - a.count),
  );
}
