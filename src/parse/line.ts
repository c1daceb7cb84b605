import type { Envelope } from '../model/envelope.js';
import { withPlainSpaces, type Header } from '../syntax/header/header.js';

/**
 * What ended a line. `'space'` parts the records of a collapsed log, `'limit'` is `maxEntryLength`,
 * and `'none'` is the end of the input.
 */
export type Ending = 'lf' | 'crlf' | 'space' | 'limit' | 'none';

/** A stretch of the input that holds part of a line's content. */
export interface Piece {
  readonly offset: number;
  readonly written: string;
  readonly isJsonEscaped: boolean;
}

/** A line on its way through the pipeline. Unwrapping narrows its content, which is `text.slice(start, end)`. */
export interface Line {
  raw: string;
  readonly offset: number;
  readonly lineNumber: number;
  ending: Ending;
  /** Usually a whole chunk, since scanning it in place is faster than scanning slices. */
  text: string;
  start: number;
  end: number;
  /** Where `text` starts in the input, unless it was put together from `pieces`. */
  textOffset: number;
  pieces: Piece[] | null;
  /** The header at `start`, if the splitter has already had to read it. */
  header: Header | null;
  envelope: Envelope | null;
  /** Names the source: equal for lines that one writer sent through the same envelopes. */
  source: string;
  /** The content with its colour codes, if those were the last envelope to come off. */
  colored: { readonly start: number; readonly end: number } | null;
}

export function contentOf(line: Line): string {
  return line.text.slice(line.start, line.end);
}

/** Turns the content's no-break spaces back into spaces. Every character keeps its position in the input. */
export function restoreSpaces(line: Line): void {
  if (line.pieces === null) {
    line.text = contentOf(line);
    line.textOffset += line.start;
    line.start = 0;
    line.end = line.text.length;
    line.header = null;
  }
  line.text = withPlainSpaces(line.text);
}
