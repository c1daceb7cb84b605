import { MAX_IDLE_LINES } from '../model/limits.js';
import { trimmedEnd } from '../syntax/characters.js';
import { findForeignSign } from '../syntax/foreign.js';
import type { Header } from '../syntax/header/header.js';
import type { JsonRecord } from '../syntax/json/record.js';
import {
  enclosesHeaders,
  isProvablyUnfinished,
  probablyContinues,
  provablyContinues,
  readFirstLine,
  readLaterLine,
} from './continuation.js';
import { createDraft, type Draft } from './draft.js';
import { contentOf, type Line } from './line.js';
import { OpenRecords } from './open-records.js';
import type { Settings } from './options.js';
import { DraftQueue, type DraftSink } from './queue.js';

/** A record that gets a line now and then would otherwise hold back a busy source for ever. */
const MAX_WAITING_ENTRIES = 20_000;

const NO_DRAFTS: readonly Draft[] = [];

/** Decides which unwrapped lines make up each entry. Every source has its own open record. */
export class Framer {
  readonly queue: DraftQueue;
  lineCount = 0;
  private readonly openRecords = new OpenRecords();
  private latestTrace: Draft | null = null;
  private panickingSource: string | null = null;

  constructor(
    private readonly settings: Settings,
    sink: DraftSink,
  ) {
    this.queue = new DraftQueue(sink);
  }

  /** `reserved` is the place in the queue that the line's first part took, if its collector cut it. */
  addRecord(line: Line, header: Header, reserved: Draft | null): void {
    const draft = this.startRecord(line, reserved);
    draft.header = header;
    draft.isCollapsed = this.settings.collapsed === 'auto' ? header.caller.padding !== 'kept' : this.settings.collapsed;
    readFirstLine(draft, header);
    if (draft.expects === 'nothing' || draft.isTooLong || line.ending === 'space') return;
    draft.status = 'open';
    draft.lastLineCount = this.lineCount;
    this.openRecords.open(draft);
    if (draft.expects === 'trace') this.latestTrace = draft;
  }

  addJsonRecord(line: Line, json: JsonRecord, reserved: Draft | null): void {
    this.startRecord(line, reserved).json = json;
  }

  /** Adds the line to its source's open record if it is one of that record's Trace lines or block lines. */
  addIfProven(line: Line, reserved: Draft | null): boolean {
    const open = this.openOf(line.source);
    const isProven = open !== null && provablyContinues(open, line.text, line.start, line.end);
    if (isProven) this.extend(open, line, reserved);
    return isProven;
  }

  /** Adds any other line: to its source's open record if it seems to belong there, else as text. */
  addOther(line: Line, reserved: Draft | null): void {
    const open = this.openOf(line.source);
    if (trimmedEnd(line.text, line.start, line.end) === line.start) {
      const blank = this.addText(line, reserved);
      if (open !== null) (open.blanks ??= []).push(blank);
    } else if (open === null || !probablyContinues(open, line)) {
      if (open !== null) this.close(open);
      this.addStray(line, reserved);
    } else if (this.settings.isStrict) {
      // The record stays open only so that headers indented under it remain text.
      open.expects = 'text';
      open.blanks = null;
      this.addText(line, reserved);
    } else {
      // Colour in the later lines of an uncoloured record is the message's own.
      if (open.first.envelope?.formats.includes('color') !== true) Object.assign(line, line.colored);
      this.extend(open, line, reserved);
    }
  }

  addText(line: Line, reserved: Draft | null): Draft {
    const draft = this.place(line, reserved);
    const content = contentOf(line);
    const kind = findForeignSign(content)?.kind;
    if (kind !== undefined) this.panickingSource = kind === 'go-panic' ? line.source : null;
    if (content.trim() === '') draft.textFormat = 'blank';
    else if (kind === 'trace-fragment') draft.textFormat = kind;
    else if (this.panickingSource === line.source) draft.textFormat = 'go-panic';
    return draft;
  }

  /** Whether the source's open record would quote a header in this content. */
  isQuoted(source: string, content: string): boolean {
    const open = this.openOf(source);
    return open !== null && enclosesHeaders(open, content);
  }

  /** The open draft that holds the others back, if it has done so for too long. */
  overdue(): Draft | null {
    const { oldest, length } = this.queue;
    if (oldest === null) return null;
    return this.lineCount - oldest.lastLineCount >= MAX_IDLE_LINES || length > MAX_WAITING_ENTRIES ? oldest : null;
  }

  close(draft: Draft): void {
    draft.status = 'closed';
    this.openRecords.close(draft);
  }

  closeUnlessUnfinished(draft: Draft): void {
    if (!isProvablyUnfinished(draft)) this.close(draft);
  }

  private startRecord(line: Line, reserved: Draft | null): Draft {
    const open = this.openOf(line.source);
    if (open !== null) this.close(open);
    if (this.panickingSource === line.source) this.panickingSource = null;
    return this.place(line, reserved);
  }

  /** Some tools put their prefix before a record's first line alone, but a Trace line's id proves where it belongs. */
  private addStray(line: Line, reserved: Draft | null): void {
    const latest = this.latestTrace;
    const isItsTraceLine =
      latest?.status === 'open' &&
      latest.lastLineCount === this.lineCount - 1 &&
      Boolean(latest.traceMarker) &&
      provablyContinues(latest, line.text, line.start, line.end);
    if (isItsTraceLine) this.extend(latest, line, reserved);
    else this.addText(line, reserved);
  }

  private extend(record: Draft, line: Line, reserved: Draft | null): void {
    let rawLength = record.rawLength + line.raw.length;
    for (const blank of record.blanks ?? NO_DRAFTS) rawLength += blank.rawLength;
    if (rawLength > this.settings.maxEntryLength || line.ending === 'limit' || reserved?.isTooLong === true) {
      record.isTooLong = true;
      this.close(record);
      this.addText(line, reserved);
      return;
    }
    record.laterLines ??= [];
    for (const blank of record.blanks ?? NO_DRAFTS) {
      blank.status = 'absorbed';
      record.laterLines.push(blank.first);
    }
    if (reserved !== null) reserved.status = 'absorbed';
    record.laterLines.push(line);
    record.blanks = null;
    record.rawLength = rawLength;
    record.lastLineCount = this.lineCount;
    readLaterLine(record, line);
    if (record.expects === 'nothing' || line.ending === 'space') this.close(record);
  }

  private place(line: Line, reserved: Draft | null): Draft {
    const draft = reserved ?? createDraft(line);
    if (reserved === null) this.queue.add(draft);
    draft.status = 'closed';
    return draft;
  }

  private openOf(source: string): Draft | null {
    const open = this.openRecords.get(source);
    if (open === null || this.lineCount - open.lastLineCount <= MAX_IDLE_LINES) return open;
    this.close(open);
    return null;
  }
}
