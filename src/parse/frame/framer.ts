import { SPACE, TAB, trimmedEnd } from '../../syntax/characters.js';
import { isBlockLine } from '../../syntax/fields/block.js';
import type { Header } from '../../syntax/header/header.js';
import { scanJsonRecord, type JsonRecord } from '../../syntax/json/record.js';
import { scanTraceMarker } from '../../syntax/trace/head.js';
import type { Settings } from '../options.js';
import { createRecordDraft, type DraftSink } from '../shared/draft.js';
import type { ContentSink } from '../shared/line.js';
import type { DraftQueue } from '../shared/queue.js';
import type { Line, RecordDraft, Slot, Writer } from '../shared/state.js';
import { isPrintf, isQuoting, isShiftedRecord, probablyContinues, provablyContinues } from './continuation.js';
import { FormCheck } from './form-check.js';
import { OpenRecords } from './open-records.js';
import { headerOf, readTextLine } from './read-line.js';

/** Decides which lines make up each entry. */
export class Framer implements ContentSink {
  private readonly records: OpenRecords;
  private readonly formCheck: FormCheck;
  private latest: Slot<RecordDraft> | null = null;
  /**
   * The current line with its guessed envelopes, such as a prefix or a bare time, still on. It is set only while the
   * outer writer has an open record, which the line might continue as it stands.
   */
  private beforeGuess: Line | null = null;

  constructor(
    private readonly settings: Settings,
    private readonly queue: DraftQueue,
  ) {
    this.records = new OpenRecords(settings, queue);
    this.formCheck = new FormCheck(queue, settings.isExport);
    if (settings.start.byte > 0) this.formCheck.clear();
  }

  offer(line: Line): boolean {
    if (line.format?.trust !== 'guess') this.beforeGuess = null;
    const header = headerOf(line);
    if (header !== null) {
      this.addRecord(line, header);
      return true;
    }
    const json = scanJsonRecord(line.text, line.start, line.end, null);
    // A JSON record that is not certain may be a collector's row, so the envelopes are tried first.
    if (json?.isCertain === true) {
      this.addJsonRecord(line, json);
      return true;
    }
    return this.offerLaterLine(line);
  }

  add(offered: Line): void {
    const json = scanJsonRecord(offered.text, offered.start, offered.end, null);
    if (json !== null) {
      this.addJsonRecord(offered, json);
      return;
    }
    const line = this.chooseReading(offered);
    const open = this.records.of(line.writer);
    if (open !== null && isBlank(line)) this.records.holdBlank(readTextLine(line));
    else if (open === null || !this.addIfLikely(open, line)) this.addStray(line);
  }

  addExcess(line: Line): void {
    this.addText(line);
  }

  startRecord(writer: Writer, isGuessed: boolean): DraftSink | null {
    this.beforeGuess = null;
    this.formCheck.clear();
    this.closeEarlier(writer, isGuessed);
    return this.queue.bypass();
  }

  /**
   * Offers a line without a header to the open record. An indented line is judged before any envelope comes off, so
   * that a header or an envelope that a message quotes stays text.
   */
  private offerLaterLine(line: Line): boolean {
    const open = this.records.of(line.writer);
    if (open === null) {
      const isRestOfRecord = line.writer.isInTruncatedRecord && isIndented(line);
      if (isRestOfRecord) this.addText(line);
      return isRestOfRecord;
    }
    if (provablyContinues(open.draft, line)) {
      this.extend(open, line);
      return true;
    }
    if (isIndented(line) && !isBlank(line) && !isShiftedRecord(open.draft, line)) return this.addIfLikely(open, line);
    this.beforeGuess ??= line;
    return false;
  }

  /**
   * Chooses between the line with its guessed envelopes and without them. When a message quotes a command's output,
   * what looks like colour, a time or a prefix is part of that output and must stay.
   */
  private chooseReading(line: Line): Line {
    const { beforeGuess } = this;
    const outer = beforeGuess?.writer.open?.draft.first;
    if (beforeGuess === null || outer === undefined) return line;
    if (outer.writer === line.writer) return outer.envelope?.formats.includes('color') === true ? line : beforeGuess;
    if (isQuoting(outer.writer.expects)) return beforeGuess;
    this.closeIfPrintf(outer.writer);
    return line;
  }

  private addRecord(line: Line, header: Header): void {
    const traceMarker = scanTraceMarker(line.text, header.bodyStart, line.end);
    const draft = createRecordDraft(line, header, traceMarker, this.settings);
    this.formCheck.seeRecord(line);
    this.closeEarlier(line.writer, line.format?.trust === 'guess');
    if (line.ending === 'limit') line.writer.isInTruncatedRecord = true;
    if (line.ending === 'limit' || line.ending === 'space') this.queue.add(draft, this.records);
    else this.latest = this.records.open(draft);
  }

  private addJsonRecord(line: Line, json: JsonRecord): void {
    this.formCheck.seeJsonRecord(line);
    this.closeEarlier(line.writer, line.format?.trust === 'guess');
    this.queue.add({ kind: 'json', first: line, json }, this.records);
  }

  /**
   * Closes the records that a new record ends. Two writers that differ only by a guessed envelope, such as a prefix,
   * may really be one. So a record with the prefix also closes an open printf record without it, and the other way
   * round.
   */
  private closeEarlier(writer: Writer, isGuessed: boolean): void {
    this.records.close(writer);
    writer.isInTruncatedRecord = writer.isPanicking = false;
    if (isGuessed && this.beforeGuess !== null) this.closeIfPrintf(this.beforeGuess.writer);
    const latest = this.latest?.draft.first;
    if (latest?.format?.trust === 'guess' && !isGuessed && latest.writer.outerId === writer.id) {
      this.closeIfPrintf(latest.writer);
    }
  }

  private closeIfPrintf(writer: Writer): void {
    if (this.records.of(writer) !== null && isPrintf(writer.expects)) this.records.close(writer);
  }

  /** Takes a line that seems to continue the record, or else closes the record. */
  private addIfLikely(open: Slot<RecordDraft>, line: Line): boolean {
    if (!probablyContinues(open.draft, line, this.settings)) {
      this.records.close(line.writer);
      return false;
    }
    if (this.settings.isStrict) {
      this.records.truncate(line.writer);
      this.addText(line);
    } else {
      this.extend(open, line);
    }
    return true;
  }

  /**
   * Adds a line that continues no record of its own writer. Some tools put their prefix only before a record's first
   * line, so a Trace line still joins the record before it if their ids match.
   */
  private addStray(line: Line): void {
    const { latest } = this;
    const isItsTraceLine =
      latest?.isHeld === true &&
      (line.format === null || line.format.trust === 'guess' || latest.draft.first.writer.outerId === line.writer.id) &&
      this.queue.tookPreviousLine(latest) &&
      Boolean(latest.draft.traceMarker) &&
      provablyContinues(latest.draft, line);
    if (isItsTraceLine) this.extend(latest, line);
    else this.addText(line);
  }

  private extend(open: Slot<RecordDraft>, line: Line): void {
    if (!this.records.extend(open, line)) this.addText(line);
  }

  private addText(line: Line): void {
    const draft = readTextLine(line);
    if (!this.formCheck.seeText(draft)) this.queue.add(draft, this.records);
  }
}

function isBlank({ text, start, end }: Line): boolean {
  return trimmedEnd(text, start, end) === start;
}

function isIndented({ text, start, end }: Line): boolean {
  const first = text.charCodeAt(start);
  return start < end && (first === SPACE || first === TAB || isBlockLine(text, start, end));
}
