import { fieldText, type KlogEntry } from '../../index.js';

export function nonEmpty(text: string | null | undefined): string | null {
  return text === undefined || text === '' ? null : text;
}

/** A field as text; `null` if it is absent or empty. */
export function nonEmptyField(entry: KlogEntry, key: string): string | null {
  return nonEmpty(fieldText(entry, key));
}

/** One pattern for several that each start with `^`. Their groups lose their names, which may not repeat. */
export function anyOf(patterns: readonly RegExp[]): RegExp {
  const sources = patterns.map(({ source }) => source.slice('^'.length).replace(/\(\?<\w+>/g, '(?:'));
  return new RegExp(`^(?:${sources.join('|')})`);
}
