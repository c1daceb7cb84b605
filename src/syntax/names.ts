import { detachString } from '../support/detach.js';
import { hasAt } from './characters.js';

const SLOT_COUNT = 2048;
const MAX_NAME_LENGTH = 64;

let names: (string | undefined)[] | undefined;

/**
 * Equals `text.slice(start, end)`, for text that recurs: a key, a name or a structured message. Engines look a
 * string up only the first time that it names a property, and a shared string costs the garbage collector nothing.
 */
export function readName(text: string, start: number, end: number): string {
  const length = end - start;
  if (length === 0 || length > MAX_NAME_LENGTH) return text.slice(start, end);
  names ??= new Array<string | undefined>(SLOT_COUNT).fill(undefined);
  const sample = text.charCodeAt(start) * 961 + text.charCodeAt((start + end) >> 1) * 31 + text.charCodeAt(end - 1);
  const slot = (sample * 7 + length) & (SLOT_COUNT - 1);
  const recent = names[slot];
  if (recent?.length === length && hasAt(text, recent, start)) return recent;
  return (names[slot] = detachString(text.slice(start, end)));
}
