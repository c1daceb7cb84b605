import { NO_DIAGNOSTICS, report, type Diagnosed, type Diagnostic } from '../model/diagnostic.js';
import type { KlogEntry, KlogRecord, TextEntry } from '../model/entry.js';
import { NO_FIELDS } from '../model/fields.js';
import type { Timestamp } from '../model/timestamp.js';
import type { Trace } from '../model/trace.js';
import type { Header } from '../syntax/header/header.js';
import type { JsonRecord } from '../syntax/json/record.js';
import { scanTraceMarker } from '../syntax/trace/head.js';
import { scanTrace, type TraceBlock } from '../syntax/trace/trace.js';
import type { Dater } from '../time/dater.js';
import { parsePreamble } from '../time/evidence.js';
import { scanBody } from './body.js';
import { joinLines, type Draft } from './draft.js';
import { checkEncoding } from './encoding.js';
import { contentOf } from './line.js';
import type { DraftSink } from './queue.js';

/** Turns closed drafts into entries. They must come in order, because each may date the next. */
export class EntryBuilder implements DraftSink {
  private entries: KlogEntry[] = [];

  constructor(private readonly dater: Dater) {}

  add(draft: Draft): void {
    const { header, json } = draft;
    if (header !== null) this.entries.push(buildRecord(draft, header, this.dater));
    else this.entries.push(json === null ? buildText(draft, this.dater) : buildJsonRecord(draft, json, this.dater));
  }

  /** The entries that have been built since the last call. */
  take(): KlogEntry[] {
    const { entries } = this;
    this.entries = [];
    return entries;
  }
}

function buildRecord(draft: Draft, header: Header, dater: Dater): KlogRecord {
  const { first, laterLines } = draft;
  let { payload } = draft;
  let { raw } = first;
  let trace: TraceBlock | null = null;
  let message = payload?.message ?? first.text.slice(header.bodyStart, first.end);
  let diagnostics = payload?.diagnostics ?? NO_DIAGNOSTICS;
  if (laterLines !== null || draft.traceMarker !== null) {
    const whole = joinLines(draft);
    const text = whole.content.slice(header.bodyStart - first.start);
    ({ payload, trace, diagnostics } = scanBody(draft, text, null));
    message = trace?.firstLine ?? payload?.message ?? text;
    raw = whole.raw;
  }

  const found = diagnose(draft, diagnostics);
  const timestamp = dater.dateHeader(
    header,
    header.year,
    first.envelope?.time ?? null,
    trace?.head.start ?? null,
    found,
  );
  return {
    kind: 'record',
    format: payload === null ? 'printf' : 'structured',
    severity: header.severity,
    verbosity: null,
    timestamp,
    pid: header.caller.pid,
    source: header.caller.source,
    message,
    fields: payload?.fields ?? NO_FIELDS,
    trace: trace && buildTrace(trace, timestamp, dater),
    envelope: first.envelope,
    diagnostics: found.diagnostics,
    lineNumber: first.lineNumber,
    offset: first.offset,
    raw,
  };
}

function buildJsonRecord(draft: Draft, { epochMs, source, verbosity, payload }: JsonRecord, dater: Dater): KlogRecord {
  const { envelope, lineNumber, offset, raw } = draft.first;
  const message = withoutFinalBlankLines(payload.message);
  const marker = scanTraceMarker(message, 0, message.length);
  const trace = marker === null ? null : scanTrace(message, marker, false, null);
  const timestamp = dater.dateInstant(epochMs);
  const found = diagnose(draft, payload.diagnostics);
  for (const diagnostic of trace?.diagnostics ?? []) report(found, diagnostic.code, diagnostic.message);
  return {
    kind: 'record',
    format: 'json',
    severity: verbosity === null ? 'error' : 'info',
    verbosity,
    timestamp,
    pid: null,
    source,
    message: trace?.firstLine ?? message,
    fields: payload.fields,
    trace: trace && buildTrace(trace, timestamp, dater),
    envelope,
    diagnostics: found.diagnostics,
    lineNumber,
    offset,
    raw,
  };
}

function buildText(draft: Draft, dater: Dater): TextEntry {
  const { envelope, lineNumber, offset, raw } = draft.first;
  const message = contentOf(draft.first);
  const createdAt = parsePreamble(message);
  if (createdAt !== null) dater.learnYear(createdAt, 'preamble');
  return {
    kind: 'text',
    format: draft.textFormat,
    severity: null,
    verbosity: null,
    timestamp: null,
    pid: null,
    source: null,
    message,
    fields: NO_FIELDS,
    trace: null,
    envelope,
    diagnostics: diagnose(draft, NO_DIAGNOSTICS).diagnostics,
    lineNumber,
    offset,
    raw,
  };
}

function buildTrace({ id, head, steps, exactTotalMs }: TraceBlock, end: Timestamp, dater: Dater): Trace {
  const durationMs = exactTotalMs ?? head.totalMs ?? steps.reduce((sum, step) => sum + step.durationMs, 0);
  const start = dater.dateTraceStart(head.start, end, durationMs);
  return { id, name: head.name, fields: head.fields, start, durationMs, steps };
}

/** Adds the damage that any kind of entry can have. */
function diagnose(draft: Draft, diagnostics: readonly Diagnostic[]): Diagnosed {
  const found = { diagnostics };
  if (draft.first.offset === 0) checkEncoding(draft.first.raw, found);
  if (draft.isTooLong) {
    report(
      found,
      'entry-too-long',
      'The entry is longer than `maxEntryLength`; the rest follows as text. Raise the limit to keep it whole.',
    );
  }
  return found;
}

/** Older versions leave a printf message's final newline in `msg`. */
function withoutFinalBlankLines(message: string): string {
  const firstBlank = message.indexOf('\n', message.trimEnd().length);
  return firstBlank < 0 ? message : message.slice(0, message[firstBlank - 1] === '\r' ? firstBlank - 1 : firstBlank);
}
