import type { Wrapping } from '../../envelope/layer.js';
import type { Envelope } from '../../model/envelope.js';
import { CR, LF } from '../../syntax/characters.js';
import { stampRank } from '../../time/stamp.js';
import { copyLine, takeFront, withText, type GivenWrapping } from '../shared/line.js';
import type { Line, Writer } from '../shared/state.js';

/** The line inside an envelope that was read off the outer one's content. */
export function innerLine(outer: Line, wrapping: Wrapping, writer: Writer): Line {
  const { content } = wrapping.layer;
  let line: Line;
  if ('text' in content) {
    let positions: readonly number[] | undefined;
    line = withText(
      outer,
      content.text,
      { kind: 'decoded', outer, positions: () => (positions ??= content.positions()) },
      0,
    );
  } else {
    line = copyLine(outer);
    line.start = outer.start + content.start;
    line.end = outer.start + content.end;
  }
  wrapLine(line, wrapping, writer);
  return line;
}

/**
 * Adds what an envelope says to the line. Where two envelopes disagree, the inner one wins, because it is nearer to the
 * writer. The outer one's time stays if it has a year or a zone that the inner one's lacks.
 */
export function wrapLine(line: Line, { format, layer }: GivenWrapping, writer: Writer): void {
  const outer = line.envelope;
  const { facts } = layer;
  const stamp = layer.stamp ?? facts.time ?? null;
  const hasBetterTime = line.stamp === null || (stamp !== null && stampRank(stamp) >= stampRank(line.stamp));
  // A name and the indentation behind it come off in two steps, but are reported as one prefix.
  const extendsPrefix = format.name === 'prefix' && line.format?.name === 'prefix';
  const isRepeated = extendsPrefix || (format.name === 'color' && outer?.formats.includes('color') === true);
  const envelope: Envelope = {
    formats: outer === null ? listOf(format.name) : isRepeated ? outer.formats : [...outer.formats, format.name],
    time: (hasBetterTime ? facts.time : outer?.time) ?? null,
    stream: facts.stream ?? outer?.stream ?? null,
    namespace: facts.namespace ?? outer?.namespace ?? null,
    pod: facts.pod ?? outer?.pod ?? null,
    container: facts.container ?? outer?.container ?? null,
    host: facts.host ?? outer?.host ?? null,
    program: facts.program ?? outer?.program ?? null,
    writer: facts.writer ?? outer?.writer ?? null,
    prefix: extendsPrefix ? `${outer?.prefix ?? ''}${facts.prefix ?? ''}` : (facts.prefix ?? outer?.prefix ?? null),
  };
  line.envelope = envelope;
  line.format = format;
  line.writer = writer;
  if (hasBetterTime) line.stamp = stamp;
}

const lists: Record<string, Envelope['formats']> = {};

/** Entries with a single envelope share its list of formats, so that list is frozen. */
function listOf(name: Wrapping['format']['name']): Envelope['formats'] {
  return (lists[name] ??= Object.freeze([name]));
}

/** Takes the first line off decoded text that has several; else `null`. */
export function takeDecodedLine(line: Line): Line | null {
  const { text, start } = line;
  const lf = text.indexOf('\n', start);
  const nextOffset = lf < 0 || lf === text.length - 1 ? null : offsetInInput(line, lf + 1);
  // The text is not split at a newline that has no position of its own in the input, since each line needs its own
  // `raw`.
  if (nextOffset === null || nextOffset === offsetInInput(line, lf)) return null;
  const hasCr = lf > start && text.charCodeAt(lf - 1) === CR;
  return takeFront(line, hasCr ? lf - 1 : lf, hasCr ? 'crlf' : 'lf', lf + 1, nextOffset);
}

/** Takes the line end off decoded text. That line end counts, and not the one of the row that held the text. */
export function trimDecodedEnd(line: Line): void {
  if (line.end > line.start && line.text.charCodeAt(line.end - 1) === LF) line.end--;
  const hasCr = line.end > line.start && line.text.charCodeAt(line.end - 1) === CR;
  if (hasCr) line.end--;
  if (line.ending !== 'limit' && line.ending !== 'space') line.ending = hasCr ? 'crlf' : 'lf';
}

/**
 * The offset in the input of an index in the line's text. It is `null` for a line that was joined from parts, because
 * those do not stand together in the input.
 */
function offsetInInput({ origin, textOffset }: Line, index: number): number | null {
  if (origin.kind !== 'decoded') return origin.kind === 'input' ? textOffset + index : null;
  return offsetInInput(origin.outer, origin.outer.start + (origin.positions()[textOffset + index] ?? 0));
}
