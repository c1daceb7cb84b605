import { CR, SPACE } from '../syntax/characters.js';
import { MAX_HEADER_LENGTH, severityOfLetter, type Header } from '../syntax/header/header.js';
import { CollapsedCutter } from './collapsed.js';
import type { Ending, Line } from './line.js';
import type { Settings } from './options.js';

export interface LineSink {
  accept(line: Line): void;
  /** Whether the latest header kept its padding, which shows that the lines under it kept their newlines. */
  readonly isUnderPaddedHeader: boolean;
}

/** Where a header with a padded pid has its second space. */
const PADDING_COLUMN = 'I0303 21:14:16.709255 '.length;
/** An unfinished line is copied in front of the next chunk until it is this long; then it is set aside. */
const MAX_TAIL_LENGTH = 4 * MAX_HEADER_LENGTH;
/** One JSON object is one line, whatever its strings quote. */
const JSON_LINE = /\ufeff?\{"(?:log|ts|Time)":/y;

/** Cuts text into lines: at newlines, between the records of a collapsed line, and at `maxEntryLength`. */
export class Splitter {
  private readonly cutter: CollapsedCutter;
  /** The unfinished line is `held + tail`. Only `tail` is searched again, which keeps long lines linear. */
  private held = '';
  private tail = '';
  private offset = 0;
  private lineNumber = 1;
  /** Whether the start of the current line has been looked at. */
  private isStarted = false;

  constructor(
    private readonly sink: LineSink,
    private readonly settings: Settings,
  ) {
    this.cutter = new CollapsedCutter(settings.collapsed === true);
  }

  /** `isLast` says that no text follows. */
  push(chunk: string, isLast: boolean): void {
    // Unlike `+`, `join` gives a flat string, which is faster to scan.
    const text = this.tail === '' ? chunk : [this.tail, chunk].join('');
    let start = 0;
    for (let lf = text.indexOf('\n', this.tail.length); lf >= 0; lf = text.indexOf('\n', start)) {
      const end = lf > start && text.charCodeAt(lf - 1) === CR ? lf - 1 : lf;
      const mayHaveParts =
        this.isStarted || lf - start >= this.settings.maxEntryLength || this.mayBeCollapsed(text, start, end);
      if (mayHaveParts) start = this.emitParts(text, start, end, lf + 1, true);
      this.emit(text, start, Math.max(start, end), lf + 1, end < lf ? 'crlf' : 'lf');
      start = lf + 1;
      this.lineNumber++;
      this.isStarted = false;
    }
    const end = text.length > start && text.charCodeAt(text.length - 1) === CR ? text.length - 1 : text.length;
    start = this.emitParts(text, start, end, text.length, isLast);
    if (!isLast) this.keep(text, start);
    else if (start < text.length) this.emit(text, start, Math.max(start, end), text.length, 'none');
  }

  /** Emits the parts of a line that end before the line does, and returns where its last part starts. */
  private emitParts(text: string, lineStart: number, end: number, rawEnd: number, isWhole: boolean): number {
    const { cutter } = this;
    if (!this.isStarted) {
      if (!isWhole && end - lineStart <= PADDING_COLUMN) return lineStart;
      this.isStarted = true;
      cutter.startLine(lineStart, this.mayBeCollapsed(text, lineStart, end));
    }
    let start = lineStart;
    for (;;) {
      const partStart = start;
      const header = cutter.headerAt(start);
      const cut = cutter.nextCut(text, end, isWhole);
      const certainEnd = cut >= 0 ? cut : isWhole ? rawEnd : Math.min(end, cutter.searchedTo);
      while (this.held.length + certainEnd - start > this.settings.maxEntryLength) {
        start = this.emitOverlong(text, start, end);
      }
      if (cut < 0) return start;
      this.emit(text, start, cut - 1, cut, 'space', start === partStart ? header : null);
      start = cut;
    }
  }

  private mayBeCollapsed(text: string, start: number, end: number): boolean {
    if (this.settings.collapsed !== 'auto') return this.settings.collapsed;
    if (end - start <= PADDING_COLUMN) return false;
    if (severityOfLetter(text.charCodeAt(start)) === null) {
      JSON_LINE.lastIndex = start;
      return !this.sink.isUnderPaddedHeader && !JSON_LINE.test(text);
    }
    return text.charCodeAt(start + PADDING_COLUMN) !== SPACE || text.charCodeAt(start + PADDING_COLUMN - 1) !== SPACE;
  }

  private emitOverlong(text: string, start: number, end: number): number {
    let limit = start + this.settings.maxEntryLength - this.held.length;
    const splitsSurrogatePair = (text.charCodeAt(limit) & 0xfc00) === 0xdc00;
    if (splitsSurrogatePair && this.settings.maxEntryLength > 1) limit--;
    this.emit(text, start, Math.max(start, Math.min(limit, end)), limit, 'limit');
    return limit;
  }

  private keep(text: string, start: number): void {
    // One character before the search position stays, to show whether a space precedes a header.
    const searchedTo = Math.min(this.cutter.searchedTo, text.length - 1) - 1;
    const tailStart = text.length - start > MAX_TAIL_LENGTH ? Math.max(start, searchedTo) : start;
    this.held += text.slice(start, tailStart);
    this.tail = text.slice(tailStart);
    this.cutter.rebase(tailStart);
  }

  private emit(
    text: string,
    start: number,
    end: number,
    rawEnd: number,
    ending: Ending,
    header: Header | null = null,
  ): void {
    if (this.held !== '') {
      const whole = this.held + text.slice(start, rawEnd);
      this.held = '';
      this.emit(whole, 0, whole.length - (rawEnd - end), whole.length, ending);
      return;
    }
    const { offset, lineNumber } = this;
    this.offset += rawEnd - start;
    const raw = text.slice(start, rawEnd);
    const textOffset = offset - start;
    this.sink.accept({
      raw,
      offset,
      lineNumber,
      ending,
      text,
      start,
      end,
      textOffset,
      pieces: null,
      header,
      envelope: null,
      source: '',
      colored: null,
    });
  }
}
