import {
  combine,
  countBy,
  distribution,
  isRecord,
  parseDurationMs,
  select,
  type Count,
  type Distribution,
  type KlogEntry,
  type Reducer,
  type ReducerState,
  type TimeRange,
  type Timestamp,
} from '../../index.js';
import { toFold, toReducer } from '../../reducers/core/reducer.js';
import { rangeOfTimes } from '../../reducers/summaries/time-range.js';
import { detachString } from '../../support/strings.js';
import { readApiPath } from '../shared/api-path.js';
import { nonEmptyField } from '../shared/text.js';
import { THROTTLE } from './wording.js';

/** How long a client's requests waited for its own rate limiter. */
export interface Throttling {
  /** The waits, in milliseconds. */
  waits: Distribution;
  /** The resources that the requests were for, most frequent first. */
  resources: Count[];
  /** The times of the earliest and the latest wait. */
  range: TimeRange;
}

interface Wait {
  readonly durationMs: number;
  readonly url: string;
  readonly timestamp: Timestamp;
}

/**
 * The first wait is held back until `merge` or `finish`, because it may repeat the last wait of an earlier part of the
 * log.
 */
type Waits = { readonly first: Wait; readonly rest: ReducerState; readonly last: Wait } | null;

/**
 * Describes how long requests waited for the client's own rate limiter. The result is `null` if the log shows no wait.
 * Only long waits are logged, so there may have been more.
 *
 * @example
 * ```ts
 * const throttled = run(parseKlog(text), throttling());
 * if (throttled) console.log(`waited up to ${throttled.waits.max} ms`, throttled.resources);
 * ```
 */
export function throttling(): Reducer<KlogEntry, Throttling | null> {
  const totals = toFold(
    combine({
      waits: distribution(({ durationMs }: Wait) => durationMs),
      resources: countBy(({ url }: Wait) => readApiPath(url)?.resource),
      range: rangeOfTimes(),
    }),
  );

  /** At -v=3 a long wait is logged twice in a row, so a wait that equals the one before it is skipped. */
  const follow = ({ rest, last }: NonNullable<Waits>, wait: Wait, isOwned: boolean): ReducerState =>
    wait.durationMs === last.durationMs && wait.url === last.url ? rest : totals.step(rest, wait, isOwned);

  const distinctWaits = toReducer<Waits, Wait, Throttling | null>({
    init: () => null,
    step: (state, wait, isOwned) =>
      state === null
        ? { first: wait, rest: totals.init(), last: wait }
        : { first: state.first, rest: follow(state, wait, isOwned), last: wait },
    merge(earlier, later) {
      if (earlier === null || later === null) return earlier ?? later;
      const rest = totals.merge(follow(earlier, later.first, false), later.rest);
      return { first: earlier.first, rest, last: later.last };
    },
    finish(state) {
      if (state === null) return null;
      const first = totals.step(totals.init(), state.first, true);
      const { waits, resources, range } = totals.finish(totals.merge(first, state.rest));
      return waits && range && { waits, resources, range };
    },
  });
  return select(waitOf, distinctWaits);
}

function waitOf(entry: KlogEntry): Wait | null {
  if (!isRecord(entry)) return null;
  const { message, timestamp } = entry;
  if (message === THROTTLE.message) {
    return toWait(nonEmptyField(entry, THROTTLE.delayField), nonEmptyField(entry, THROTTLE.urlField), timestamp);
  }
  const match = THROTTLE.printf.exec(message);
  return match && toWait(match[1] ?? match[2] ?? null, THROTTLE.printfUrl.exec(message)?.[1] ?? null, timestamp);
}

function toWait(delay: string | null, url: string | null, timestamp: Timestamp): Wait | null {
  const durationMs = parseDurationMs(delay);
  return durationMs === null ? null : { durationMs, url: detachString(url ?? ''), timestamp };
}
