import { nonEmpty } from '../shared/text.js';

/** The user agent up to its first `/`. */
export function clientOf(userAgent: string | null): string | null {
  return nonEmpty(userAgent?.split('/', 1)[0]);
}
