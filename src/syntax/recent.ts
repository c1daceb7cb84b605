import { detachString } from '../model/detach.js';
import type { Source } from '../model/entry.js';
import { hasAt } from './characters.js';

// Logs repeat their keys and call sites. These two small tables hand out the same value again; a miss only costs time.
const SLOT_COUNT = 2048;
const MAX_NAME_LENGTH = 64;

let names: (string | undefined)[] | undefined;
let sources: (Source | undefined)[] | undefined;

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

/** The call site whose file name stands in the text. Records share it, so it is frozen. */
export function readSource(text: string, fileStart: number, fileEnd: number, line: number): Source {
  sources ??= new Array<Source | undefined>(SLOT_COUNT).fill(undefined);
  const fileLength = fileEnd - fileStart;
  const slot = (line * 31 + fileLength) & (SLOT_COUNT - 1);
  const recent = sources[slot];
  if (recent?.line === line && recent.file.length === fileLength && hasAt(text, recent.file, fileStart)) return recent;
  return (sources[slot] = Object.freeze({ file: detachString(text.slice(fileStart, fileEnd)), line }));
}
