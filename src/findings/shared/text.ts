import { fieldText, type KlogEntry } from '../../index.js';

export function nonEmpty(text: string | null | undefined): string | null {
  return text === undefined || text === '' ? null : text;
}

/** Returns a field as text, or `null` if it is absent or empty. */
export function nonEmptyField(entry: KlogEntry, key: string): string | null {
  return nonEmpty(fieldText(entry, key));
}

/**
 * Joins patterns that each start with `^` into one. Their groups lose their names, because a regex may not repeat a
 * name.
 */
export function anyOf(patterns: readonly RegExp[]): RegExp {
  const sources = patterns.map(({ source }) => source.slice('^'.length).replace(/\(\?<\w+>/g, '(?:'));
  return new RegExp(`^(?:${sources.join('|')})`);
}
