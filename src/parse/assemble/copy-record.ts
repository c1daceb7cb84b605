import type { KlogRecord } from '../../model/entry.js';

/**
 * If V8's first collection finds a stream's first batch alive, it takes all that the builder's literal makes for
 * long-lived, which halves the speed for good. So a stream's first records are copies, from a literal that then rests.
 */
export const COPIED_RECORDS = 20_000;

/** Spelled out, since a spread gives objects of another shape, which slows whatever reads them. */
export function copyRecord(record: KlogRecord): KlogRecord {
  return {
    kind: record.kind,
    format: record.format,
    severity: record.severity,
    verbosity: record.verbosity,
    timestamp: record.timestamp,
    pid: record.pid,
    source: record.source,
    message: record.message,
    fields: record.fields,
    trace: record.trace,
    envelope: record.envelope,
    diagnostics: record.diagnostics,
    lineNumber: record.lineNumber,
    offset: record.offset,
    raw: record.raw,
  };
}
