import type { Layer } from '../envelope/layer.js';
import type { Envelope } from '../model/envelope.js';
import { contentOf, type Line, type Piece } from './line.js';

/** Real logs stack three or four; the limit keeps a line of nothing but envelopes linear. */
export const MAX_LAYERS = 8;

/** Takes a layer that was read off the line's content away from it. */
export function removeLayer(line: Line, layer: Layer): void {
  const { start, end } = line;
  line.colored = layer.format === 'color' ? { start, end } : null;
  line.start = start + layer.start;
  line.end = start + layer.end;
  line.envelope = withLayer(line.envelope, layer);
  line.source = innerSource(line.source, layer.writer);
  if (layer.unescaped !== undefined) replaceContent(line, layer.unescaped);
}

/** Names the source that sends its lines through one more layer. */
export function innerSource(outer: string, writer: string): string {
  return outer === '' ? writer : writer === '' ? outer : `${outer}\n${writer}`;
}

/** An inner layer is nearer to the writer, so what it says wins. */
function withLayer(outer: Envelope | null, { format, facts }: Layer): Envelope {
  const isRepeatedColor = format === 'color' && outer?.formats.includes(format);
  return {
    formats: outer === null ? [format] : isRepeatedColor ? outer.formats : [...outer.formats, format],
    time: facts.time ?? outer?.time ?? null,
    stream: facts.stream ?? outer?.stream ?? null,
    pod: facts.pod ?? outer?.pod ?? null,
    container: facts.container ?? outer?.container ?? null,
    host: facts.host ?? outer?.host ?? null,
    program: facts.program ?? outer?.program ?? null,
    prefix: facts.prefix ?? outer?.prefix ?? null,
  };
}

function replaceContent(line: Line, unescaped: string): void {
  const lineEnd = unescaped.endsWith('\r\n') ? '\r\n' : unescaped.endsWith('\n') ? '\n' : '';
  line.pieces = [pieceOf(line, true)];
  line.text = unescaped;
  line.start = 0;
  line.end = unescaped.length - lineEnd.length;
  if (lineEnd !== '') line.ending = lineEnd === '\n' ? 'lf' : 'crlf';
}

function pieceOf(line: Line, isJsonEscaped: boolean): Piece {
  return { offset: line.textOffset + line.start, written: contentOf(line), isJsonEscaped };
}

/** Appends the next part to a line that its collector cut. */
export function appendPart(line: Line, part: Line): void {
  if (line.pieces === null) {
    line.pieces = [pieceOf(line, false)];
    line.text = contentOf(line);
    line.start = 0;
  }
  line.pieces.push(...(part.pieces ?? [pieceOf(part, false)]));
  line.text += contentOf(part);
  line.end = line.text.length;
  line.raw += part.raw;
  line.ending = part.ending;
}
