import { fieldText, type KlogEntry } from '../../index.js';
import { nonEmpty } from './text.js';

/**
 * Reads a field that refers to an object, and returns `namespace/name`. Text logs write it that way, and JSON logs as
 * an object.
 */
export function referenceField(entry: KlogEntry, key: string): string | null {
  const value = entry.fields[key];
  if (typeof value !== 'object') return nonEmpty(fieldText(entry, key));
  const { namespace, name } = Object(value) as Record<string, unknown>;
  if (typeof name !== 'string' || name === '') return null;
  return typeof namespace === 'string' && namespace !== '' ? `${namespace}/${name}` : name;
}
