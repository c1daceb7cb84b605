import { attempt } from '../../model/token.js';
import { scanKlogr } from './klogr.js';
import type { Payload, PayloadSink } from './payload.js';
import { scanStructured } from './structured.js';

/** Reads what follows a header as a structured call of either form; `null` for a printf message. */
export function scanPayload(
  text: string,
  start: number,
  end: number,
  isCollapsed: boolean,
  sink: PayloadSink,
): Payload | null {
  if (start >= end) return null;
  return (
    attempt(sink.marks, () => scanStructured(text, start, end, isCollapsed, sink)) ??
    attempt(sink.marks, () => scanKlogr(text, start, end, sink))
  );
}
