import type { Decoded, Layer, Wrapping } from '../../envelope/layer.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { Envelope } from '../../model/envelope.js';
import type { Header } from '../../syntax/header/header.js';
import type { DraftSink } from './draft.js';
import type { GatheredLines } from './gathered-lines.js';
import type { Slot } from './queue.js';
import type { Writer } from './writers.js';

/**
 * What ended a line. `'space'` parts the records of a collapsed log, `'limit'` is `maxEntryLength`,
 * and `'none'` is the end of the input.
 */
export type Ending = 'lf' | 'crlf' | 'space' | 'limit' | 'none';

/**
 * What the stages hand on, up to the framer. Each envelope that comes off gives a line with a narrower content. It is a
 * class because V8 may take the objects of a literal for long-lived, and then makes every later one costly.
 */
export class Line {
  /** `text` starts at `textOffset` in its origin. */
  origin: Origin = INPUT;
  textOffset: number;
  /** A header in `text` that the splitter has already had to read. */
  header: Header | null = null;
  envelope: Envelope | null = null;
  /** The innermost envelope that has come off. */
  format: Wrapping['format'] | null = null;
  /** The collector's time, in the spelling that tells most. */
  stamp: string | null = null;
  /** The place in the queue that the line's first part took, if its collector split it. */
  slot: Slot | null = null;
  /** What was found wrong before the line's entry is built. */
  diagnostic: Diagnostic | null = null;

  constructor(
    public raw: string,
    /**
     * The content is `text.slice(start, end)`. `text` is usually a whole chunk, which is faster to scan than a slice.
     */
    public text: string,
    public start: number,
    public end: number,
    public ending: Ending,
    public offset: number,
    public lineNumber: number,
    public writer: Writer,
  ) {
    this.textOffset = offset - start;
  }
}

/** Where a line's text was taken from, so that a position in it can be traced back to the input. */
type Origin =
  | { readonly kind: 'input' }
  | { readonly kind: 'decoded'; readonly outer: Line; readonly positions: Decoded['positions'] }
  | { readonly kind: 'joined'; readonly parts: GatheredLines };

const INPUT: Origin = { kind: 'input' };

/** What a caller knew about a line that it had split itself: an envelope that is not in the text. */
export interface GivenWrapping {
  readonly format: Wrapping['format'];
  readonly layer: Omit<Layer, 'content'>;
}

/** The stage after the splitter. */
export interface LineSink {
  accept(line: Line, given: GivenWrapping | null): void;
  /**
   * The writer's next line starts with a header. Returns where whole records may go, unless they must wait their turn.
   */
  startRecord(writer: Writer, isGuessed: boolean): DraftSink | null;
}

/** The stage after unwrapping. */
export interface ContentSink extends Pick<LineSink, 'startRecord'> {
  /** Takes the line if its content is klog as it stands, so that no more envelopes should come off. */
  offer(line: Line): boolean;
  /** Takes a line that was offered in vain and has no envelope left. */
  add(line: Line): void;
  /** Takes what is left of a line that a limit truncated. It is text, whatever it looks like. */
  addExcess(line: Line): void;
}

export function contentOf(line: Line): string {
  return line.text.slice(line.start, line.end);
}

/** Whether the line came in a collector's row, which unlike a line of a file may have been stored out of order. */
export function isRow({ envelope }: Line): boolean {
  return envelope !== null && envelope.formats.includes('row');
}

export function copyLine(line: Line): Line {
  const { raw, text, start, end, ending, offset, lineNumber, writer } = line;
  const copy = new Line(raw, text, start, end, ending, offset, lineNumber, writer);
  copy.origin = line.origin;
  copy.textOffset = line.textOffset;
  copy.header = line.header;
  copy.envelope = line.envelope;
  copy.format = line.format;
  copy.stamp = line.stamp;
  copy.slot = line.slot;
  copy.diagnostic = line.diagnostic;
  return copy;
}

/** A copy of the line whose content is all of another text. */
export function withText(line: Line, text: string, origin: Origin, textOffset: number): Line {
  const copy = copyLine(line);
  copy.text = text;
  copy.start = 0;
  copy.end = text.length;
  copy.origin = origin;
  copy.textOffset = textOffset;
  copy.header = null;
  return copy;
}

/**
 * Takes the first of two lines off the front of one, and leaves the second. The content of the first ends at `end`,
 * and the second starts at `nextStart` of the text and `nextOffset` of the input.
 */
export function takeFront(line: Line, end: number, ending: Ending, nextStart: number, nextOffset: number): Line {
  const front = copyLine(line);
  front.raw = line.raw.slice(0, nextOffset - line.offset);
  front.end = end;
  front.ending = ending;
  line.raw = line.raw.slice(front.raw.length);
  line.offset = nextOffset;
  line.start = nextStart;
  line.slot = line.diagnostic = null;
  return front;
}
