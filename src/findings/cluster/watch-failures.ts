import { mapResult, select } from '../../index.js';
import { isRecord, type Count, type KlogEntry, type Reducer, type TimeRange, type Timestamp } from '../../index.js';
import { countCauses } from '../../reducers/summaries/bounded-counts.js';
import { causeOfChain } from '../../reducers/summaries/error-cause.js';
import { totalsBy } from '../shared/totals.js';
import { nonEmptyField } from '../shared/text.js';
import { ERROR_FIELD, UNHANDLED_ERROR, WATCH } from './wording.js';

/** The failures to list or watch one type. */
export interface FailingWatch {
  /** The type that was watched, such as `*v1.Pod`. */
  type: string;
  /** The number of failures. */
  count: number;
  /** The failures counted by their `errorCause`, most frequent first. */
  causes: Count[];
  /** The times of the earliest and the latest failure. */
  range: TimeRange;
}

interface WatchFailure {
  readonly type: string;
  readonly error: string;
  readonly timestamp: Timestamp;
}

/**
 * Lists the types that informers could not list or watch, with the most frequent first. A failure that is logged twice
 * counts once.
 *
 * @example
 * ```ts
 * for (const { type, causes } of run(parseKlog(text), watchFailures())) console.log(type, causes[0]?.key);
 * ```
 */
export function watchFailures(): Reducer<KlogEntry, FailingWatch[]> {
  const causes = countCauses(({ error }: WatchFailure) => causeOfChain(error));
  const byType = totalsBy(({ type }: WatchFailure) => type, causes);
  return mapResult(select(watchFailure, byType), (rows) =>
    rows.map(({ key: type, count, details: causes, range }) => ({ type, count, causes, range })),
  );
}

function watchFailure(entry: KlogEntry): WatchFailure | null {
  if (!isRecord(entry)) return null;
  const { message, timestamp } = entry;
  const isStructured = message === WATCH.message;
  const error = isStructured || message === UNHANDLED_ERROR ? (nonEmptyField(entry, ERROR_FIELD) ?? '') : message;
  const type = isStructured ? nonEmptyField(entry, WATCH.typeField) : typeInChain(error);
  return type === null ? null : { type, error, timestamp };
}

/**
 * The phrase counts only directly after the chain's first link, which names the reflector. Further on, it quotes
 * another program's failure.
 */
function typeInChain(chain: string): string | null {
  const reflectorEnd = chain.indexOf(': ');
  if (reflectorEnd < 0) return null;
  WATCH.printf.lastIndex = reflectorEnd;
  if (!WATCH.printf.test(chain)) return null;
  const typeStart = WATCH.printf.lastIndex;
  const typeEnd = chain.indexOf(': ', typeStart);
  return typeEnd > typeStart && chain.lastIndexOf('\n', typeEnd) < 0 ? chain.slice(typeStart, typeEnd) : null;
}
