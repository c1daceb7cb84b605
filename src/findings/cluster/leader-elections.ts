import { select, type KlogEntry, type Reducer } from '../../index.js';
import { toReducer } from '../../reducers/core/reducer.js';
import { emptyTree, entriesOf, union, update, type Tree } from '../../reducers/structures/tree.js';
import { detachString } from '../../support/strings.js';
import { leaseHistory, type LeaseHistory, type LeaderElection } from './lease-history.js';
import { leaseLine, type LeaseLine } from './lease-line.js';

interface Leases {
  /**
   * The lines that come before any lease is named. If this is a later part of a log, they belong to the last lease of
   * the part before. Otherwise they belong to `first`.
   */
  readonly unnamed: LeaseHistory;
  readonly first: string | null;
  readonly last: string | null;
  readonly byName: Tree<LeaseHistory>;
}

/**
 * Lists the leases that a process tried to hold in leader elections, with the one that it lost most often first.
 *
 * @example
 * ```ts
 * for (const { lease, lost, errors } of run(parseKlog(text), leaderElections())) {
 *   if (lost > 0) console.log(`${lease} was lost`, errors[0]?.key);
 * }
 * ```
 */
export function leaderElections(): Reducer<KlogEntry, LeaderElection[]> {
  const history = leaseHistory();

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

  function finish({ unnamed, first, byName }: Leases): LeaderElection[] {
    const named = entriesOf(byName).map(([lease, state]) =>
      history.toElection(String(lease), lease === first ? history.merge(unnamed, state) : state),
    );
    return (first === null ? [history.toElection(null, unnamed)] : named)
      .filter((election) => election !== null)
      .sort((a, b) => b.lost - a.lost);
  }

  const init = (): Leases => ({ unnamed: history.init(), first: null, last: null, byName: emptyTree() });
  return select(leaseLine, toReducer({ init, step, merge, finish }));
}
