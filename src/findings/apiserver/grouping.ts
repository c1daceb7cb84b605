import { describe } from '../../support/arguments.js';
import { nonEmpty } from '../shared/text.js';

/** `groupBy` skips `null`, so requests without the key go under a number, which no real key is. */
export const NO_KEY = 0;

export function checkGrouping(by: string, groupings: readonly string[]): void {
  if (groupings.includes(by)) return;
  throw new RangeError(`by must be one of ${groupings.join(', ')}, but got ${describe(by)}.`);
}

/** The user agent up to its first `/`. */
export function clientOf(userAgent: string | null): string | null {
  return nonEmpty(userAgent?.split('/', 1)[0]);
}
