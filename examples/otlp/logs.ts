import { fieldText, type KlogEntry, type KlogRecord } from 'klog-parser';
import { toAnyValue, toAttributes, toUnixNano } from './attributes.js';

const SEVERITY_NUMBERS = { info: 9, warning: 13, error: 17, fatal: 21 };

interface Context {
  readonly fileName: string | null;
  /** The latest time so far. It keeps a line without one, as of a panic, in its place. */
  readonly lastEpochMicros: number | null;
  /** The span that the entry's Trace block became. */
  readonly span: { readonly traceId: string; readonly spanId: string } | undefined;
}

export function toLogRecord(entry: KlogEntry, { fileName, lastEpochMicros, span }: Context): object {
  const { timestamp, severity, source, diagnostics } = entry;
  const own = {
    'code.file.path': source?.file,
    'code.line.number': source?.line,
    'process.pid': entry.pid,
    'log.file.name': fileName,
    'log.iostream': entry.envelope?.stream,
    'exception.message': fieldText(entry, 'err'),
    'klog.format': entry.format,
    'klog.verbosity': entry.verbosity,
    'klog.diagnostics': diagnostics.length === 0 ? null : diagnostics.map(({ code }) => code),
    // The body is only the first line of a Trace block, and may lack some of a damaged entry.
    'log.record.original': entry.trace !== null || diagnostics.length > 0 ? entry.raw : null,
  };
  return {
    timeUnixNano: toUnixNano(timestamp?.epochMicros ?? null),
    observedTimeUnixNano: toUnixNano(lastEpochMicros),
    severityNumber: entry.kind === 'record' ? severityNumber(entry) : undefined,
    severityText: severity?.toUpperCase(),
    body: toAnyValue(entry.message),
    attributes: toAttributes(own, entry.fields),
    traceId: span?.traceId,
    spanId: span?.spanId,
  };
}

/** Each `V` level is one step below info: 1 to 4 are debug, and the rest trace. */
function severityNumber({ severity, verbosity }: KlogRecord): number {
  return Math.max(1, SEVERITY_NUMBERS[severity] - Math.max(0, Math.trunc(verbosity ?? 0)));
}
