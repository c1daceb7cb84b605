import { createHash } from 'node:crypto';
import { traceTimeline, type KlogEntry } from 'klog-parser';
import { slowRequest } from 'klog-parser/apiserver';
import { toAttributes, toUnixNano } from './attributes.js';

const SPAN_KINDS = { internal: 1, server: 2 };

/** A span for an entry's Trace block, then one for each of its steps. */
export function toSpans(entry: KlogEntry) {
  const { trace } = entry;
  if (trace === null || trace.start.epochMicros === null) return [];
  const { epochMicros } = trace.start;
  const timing = (startMs: number, endMs: number) => ({
    startTimeUnixNano: toUnixNano(epochMicros + Math.round(Math.min(startMs, endMs) * 1000)),
    endTimeUnixNano: toUnixNano(epochMicros + Math.round(endMs * 1000)),
  });
  // Go's own id has only 31 bits. A hash gives the same ids whenever the log is loaded.
  const traceId = hexId(entry.raw, 16);
  const spanIdOf = (row: number | null): string => hexId(`${traceId} ${row}`, 8);

  const request = slowRequest(entry);
  const [, path, query] = /^([^?]*)\??(.+)?/s.exec(request?.url ?? '') ?? [];
  const own = {
    'url.path': path || null,
    'url.query': query,
    'user_agent.original': request?.userAgent,
    'client.address': request?.clientAddress,
    'klog.trace_id': trace.id,
    'klog.cause': request?.cause,
  };
  const root = {
    traceId,
    spanId: spanIdOf(null),
    name: [trace.name, request?.resource].filter(Boolean).join(' '),
    kind: request?.url ? SPAN_KINDS.server : SPAN_KINDS.internal,
    ...timing(0, trace.durationMs),
    attributes: toAttributes(own, trace.fields),
  };
  const endsMs = new Map<number | null, number>([[null, trace.durationMs]]);
  const steps = traceTimeline(trace).map(({ step, parent, startMs }, row) => {
    // Rounding may take a step past its parent's end, which Jaeger reports as clock skew.
    const endMs = Math.min((startMs ?? 0) + Math.max(0, step.durationMs), endsMs.get(parent) ?? Infinity);
    endsMs.set(row, endMs);
    const caveats = {
      'klog.start_unknown': startMs === null || null,
      'klog.duration_is_upper_bound': step.kind === 'span' || null,
    };
    return {
      traceId,
      spanId: spanIdOf(row),
      parentSpanId: spanIdOf(parent),
      name: step.name,
      kind: SPAN_KINDS.internal,
      ...timing(startMs ?? 0, endMs),
      attributes: toAttributes(caveats, step.fields),
    };
  });
  return [root, ...steps];
}

function hexId(text: string, bytes: number): string {
  return createHash('sha256').update(text).digest().subarray(0, bytes).toString('hex');
}
