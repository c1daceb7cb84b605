import { attempt } from '../../model/token.js';
import { scanKlogr } from './klogr.js';
import type { Payload, PayloadSink } from './payload.js';
import { scanStructured, scanUnquotedCall } from './structured.js';

/** Reads what follows a header as a structured call of any form; `null` for a printf message. Only ktesting's header has no pid. */
export function scanPayload(
  text: string,
  start: number,
  end: number,
  isCollapsed: boolean,
  sink: PayloadSink,
  hasPid = true,
): Payload | null {
  if (start >= end) return null;
  return (
    attempt(sink.marks, () => scanStructured(text, start, end, isCollapsed, sink)) ??
    attempt(sink.marks, () => (hasPid ? scanKlogr : scanUnquotedCall)(text, start, end, sink))
  );
}
