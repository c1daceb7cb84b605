import { combine, count, countBy, filter, select } from '../../index.js';
import type { Count, KlogEntry, Reducer, ReducerState, TimeRange, Timestamp } from '../../index.js';
import { toFold, toReducer } from '../../reducers/core/reducer.js';
import { emptyTree, entriesOf, union, update, type Tree } from '../../reducers/structures/tree.js';
import { causeOfChain } from '../../reducers/summaries/error-cause.js';
import { rangeOfTimes } from '../../reducers/summaries/time-range.js';
import { detachString } from '../../support/detach.js';
import { leaseLine, type LeaseLine } from './lease-line.js';

interface Election {
  lease: string | null;
  acquired: number;
  lost: number;
  errors: Count[];
  range: TimeRange;
  lastLost: Timestamp | null;
}

interface Leases {
  /** The lines before any lease is named. They belong to the last lease of an earlier part of the log, or to `first`. */
  readonly unnamed: ReducerState;
  readonly first: string | null;
  readonly last: string | null;
  readonly byName: Tree<ReducerState>;
}

/**
 * One per lease (`namespace/name`; `null` if the log never names it), most often lost first. `errors` are `errorCause`s.
 *
 * @example
 * ```ts
 * for (const { lease, lost, errors } of run(parseKlog(text), leaderElections())) {
 *   if (lost > 0) console.log(`${lease} was lost`, errors[0]?.key);
 * }
 * ```
 */
export function leaderElections(): Reducer<
  KlogEntry,
  {
    lease: string | null;
    acquired: number;
    lost: number;
    errors: Count[];
    range: TimeRange;
    lastLost: Timestamp | null;
  }[]
> {
  const history = toFold(
    combine({
      acquired: filter(({ kind }: LeaseLine) => kind === 'acquired', count()),
      losses: filter(({ kind }: LeaseLine) => kind === 'lost', combine({ count: count(), range: rangeOfTimes() })),
      errors: countBy(({ kind, error }: LeaseLine) => (kind === 'error' ? causeOfChain(error) : null)),
      range: rangeOfTimes(),
    }),
  );

  function step({ unnamed, first, last, byName }: Leases, line: LeaseLine, isOwned: boolean): Leases {
    const lease = line.lease === null || line.lease === last ? last : detachString(line.lease);
    if (lease === null) return { unnamed: history.step(unnamed, line, isOwned), first, last, byName };
    const grown = update(byName, lease, (_, old) => history.step(old ?? history.init(), line, isOwned), isOwned);
    return { unnamed, first: first ?? lease, last: lease, byName: grown };
  }

  function merge(earlier: Leases, later: Leases): Leases {
    if (earlier.last === null) return { ...later, unnamed: history.merge(earlier.unnamed, later.unnamed) };
    const continued = update(
      earlier.byName,
      earlier.last,
      (_, old) => history.merge(old ?? history.init(), later.unnamed),
      false,
    );
    return { ...earlier, last: later.last ?? earlier.last, byName: union(continued, later.byName, history.merge) };
  }

  function toElections(lease: string | null, state: ReducerState): Election[] {
    const { acquired, losses, errors, range } = history.finish(state);
    if (range === null) return [];
    return [{ lease, acquired, lost: losses.count, errors, range, lastLost: losses.range?.end ?? null }];
  }

  function finish({ unnamed, first, byName }: Leases): Election[] {
    if (first === null) return toElections(null, unnamed);
    return entriesOf(byName)
      .flatMap(([lease, state]) => toElections(String(lease), lease === first ? history.merge(unnamed, state) : state))
      .sort((a, b) => b.lost - a.lost);
  }

  const init = (): Leases => ({ unnamed: history.init(), first: null, last: null, byName: emptyTree() });
  return select(leaseLine, toReducer({ init, step, merge, finish }));
}
