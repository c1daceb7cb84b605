import { CR } from '../../syntax/characters.js';
import { MAX_HEADER_LENGTH, type Header } from '../../syntax/header/header.js';
import type { Settings } from '../options.js';
import type { Ending } from '../shared/ending.js';
import type { LineSink } from '../shared/line.js';
import { Line, type Writer } from '../shared/state.js';
import { LENGTH_TO_JUDGE, RecordStartFinder } from './collapsed/finder.js';
import { CollapsedParts } from './collapsed/parts.js';
import { FastLane, type SplitterPosition } from './fast-lane.js';

/** An unfinished line is copied in front of the next chunk until it is this long; then it is set aside. */
const MAX_TAIL_LENGTH = 4 * MAX_HEADER_LENGTH;

/** Splits text into lines: at newlines, between the records of a collapsed line, and at `maxEntryLength`. */
export class Splitter {
  readonly position: SplitterPosition;
  private readonly finder: RecordStartFinder;
  private readonly parts: CollapsedParts;
  private readonly lane: FastLane | null;
  /** The unfinished line is `held + tail`. Only `tail` is searched again, which keeps long lines linear. */
  private held = '';
  private tail = '';
  private lineOffset = 0;
  /** Whether the start of the current line has been looked at. */
  private isStarted = false;

  constructor(
    private readonly next: LineSink,
    private readonly settings: Settings,
    private readonly writer: Writer,
  ) {
    this.position = { offset: settings.start.offset, lineNumber: settings.start.lineNumber };
    this.finder = new RecordStartFinder(settings);
    this.lane = settings.keepsLines ? null : new FastLane(next, settings, writer);
    this.parts = new CollapsedParts(next, this.lane);
  }

  /** `isLast` says that the text ends a line, with or without a newline. */
  push(chunk: string, isLast: boolean): void {
    if (this.tail === '') {
      this.split(chunk, 0, isLast);
      return;
    }
    // Only the rest of the unfinished line is copied. Unlike `+`, `join` gives a flat string, which is faster to scan.
    const restLength = chunk.indexOf('\n') + 1 || chunk.length;
    const hasMore = restLength < chunk.length;
    this.split([this.tail, chunk.slice(0, restLength)].join(''), 0, isLast && !hasMore);
    if (hasMore) this.split(chunk, restLength, isLast);
  }

  private split(text: string, from: number, isLast: boolean): void {
    let start = from;
    for (let lf = text.indexOf('\n', from + this.tail.length); lf >= 0; lf = text.indexOf('\n', start)) {
      const afterLane = this.isStarted ? start : (this.lane?.take(text, start, lf, this.position) ?? start);
      if (afterLane > start) {
        this.finder.isUnderIntactLine = true;
        start = afterLane;
        lf = text.indexOf('\n', start);
      }
      const end = withoutCr(text, start, lf);
      this.finishLine(text, start, end, lf + 1, end < lf ? 'crlf' : 'lf');
      start = lf + 1;
    }
    const end = withoutCr(text, start, text.length);
    if (!isLast) {
      const canJudge = this.isStarted || end - start >= LENGTH_TO_JUDGE;
      this.keep(text, canJudge ? this.emitParts(text, start, end, text.length, false) : start);
    } else {
      if (start < text.length) this.finishLine(text, start, end, text.length, 'none');
      this.keep(text, text.length);
    }
  }

  private finishLine(text: string, start: number, end: number, rawEnd: number, ending: Ending): void {
    const isOnePart =
      !this.isStarted && rawEnd - start <= this.settings.maxEntryLength && this.finder.isIntact(text, start, end);
    if (isOnePart) {
      this.next.accept(this.takeLine(text, start, end, rawEnd, ending, null), null);
    } else {
      const lastStart = this.emitParts(text, start, end, rawEnd, true);
      const last = this.takeLine(text, lastStart, end, rawEnd, ending, this.finder.header);
      if (this.finder.hasLostNewlines(ending)) this.parts.emit(last, last.offset === this.lineOffset);
      else this.next.accept(last, null);
      this.isStarted = false;
    }
    this.position.lineNumber++;
  }

  /** Emits the parts of a line that end before the line does, and returns where its last part starts. */
  private emitParts(text: string, lineStart: number, end: number, rawEnd: number, isWhole: boolean): number {
    const { finder } = this;
    if (!this.isStarted) {
      this.isStarted = true;
      this.lineOffset = this.position.offset;
      finder.startLine(text, lineStart, end);
    }
    for (let start = lineStart; ;) {
      const { header } = finder;
      const nextStart = finder.nextRecordStart(this.held, text, end, isWhole);
      const certainEnd = nextStart >= 0 ? nextStart : isWhole ? rawEnd : Math.min(end, finder.searchedTo);
      while (this.held.length + certainEnd - start > this.settings.maxEntryLength) {
        start = this.emitOverlong(text, start, end);
      }
      if (nextStart < 0) return start;
      const part = this.takeLine(text, start, nextStart - 1, nextStart, 'space', header);
      this.parts.emit(part, part.offset === this.lineOffset);
      start = nextStart;
    }
  }

  private emitOverlong(text: string, start: number, end: number): number {
    let limit = start + this.settings.maxEntryLength - this.held.length;
    const splitsSurrogatePair = (text.charCodeAt(limit) & 0xfc00) === 0xdc00;
    if (splitsSurrogatePair && this.settings.maxEntryLength > 1) limit--;
    // The part gets a string of its own. Otherwise a scanner could read past the limit, and the result would depend on
    // where the chunks end.
    const own = text.slice(start, limit);
    this.next.accept(this.takeLine(own, 0, Math.min(limit, end) - start, own.length, 'limit', null), null);
    return limit;
  }

  private keep(text: string, start: number): void {
    // One character before the search position stays, to show whether a space precedes a header.
    const searchedTo = Math.min(this.finder.searchedTo, text.length - 1) - 1;
    const tailStart = text.length - start > MAX_TAIL_LENGTH ? Math.max(start, searchedTo) : start;
    this.held += text.slice(start, tailStart);
    this.tail = text.slice(tailStart);
    this.finder.rebase(tailStart);
  }

  private takeLine(
    text: string,
    start: number,
    end: number,
    rawEnd: number,
    ending: Ending,
    header: Header | null,
  ): Line {
    if (this.held !== '') {
      const whole = this.held + text.slice(start, rawEnd);
      this.held = '';
      return this.takeLine(whole, 0, whole.length - (rawEnd - Math.max(start, end)), whole.length, ending, null);
    }
    const { offset, lineNumber } = this.position;
    this.position.offset += rawEnd - start;
    const raw = text.slice(start, rawEnd);
    const line = new Line(raw, text, start, Math.max(start, end), ending, offset, lineNumber, this.writer);
    line.header = header;
    return line;
  }
}

function withoutCr(text: string, start: number, end: number): number {
  return end > start && text.charCodeAt(end - 1) === CR ? end - 1 : end;
}
