import { CR, ESCAPE, hasAt, SPACE } from '../../syntax/characters.js';
import { RSYSLOG_TAB } from '../../syntax/fields/block.js';
import { nextHeaderCandidate, scanHeader, type Header } from '../../syntax/header/header.js';
import { scanTraceMarker } from '../../syntax/trace/head.js';
import type { Settings } from '../options.js';
import { createRecordDraft, type DraftSink } from '../shared/draft.js';
import type { LineSink } from '../shared/line.js';
import { Line, type RepeatedEnvelope, type Writer } from '../shared/state.js';

/** Where the splitter stands in the input. */
export interface SplitterPosition {
  offset: number;
  lineNumber: number;
}

const LAST_LETTER_OF_END = 0x44;

/**
 * Takes the commonest records straight to the builder. These are single lines and Trace blocks that are followed by
 * another header, and that have either no envelope or the same one as the line before. It makes the same drafts as
 * unwrapping and framing would, and stops at any other line.
 */
export class FastLane {
  constructor(
    private readonly next: LineSink,
    private readonly settings: Settings,
    private readonly writer: Writer,
  ) {}

  /** Takes records from the line at `from` on, and returns the start of the first line that it did not take. */
  take(text: string, from: number, firstLf: number, position: SplitterPosition): number {
    if (this.settings.collapsed === true) return from;
    const { repeated, hasNoBreakSpaces } = this.writer;
    const end = this.takeIn(null, text, from, firstLf, position);
    return end > from || repeated === null || hasNoBreakSpaces
      ? end
      : this.takeIn(repeated, text, from, firstLf, position);
  }

  private takeIn(
    repeated: RepeatedEnvelope | null,
    text: string,
    from: number,
    firstLf: number,
    position: SplitterPosition,
  ): number {
    const { settings } = this;
    const writer = repeated?.writer ?? this.writer;
    let drafts: DraftSink | null = null;
    let start = from;
    let lf = firstLf;
    let header = this.headerOfLine(text, start, findContent(repeated, text, start), lf);
    while (header !== null) {
      const traceMarker = scanTraceMarker(text, header.bodyStart, lf);
      // The earlier lines of a Trace block in envelopes, joined without those envelopes.
      let joined = '';
      let lastStart = header.start;
      let lineCount = 1;
      let nextStart = findContent(repeated, text, lf + 1);
      let nextLf = text.indexOf('\n', lf + 1);
      for (; traceMarker !== null && nextLf >= 0 && continuesTrace(text, lf, nextStart, traceMarker); lineCount++) {
        if (repeated !== null) joined += text.slice(lastStart, lf + 1);
        lastStart = nextStart;
        lf = nextLf;
        nextStart = findContent(repeated, text, lf + 1);
        nextLf = text.indexOf('\n', lf + 1);
      }
      const nextHeader = nextLf < 0 ? null : this.headerOfLine(text, lf + 1, nextStart, nextLf);
      if (nextHeader === null || lf - start >= settings.maxEntryLength || !this.isPlain(text, header, lf)) break;
      const raw = text.slice(start, lf + 1);
      if (repeated !== null && raw.includes(RSYSLOG_TAB)) break;
      drafts ??= this.next.startRecord(writer, repeated?.isGuessed === true);
      if (drafts === null) break;

      const { offset, lineNumber } = position;
      const end = text.charCodeAt(lf - 1) === CR ? lf - 1 : lf;
      const line = new Line(raw, text, header.start, end, end < lf ? 'crlf' : 'lf', offset, lineNumber, writer);
      if (repeated !== null) {
        line.stamp = text.slice(start, header.start - repeated.afterTime.length);
        line.envelope = { ...repeated.envelope, time: line.stamp };
      }
      if (joined !== '') moveToText(line, header, joined + text.slice(lastStart, end));
      drafts.add(createRecordDraft(line, header, traceMarker, settings));
      position.offset = offset + raw.length;
      position.lineNumber = lineNumber + lineCount;
      header = nextHeader;
      start = lf + 1;
      lf = nextLf;
    }
    return start;
  }

  /** Takes a record that has been split from a collapsed line, if it has no envelope and no colour. */
  takeCollapsed(part: Line): boolean {
    const { text, header, start, end } = part;
    const isBare = header?.start === start && header.bodyStart < end && text.charCodeAt(header.bodyStart) !== ESCAPE;
    const drafts = isBare && part.ending === 'space' ? this.next.startRecord(this.writer, false) : null;
    if (header === null || drafts === null) return false;
    drafts.add(createRecordDraft(part, header, scanTraceMarker(text, header.bodyStart, end), this.settings));
    return true;
  }

  private headerOfLine(text: string, lineStart: number, contentStart: number, lf: number): Header | null {
    return contentStart >= 0 && lf - lineStart < this.settings.maxEntryLength
      ? scanHeader(text, contentStart, lf)
      : null;
  }

  /**
   * Whether the line needs no closer look: no colour code follows its header, and it cannot be several records that
   * have lost their newlines.
   */
  private isPlain(text: string, { caller: { padding }, bodyStart }: Header, lf: number): boolean {
    if (text.charCodeAt(bodyStart) === ESCAPE) return false;
    return padding === 'kept' || (padding === 'none' && nextHeaderCandidate(text, bodyStart) > lf);
  }
}

/** Where the content of the line at `lineStart` starts; -1 if the line has another envelope. */
function findContent(repeated: RepeatedEnvelope | null, text: string, lineStart: number): number {
  if (repeated === null) return lineStart;
  const { timePattern, afterTime } = repeated;
  timePattern.lastIndex = lineStart;
  if (!timePattern.test(text)) return -1;
  const timeEnd = timePattern.lastIndex;
  return hasAt(text, afterTime, timeEnd) ? timeEnd + afterTime.length : -1;
}

/**
 * Whether the line at `nextStart` continues the Trace block. The answer is no if the line before it, which ends at
 * `lf`, might be the block's END line.
 */
function continuesTrace(text: string, lf: number, nextStart: number, traceMarker: string): boolean {
  const last = text.charCodeAt(lf - 1);
  const mayGoOn = traceMarker !== '' && last > SPACE && last !== LAST_LETTER_OF_END;
  return mayGoOn && nextStart >= 0 && hasAt(text, traceMarker, nextStart);
}

function moveToText(line: Line, header: Header, text: string): void {
  header.bodyStart -= line.start;
  line.text = text;
  line.start = 0;
  line.end = text.length;
}
