import { describe } from '../../support/arguments.js';
import { nonEmpty } from '../shared/text.js';

/**
 * `groupBy` skips a `null` key, so requests that lack the key are grouped under this number. Every real key is a
 * string.
 */
export const NO_KEY = 0;

export function checkGrouping(by: string, groupings: readonly string[]): void {
  if (groupings.includes(by)) return;
  throw new RangeError(`by must be one of ${groupings.join(', ')}, but got ${describe(by)}.`);
}

/** Returns the user agent up to its first `/`, such as `kubelet`. */
export function clientOf(userAgent: string | null): string | null {
  return nonEmpty(userAgent?.split('/', 1)[0]);
}
