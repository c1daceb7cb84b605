import { skipColors } from '../envelope/color.js';
import type { Wrapping } from '../envelope/layer.js';
import type { Envelope } from '../model/envelope.js';
import { ESCAPE, SPACE } from '../syntax/characters.js';
import type { Header } from '../syntax/header/header.js';
import { contentOf, type Line, type Piece } from './line.js';

/** Real logs stack three or four; the limit keeps a line of nothing but envelopes linear. */
export const MAX_LAYERS = 8;

const RESET_COLOR = /^.\[0?m/;
const STARTS_WITH_YEAR = /^\d{4}-/;

/** Takes a layer that was read off the line's content away from it. */
export function removeLayer(line: Line, wrapping: Wrapping): void {
  const { format, layer } = wrapping;
  const { content } = layer;
  const positions = 'text' in content ? content.positions() : [content.start, content.end];
  const { start, end } = line;
  line.colored = format.name === 'color' ? { start, end } : null;
  line.start = start + (positions[0] ?? 0);
  line.end = start + (positions.at(-1) ?? 0);
  line.envelope = withLayer(line.envelope, wrapping);
  line.source = innerSource(line.source, layer.writer);
  if ('text' in content) replaceContent(line, content.text);
}

/** Names the source that sends its lines through one more layer. */
export function innerSource(outer: string, writer: string): string {
  return outer === '' ? writer : writer === '' ? outer : `${outer}\n${writer}`;
}

/** An inner layer is nearer to the writer, so what it says wins, except a time without a year. */
function withLayer(outer: Envelope | null, { format: { name: format }, layer: { facts } }: Wrapping): Envelope {
  const isRepeatedColor = format === 'color' && outer?.formats.includes(format);
  return {
    formats: outer === null ? [format] : isRepeatedColor ? outer.formats : [...outer.formats, format],
    time: outer?.time && !STARTS_WITH_YEAR.test(facts.time ?? '') ? outer.time : (facts.time ?? null),
    stream: facts.stream ?? outer?.stream ?? null,
    namespace: facts.namespace ?? outer?.namespace ?? null,
    pod: facts.pod ?? outer?.pod ?? null,
    container: facts.container ?? outer?.container ?? null,
    host: facts.host ?? outer?.host ?? null,
    program: facts.program ?? outer?.program ?? null,
    writer: facts.writer ?? outer?.writer ?? null,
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

export function pieceOf(line: Line, isJsonEscaped: boolean): Piece {
  return { offset: line.textOffset + line.start, written: contentOf(line), isJsonEscaped };
}

/** A highlighter that colours the header alone resets the colour just before or after the header's last space. */
export function withoutClosingColor({ text, end, colored }: Line, header: Header): Header {
  const { bodyStart } = header;
  if (bodyStart >= end || text.charCodeAt(bodyStart) !== ESCAPE) return header;
  if (text.charCodeAt(bodyStart - 1) === SPACE) {
    const reset = colored === null ? '' : (RESET_COLOR.exec(text.slice(bodyStart, end))?.[0] ?? '');
    return { ...header, bodyStart: bodyStart + reset.length };
  }
  const colorsEnd = skipColors(text, bodyStart);
  return { ...header, bodyStart: Math.min(end, text.charCodeAt(colorsEnd) === SPACE ? colorsEnd + 1 : colorsEnd) };
}
