import { checkFunction, checkNumber } from '../../support/arguments.js';
import type { KlogEntry } from '../../model/entry.js';
import { readNumber } from '../core/combinators.js';
import { detach } from '../structures/copy.js';
import { append, emptyList, toArray, toList, type List } from '../structures/list.js';
import { toReducer, type Reducer } from '../core/reducer.js';

/**
 * Keeps the first `limit` inputs, in order. A limit of `Infinity` keeps them all.
 *
 * @category Summaries
 * @example
 * ```ts
 * const firstErrors = filter((entry) => isAtLeast(entry, 'error'), take(3));
 * for (const { message } of run(parseKlog(text), firstErrors)) console.log(message);
 * ```
 */
export function take<In = KlogEntry>(limit: number): Reducer<In, In[]> {
  checkLimit(limit);
  return toReducer<List<In>, In, In[]>({
    init: emptyList,
    step: (kept, input, isOwned) => (kept.length < limit ? append(kept, detach(input), isOwned) : kept),
    merge: (earlier, later) =>
      toArray(later).reduce((kept, input) => (kept.length < limit ? append(kept, input, false) : kept), earlier),
    finish: toArray,
  });
}

/**
 * Keeps the last `limit` inputs, in order. A limit of `Infinity` keeps them all.
 *
 * @category Summaries
 * @example
 * ```ts
 * for (const { message } of run(parseKlog(text), takeLast(5))) console.log(message);
 * ```
 */
export function takeLast<In = KlogEntry>(limit: number): Reducer<In, In[]> {
  checkLimit(limit);
  const latest = (kept: List<In>): In[] => toArray(kept).slice(Math.max(0, kept.length - limit));
  // Up to twice the limit are held, so that dropping the old ones is rare.
  function add(kept: List<In>, input: In, isOwned: boolean): List<In> {
    const grown = append(kept, input, isOwned);
    return grown.length > 2 * limit ? toList(latest(grown)) : grown;
  }
  return toReducer<List<In>, In, In[]>({
    init: emptyList,
    step: (kept, input, isOwned) => add(kept, detach(input), isOwned),
    merge: (earlier, later) => latest(later).reduce((kept, input) => add(kept, input, false), earlier),
    finish: latest,
  });
}

interface Scored<In> {
  readonly score: number;
  readonly input: In;
}

interface Ranking<In> {
  /** Up to twice the limit are held, so that they seldom need to be sorted. */
  readonly candidates: List<Scored<In>>;
  /** The score that a new input must beat. It is `null` until the candidates have first been cut to the limit. */
  readonly floor: number | null;
}

/**
 * Keeps the `limit` inputs with the highest scores, highest first. Inputs with equal scores stay in their order. An
 * input is skipped if its score is `null`, `undefined` or not finite.
 *
 * @category Summaries
 * @example
 * ```ts
 * const slowest = topBy(3, (entry) => entry.trace?.durationMs);
 * for (const { trace } of run(parseKlog(text), slowest)) console.log(trace?.name, trace?.durationMs);
 * ```
 */
export function topBy<In = KlogEntry>(
  limit: number,
  score: (input: In) => number | null | undefined,
): Reducer<In, In[]> {
  checkLimit(limit);
  checkFunction('score', score);
  const best = (candidates: List<Scored<In>>): Scored<In>[] =>
    toArray(candidates)
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
  const qualifies = ({ floor }: Ranking<In>, value: number): boolean => limit > 0 && (floor === null || value > floor);

  function add({ candidates, floor }: Ranking<In>, candidate: Scored<In>, isOwned: boolean): Ranking<In> {
    const grown = append(candidates, candidate, isOwned);
    if (grown.length < 2 * limit) return { candidates: grown, floor };
    const kept = best(grown);
    return { candidates: toList(kept), floor: kept.at(-1)?.score ?? null };
  }

  return toReducer<Ranking<In>, In, In[]>({
    init: () => ({ candidates: emptyList(), floor: null }),
    step(ranking, input, isOwned) {
      const value = readNumber('score', score, input);
      return value !== null && qualifies(ranking, value)
        ? add(ranking, { score: value, input: detach(input) }, isOwned)
        : ranking;
    },
    merge: (earlier, later) =>
      best(later.candidates).reduce(
        (ranking, item) => (qualifies(ranking, item.score) ? add(ranking, item, false) : ranking),
        earlier,
      ),
    finish: ({ candidates }) => best(candidates).map(({ input }) => input),
  });
}

function checkLimit(limit: number): void {
  checkNumber(
    'limit',
    limit,
    'a whole number from 0, or Infinity',
    (value) => value >= 0 && Math.floor(value) === value,
  );
}
