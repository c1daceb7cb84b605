import { NO_DIAGNOSTICS, type Diagnosed } from '../model/diagnostic.js';
import type { Marks } from '../model/token.js';
import { scanPayload } from '../syntax/fields/call.js';
import type { Payload } from '../syntax/fields/payload.js';
import { reportMalformed, scanTrace, type TraceBlock } from '../syntax/trace/trace.js';
import type { Draft } from './draft.js';

/** What a record says after its header. With neither a payload nor a trace, it is a printf message. */
export interface Body extends Diagnosed {
  readonly payload: Payload | null;
  readonly trace: TraceBlock | null;
}

/** Reads the whole body of a record whose lines have been joined. */
export function scanBody(draft: Draft, text: string, marks: Marks): Body {
  const markCount = marks?.length ?? 0;
  const { traceMarker, isCollapsed } = draft;
  const trace = traceMarker === null ? null : scanTrace(text, traceMarker, isCollapsed, marks);
  const payload = draft.payload === null ? null : scanPayload(text, 0, text.length, isCollapsed, marks);
  const body = { payload, trace, diagnostics: (trace ?? payload)?.diagnostics ?? NO_DIAGNOSTICS };
  if (trace === null && payload === null) {
    marks?.splice(markCount, Infinity, { kind: 'message', start: 0, end: text.length });
    if (traceMarker !== null && traceMarker !== '') reportMalformed(body);
  }
  return body;
}
