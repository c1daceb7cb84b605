import type { Marks } from '../../model/token.js';
import { QUOTE } from '../characters.js';
import { scanKlogr } from './klogr.js';
import type { Payload } from './payload.js';
import { scanStructured } from './structured.js';

/** Reads what follows a header as a structured call of either form; `null` for a printf message. */
export function scanPayload(
  text: string,
  start: number,
  end: number,
  isCollapsed: boolean,
  marks: Marks,
): Payload | null {
  if (start >= end) return null;
  const markCount = marks?.length ?? 0;
  const structured = text.charCodeAt(start) === QUOTE ? scanStructured(text, start, end, isCollapsed, marks) : null;
  if (structured !== null) return structured;
  marks?.splice(markCount);
  const klogr = scanKlogr(text, start, end, marks);
  if (klogr === null) marks?.splice(markCount);
  return klogr;
}
