import { errorCause, toIsoString, traceTimeline, type Fields, type KlogEntry, type Trace } from 'klog-parser';
import { slowRequest } from 'klog-parser/apiserver';
import { dateAndClock } from '../lib/terminal.js';

const ENTRY_COLUMNS = {
  id: 'BIGINT',
  input: 'VARCHAR',
  line_number: 'BIGINT',
  format: 'VARCHAR',
  message: 'VARCHAR',
  namespace: 'VARCHAR',
  pod: 'VARCHAR',
  container: 'VARCHAR',
  host: 'VARCHAR',
  program: 'VARCHAR',
  diagnostics: 'VARCHAR[]',
};

/** Each table's columns, with their types. */
export const TABLES = {
  records: {
    ...ENTRY_COLUMNS,
    time: 'TIMESTAMP',
    logged_at: 'VARCHAR',
    severity: 'VARCHAR',
    verbosity: 'BIGINT',
    pid: 'BIGINT',
    file: 'VARCHAR',
    line: 'BIGINT',
    fields: 'JSON',
    error_cause: 'VARCHAR',
    trace_name: 'VARCHAR',
    trace_fields: 'JSON',
    trace_ms: 'DOUBLE',
    trace_cause: 'VARCHAR',
  },
  steps: {
    record_id: 'BIGINT',
    step: 'BIGINT',
    parent: 'BIGINT',
    depth: 'BIGINT',
    kind: 'VARCHAR',
    name: 'VARCHAR',
    start_ms: 'DOUBLE',
    duration_ms: 'DOUBLE',
    fields: 'JSON',
  },
  text_lines: ENTRY_COLUMNS,
};

export type Table = keyof typeof TABLES;
export type Cell = string | number | readonly string[] | null | undefined;
export type Rows = { [Name in Table]?: Record<keyof (typeof TABLES)[Name], Cell>[] };

export function rowsOf(entry: KlogEntry, { id, input }: { id: number; input: string }): Rows {
  const { format, message, envelope, diagnostics, lineNumber } = entry;
  const { namespace, pod, container, host, program } = envelope ?? {};
  const common = {
    ...{ id, input, line_number: lineNumber, format, message, namespace, pod, container, host, program },
    diagnostics: diagnostics.map(({ code }) => code),
  };
  if (entry.kind === 'text') return { text_lines: [common] };

  const { timestamp, severity, verbosity, pid, source, fields, trace } = entry;
  const record = {
    ...common,
    ...{ severity, verbosity, pid, ...source },
    time: toIsoString(timestamp),
    logged_at: dateAndClock(timestamp),
    fields: toJson(fields),
    error_cause: errorCause(entry),
    trace_name: trace?.name,
    trace_fields: trace && toJson(trace.fields),
    trace_ms: trace?.durationMs,
    trace_cause: slowRequest(entry)?.cause,
  };
  return { records: [record], steps: trace ? stepRows(trace, id) : [] };
}

function stepRows(trace: Trace, recordId: number): NonNullable<Rows['steps']> {
  return traceTimeline(trace).map(({ step: { kind, name, durationMs, fields }, parent, depth, startMs }, step) => ({
    ...{ record_id: recordId, step, parent, depth, kind, name },
    start_ms: startMs,
    duration_ms: durationMs,
    fields: toJson(fields),
  }));
}

/** DuckDB refuses half a surrogate pair, which is all that `JSON.stringify` writes as `\ud...`. */
function toJson(fields: Fields): string {
  return JSON.stringify(fields).replace(/\\\\|\\ud[89a-f]../g, (escape) => (escape === '\\\\' ? escape : '\ufffd'));
}
