import { checkFunction, checkNumber } from '../../support/arguments.js';
import type { KlogEntry } from '../../model/entry.js';
import { readNumber } from '../core/combinators.js';
import { detach } from '../structures/copy.js';
import { append, emptyList, toArray, toList, type List } from '../structures/list.js';
import { toReducer, type Reducer } from '../core/reducer.js';

/** The first inputs. `Infinity` keeps them all. */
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

/** The last inputs, oldest first. `Infinity` keeps them all. */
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
  /** Up to twice the limit, so that sorting them is rare. */
  readonly candidates: List<Scored<In>>;
  /** The score to beat, once `limit` inputs have reached it. */
  readonly floor: number | null;
}

/** Highest first; ties in input order. */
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
