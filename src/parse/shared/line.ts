import type { Layer, Wrapping } from '../../envelope/layer.js';
import type { DraftSink } from './draft.js';
import type { Ending } from './ending.js';
import { Line, type Origin, type Writer } from './state.js';

/**
 * The envelope that a caller gave beside a line, such as the pod and time of a row. It is not part of the line's text.
 */
export interface GivenWrapping {
  readonly format: Wrapping['format'];
  readonly layer: Omit<Layer, 'content'>;
}

/** The stage after the splitter. */
export interface LineSink {
  accept(line: Line, given: GivenWrapping | null): void;
  /**
   * Announces that the writer's next line starts with a header. Returns the sink that may take whole records directly,
   * or `null` if earlier entries are still waiting.
   */
  startRecord(writer: Writer, isGuessed: boolean): DraftSink | null;
}

/** The stage after unwrapping. */
export interface ContentSink extends Pick<LineSink, 'startRecord'> {
  /** Takes the line if its content is klog as it stands, so that no more envelopes should come off. */
  offer(line: Line): boolean;
  /** Takes a line that `offer` refused and that has no envelope left. */
  add(line: Line): void;
  /** Takes what is left of a line that a limit truncated. It is text, whatever it looks like. */
  addExcess(line: Line): void;
}

export function contentOf(line: Line): string {
  return line.text.slice(line.start, line.end);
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
 * Splits a line in two. It returns the first part, and changes `line` into the second. The content of the first ends at
 * `end`, and the second starts at `nextStart` of the text and `nextOffset` of the input.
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
