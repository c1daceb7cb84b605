import { NO_DIAGNOSTICS, type Diagnosed } from '../../model/diagnostic.js';
import { NO_FIELDS, type Fields } from '../../model/fields.js';
import { scanPayload } from '../../syntax/fields/call.js';
import type { PayloadSink } from '../../syntax/fields/payload.js';
import { reportMalformed, scanTrace, type TraceBlock } from '../../syntax/trace/trace.js';
import type { RecordDraft } from '../shared/state.js';

/** What a record says after its header. */
export interface Body extends Diagnosed {
  readonly format: 'printf' | 'structured';
  readonly message: string;
  readonly fields: Fields;
  readonly trace: TraceBlock | null;
}

/** Reads a record's body. Marks count from the body's start. */
export function scanBody({ first, header, lines, traceMarker, isCollapsed }: RecordDraft, sink: PayloadSink): Body {
  const text = lines?.content().slice(header.bodyStart - first.start) ?? first.text.slice(header.bodyStart, first.end);
  const { marks } = sink;
  if (traceMarker === null) {
    const hasPid = header.caller.pid !== null;
    // The chunk is faster to scan than a slice of it.
    const payload =
      lines === null && marks === null
        ? scanPayload(first.text, header.bodyStart, first.end, isCollapsed, sink, hasPid)
        : scanPayload(text, 0, text.length, isCollapsed, sink, hasPid);
    if (payload !== null) {
      const { message, fields, diagnostics } = payload;
      return { format: 'structured', message, fields, trace: null, diagnostics };
    }
  } else {
    const markCount = marks?.length ?? 0;
    const trace = scanTrace(text, traceMarker, isCollapsed, marks);
    if (trace !== null) {
      return { format: 'printf', message: trace.firstLine, fields: NO_FIELDS, trace, diagnostics: trace.diagnostics };
    }
    marks?.splice(markCount);
  }
  marks?.push({ kind: 'message', start: 0, end: text.length });
  const body: Body = { format: 'printf', message: text, fields: NO_FIELDS, trace: null, diagnostics: NO_DIAGNOSTICS };
  if (traceMarker !== null && traceMarker !== '') reportMalformed(body);
  return body;
}
