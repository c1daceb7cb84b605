import { CR, ESCAPE, hasAt, SPACE } from '../../syntax/characters.js';
import { nextHeaderCandidate, scanHeader, type Header } from '../../syntax/header/header.js';
import { scanTraceMarker } from '../../syntax/trace/head.js';
import type { Settings } from '../options.js';
import { createRecordDraft, type DraftSink } from '../shared/draft.js';
import { Line, type LineSink } from '../shared/line.js';
import type { Writer } from '../shared/writers.js';

/** Where the splitter stands in the input. */
export interface Position {
  offset: number;
  lineNumber: number;
}

const LAST_LETTER_OF_END = 0x44;

/**
 * Takes the commonest records past unwrapping and framing, which could only agree: a bare line, or a bare Trace block,
 * with a header on the line after it. It gives the drafts that they would, and stops at anything else.
 */
export class FastLane {
  constructor(
    private readonly next: LineSink,
    private readonly settings: Settings,
    private readonly writer: Writer,
  ) {}

  /** Takes records from the line at `from` on, and returns where the first line that it left starts. */
  take(text: string, from: number, firstLf: number, position: Position): number {
    const { settings, writer } = this;
    if (settings.collapsed === true) return from;
    let drafts: DraftSink | null = null;
    let start = from;
    let lf = firstLf;
    for (let header = this.headerOfLine(text, start, lf); header !== null;) {
      const traceMarker = scanTraceMarker(text, header.bodyStart, lf);
      let lineCount = 1;
      let nextLf = text.indexOf('\n', lf + 1);
      for (; traceMarker !== null && nextLf >= 0 && continuesTrace(text, lf, traceMarker); lineCount++) {
        lf = nextLf;
        nextLf = text.indexOf('\n', lf + 1);
      }
      const nextHeader = nextLf < 0 ? null : this.headerOfLine(text, lf + 1, nextLf);
      const hasCr = text.charCodeAt(lf - 1) === CR;
      if (nextHeader === null || lf - start >= settings.maxEntryLength || !this.isPlain(text, header, lf)) break;
      drafts ??= this.next.clearWay(writer);
      if (drafts === null) break;

      const { offset, lineNumber } = position;
      const raw = text.slice(start, lf + 1);
      const line = new Line(raw, text, start, hasCr ? lf - 1 : lf, hasCr ? 'crlf' : 'lf', offset, lineNumber, writer);
      drafts.add(createRecordDraft(line, header, traceMarker, settings));
      position.offset = offset + raw.length;
      position.lineNumber = lineNumber + lineCount;
      header = nextHeader;
      start = lf + 1;
      lf = nextLf;
    }
    return start;
  }

  /** Takes a record that lies between two cuts of a collapsed line, if it is bare. */
  takeCollapsed(part: Line): boolean {
    const { text, header, start, end } = part;
    const isBare = header?.start === start && header.bodyStart < end && text.charCodeAt(header.bodyStart) !== ESCAPE;
    const drafts = isBare && part.ending === 'space' ? this.next.clearWay(this.writer) : null;
    if (header === null || drafts === null) return false;
    drafts.add(createRecordDraft(part, header, scanTraceMarker(text, header.bodyStart, end), this.settings));
    return true;
  }

  private headerOfLine(text: string, start: number, lf: number): Header | null {
    return lf - start < this.settings.maxEntryLength ? scanHeader(text, start, lf) : null;
  }

  /** Whether no colour code closes the header, and no other record could hide in the line. */
  private isPlain(text: string, { caller: { padding }, bodyStart }: Header, lf: number): boolean {
    if (text.charCodeAt(bodyStart) === ESCAPE) return false;
    return padding === 'kept' || (padding === 'none' && nextHeaderCandidate(text, bodyStart) > lf);
  }
}

/** Whether the line after `lf` is of the same block, and the one that ends there is surely not its END. */
function continuesTrace(text: string, lf: number, traceMarker: string): boolean {
  const last = text.charCodeAt(lf - 1);
  return traceMarker !== '' && last > SPACE && last !== LAST_LETTER_OF_END && hasAt(text, traceMarker, lf + 1);
}
