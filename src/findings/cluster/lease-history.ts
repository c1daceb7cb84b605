import { combine, count, filter } from '../../index.js';
import type { Count, ReducerState, TimeRange, Timestamp } from '../../index.js';
import { toFold, type Fold } from '../../reducers/core/reducer.js';
import { countCauses } from '../../reducers/summaries/bounded-counts.js';
import { causeOfChain } from '../../reducers/summaries/error-cause.js';
import { rangeOfTimes } from '../../reducers/summaries/time-range.js';
import type { LeaseLine } from './lease-line.js';

/** The state for one lease. */
export interface LeaseHistory {
  readonly acquired: number;
  readonly times: ReducerState;
  /**
   * This is `null` until the first loss or error. Most leases have neither, and creating an empty state for each would
   * be slow.
   */
  readonly troubles: ReducerState | null;
}

/** What happened to one lease. */
export interface LeaderElection {
  /** The lease, as `namespace/name`; `null` if the log never names it. */
  lease: string | null;
  /** How often the process became the leader. */
  acquired: number;
  /** How often it failed to renew the lease, other than while shutting down. */
  lost: number;
  /** The failures to read, create or update the lease, counted by their `errorCause`, most frequent first. */
  errors: Count[];
  /** The times of the earliest and the latest record about the lease. This is not the time for which it was held. */
  range: TimeRange;
  /** When the lease was last lost; `null` if it never was. */
  lastLost: Timestamp | null;
}

interface HistoryFold extends Omit<Fold<LeaseHistory, LeaseLine, never>, 'finish'> {
  /** Returns `null` if the history holds no lines. */
  readonly toElection: (lease: string | null, history: LeaseHistory) => LeaderElection | null;
}

export function leaseHistory(): HistoryFold {
  const times = toFold(rangeOfTimes());
  const troubles = toFold(
    combine({
      losses: filter(({ kind }: LeaseLine) => kind === 'lost', combine({ count: count(), range: rangeOfTimes() })),
      errors: countCauses(({ kind, error }: LeaseLine) => (kind === 'error' ? causeOfChain(error) : null)),
    }),
  );
  return {
    init: () => ({ acquired: 0, times: times.init(), troubles: null }),
    step(history, line, isOwned) {
      const isTrouble = line.kind === 'lost' || line.kind === 'error';
      return {
        acquired: history.acquired + Number(line.kind === 'acquired'),
        times: times.step(history.times, line, isOwned),
        troubles: isTrouble ? troubles.step(history.troubles ?? troubles.init(), line, isOwned) : history.troubles,
      };
    },
    merge: (a, b) => ({
      acquired: a.acquired + b.acquired,
      times: times.merge(a.times, b.times),
      troubles: a.troubles && b.troubles ? troubles.merge(a.troubles, b.troubles) : (a.troubles ?? b.troubles),
    }),
    toElection(lease, history) {
      const range = times.finish(history.times);
      const found = history.troubles && troubles.finish(history.troubles);
      return (
        range && {
          lease,
          acquired: history.acquired,
          lost: found?.losses.count ?? 0,
          errors: found?.errors ?? [],
          range,
          lastLost: found?.losses.range?.end ?? null,
        }
      );
    },
  };
}
