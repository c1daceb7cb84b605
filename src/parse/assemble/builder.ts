import { NO_DIAGNOSTICS, report, type Diagnosed } from '../../model/diagnostic.js';
import type { KlogEntry, KlogRecord, RecordHeader, TextEntry } from '../../model/entry.js';
import { NO_FIELDS } from '../../model/fields.js';
import type { Timestamp } from '../../model/timestamp.js';
import type { Trace } from '../../model/trace.js';
import { KEEP } from '../../syntax/fields/payload.js';
import { parseTestSource } from '../../syntax/header/caller.js';
import { scanTraceMarker } from '../../syntax/trace/head.js';
import { scanTrace, type TraceBlock } from '../../syntax/trace/trace.js';
import { Backfill } from '../../time/backfill.js';
import { checkYear, Dater } from '../../time/dater.js';
import type { Settings } from '../options.js';
import type { DraftSink } from '../shared/draft.js';
import { contentOf } from '../shared/line.js';
import type { Draft, JsonDraft, Line, RecordDraft, TextDraft } from '../shared/state.js';
import { scanBody } from './body.js';
import { checkJoinedLines, checkLimits, InputChecks } from './checks.js';

/** Turns drafts into entries. They must come in order, because each may date the next. */
export class EntryBuilder implements DraftSink {
  private entries: KlogEntry[] = [];
  private readonly dater: Dater;
  private readonly backfill: Backfill;
  private readonly inputChecks: InputChecks;

  /**
   * `isWhole` says that no entry is taken before the last is built, so that later evidence can date earlier records.
   */
  constructor(
    private readonly settings: Settings,
    isWhole: boolean,
  ) {
    this.dater = new Dater(settings);
    this.inputChecks = new InputChecks(settings.isExport || settings.start.byte > 0);
    this.backfill = new Backfill(settings, isWhole);
  }

  add(draft: Draft): void {
    const { diagnostic } = draft.first;
    const found: Diagnosed = { diagnostics: diagnostic === null ? NO_DIAGNOSTICS : [{ ...diagnostic }] };
    this.inputChecks.check(draft, found);
    let entry: KlogEntry | null;
    if (draft.kind === 'record') entry = this.buildRecord(draft, found);
    else entry = draft.kind === 'json' ? this.buildJsonRecord(draft, found) : this.buildText(draft, found);
    if (entry !== null) this.entries.push(entry);
  }

  /** The entries that have been built since the last call. */
  take(): KlogEntry[] {
    const { entries } = this;
    this.entries = [];
    this.backfill.apply(this.dater.firstYear);
    return entries;
  }

  private buildRecord(draft: RecordDraft, found: Diagnosed): KlogRecord | null {
    const { first, header } = draft;
    const { severity } = header;
    const { envelope, writer } = first;
    const { pid } = header.caller;
    const testSource = pid === null ? parseTestSource(envelope?.prefix ?? '') : null;
    const source = testSource ?? header.caller.source;
    // A Trace may be what shows the year, and then has to be read before the record can be judged.
    const earlyBody = draft.traceMarker !== null && this.settings.year === null ? scanBody(draft, KEEP) : null;
    const traceStart = earlyBody?.trace?.head.start ?? null;
    const timestamp = this.dater.dateHeader(writer.clock, header, header.year, first.stamp, traceStart, found);
    if (!this.isWanted(severity, timestamp, pid, source, envelope)) {
      // A record that is left out is still noted, because the records before it may take their year from it.
      this.backfill.note({ timestamp, trace: null, diagnostics: NO_DIAGNOSTICS }, writer.clock, false);
      return null;
    }

    const body = earlyBody ?? scanBody(draft, KEEP);
    const { trace } = body;
    if (trace !== null && timestamp.year !== null) checkYear(timestamp.year, header, trace.head.start, found);
    checkLimits(draft, body);
    if (trace === null) checkJoinedLines(draft, body);
    const record: KlogRecord = {
      kind: 'record',
      format: body.format,
      severity,
      verbosity: null,
      timestamp,
      pid,
      source,
      message: body.message,
      fields: body.fields,
      trace: trace && this.buildTrace(trace, timestamp, first),
      envelope,
      diagnostics: withMore(body, found).diagnostics,
      lineNumber: first.lineNumber,
      offset: first.offset,
      raw: draft.lines?.raw() ?? first.raw,
    };
    this.backfill.note(record, writer.clock, envelope !== null);
    return record;
  }

  private buildJsonRecord(draft: JsonDraft, found: Diagnosed): KlogRecord | null {
    const { epochMs, source, verbosity, payload } = draft.json;
    const { envelope, lineNumber, offset, raw, writer } = draft.first;
    const severity = verbosity === null ? 'error' : 'info';
    const timestamp = this.dater.dateInstant(writer.clock, epochMs);
    if (!this.isWanted(severity, timestamp, null, source, envelope)) return null;

    const message = withoutFinalBlankLines(payload.message);
    const marker = scanTraceMarker(message, 0, message.length);
    const trace = marker === null ? null : scanTrace(message, marker, false, null);
    checkLimits(draft, found);
    return {
      kind: 'record',
      format: 'json',
      severity,
      verbosity,
      timestamp,
      pid: null,
      source,
      message: trace?.firstLine ?? message,
      fields: payload.fields,
      trace: trace && this.buildTrace(trace, timestamp, draft.first),
      envelope,
      diagnostics: withMore(withMore(payload, found), trace).diagnostics,
      lineNumber,
      offset,
      raw,
    };
  }

  private buildText(draft: TextDraft, found: Diagnosed): TextEntry | null {
    const { envelope, lineNumber, offset, raw, writer } = draft.first;
    const message = contentOf(draft.first);
    this.dater.readText(writer.clock, message);
    checkLimits(draft, found);
    checkJoinedLines(draft, found);
    if (this.settings.where !== null && found.diagnostics.length === 0) return null;
    return {
      kind: 'text',
      format: draft.format,
      severity: null,
      verbosity: null,
      timestamp: null,
      pid: null,
      source: null,
      message,
      fields: NO_FIELDS,
      trace: null,
      envelope,
      diagnostics: found.diagnostics,
      lineNumber,
      offset,
      raw,
    };
  }

  private isWanted(
    severity: RecordHeader['severity'],
    timestamp: Timestamp,
    pid: RecordHeader['pid'],
    source: RecordHeader['source'],
    envelope: RecordHeader['envelope'],
  ): boolean {
    const { where } = this.settings;
    return where === null || where({ severity, timestamp, pid, source, envelope });
  }

  private buildTrace({ id, head, steps, exactTotalMs }: TraceBlock, end: Timestamp, { writer }: Line): Trace {
    const durationMs = exactTotalMs ?? head.totalMs ?? steps.reduce((sum, step) => sum + step.durationMs, 0);
    const start = this.dater.dateTraceStart(writer.clock, head.start, end, durationMs);
    return { id, name: head.name, fields: head.fields, start, durationMs, steps };
  }
}

function withMore(target: Diagnosed, more: Diagnosed | null): Diagnosed {
  if (more !== null && more.diagnostics.length > 0) {
    for (const { code, message } of more.diagnostics) report(target, code, message);
  }
  return target;
}

/** Older versions leave a printf message's final newline in `msg`. */
function withoutFinalBlankLines(message: string): string {
  const firstBlank = message.indexOf('\n', message.trimEnd().length);
  return firstBlank < 0 ? message : message.slice(0, message[firstBlank - 1] === '\r' ? firstBlank - 1 : firstBlank);
}
