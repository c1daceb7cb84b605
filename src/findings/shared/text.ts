import { fieldText, type KlogEntry } from '../../index.js';

export function nonEmpty(text: string | null | undefined): string | null {
  return text === undefined || text === '' ? null : text;
}

/** A field as text; `null` if it is absent or empty. */
export function nonEmptyField(entry: KlogEntry, key: string): string | null {
  return nonEmpty(fieldText(entry, key));
}
