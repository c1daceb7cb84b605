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
  // A scanner may give up half-way, and then its marks are taken back. Passing it to a helper would cost each record a
  // closure.
  const markCount = sink.marks?.length ?? 0;
  const structured = scanStructured(text, start, end, isCollapsed, sink);
  if (structured !== null) return structured;
  sink.marks?.splice(markCount);
  const payload = hasPid ? scanKlogr(text, start, end, sink) : scanUnquotedCall(text, start, end, sink);
  if (payload === null) sink.marks?.splice(markCount);
  return payload;
}
