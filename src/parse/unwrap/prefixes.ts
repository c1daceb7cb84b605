import { withoutColors } from '../../envelope/color.js';
import type { Wrapping } from '../../envelope/layer.js';
import { detachString } from '../../support/detach.js';
import { withPlainSpaces } from '../../syntax/header/header.js';
import type { PrefixOutline, Writer, Writers } from '../shared/writers.js';
import { findPrefixLength } from './prefix-length.js';

const PREFIX: Wrapping['format'] = { name: 'prefix', trust: 'guess' };
/** Enough for a prefix of every length that is allowed. */
const MAX_OUTLINES = 512;
/** A time of day, or the seconds since boot. */
const CLOCK = /\d\d:\d\d:\d\d(?:[.,]\d{1,9})?|\[[ \d]{1,12}\.\d{6}\]/g;
const LETTER_OR_DIGIT = /[\p{L}\d]/u;

/** Reads the text before a header, such as stern's, compose's or indentation, and expects it on the writer's later lines. */
export function learnPrefix(content: string, outer: Writer): Wrapping | null {
  const fullLength = findPrefixLength(withPlainSpaces(content));
  if (fullLength <= 0) return null;
  const text = content.slice(0, fullLength);
  if (!LETTER_OR_DIGIT.test(withoutColors(text))) {
    outer.decoration = detachString(text);
    return toWrapping(content, text);
  }
  // Indentation behind a name is a prefix of its own, since it may end while the name goes on.
  const name = text.slice(0, text.trimEnd().length + 1);
  const shape = maskClocks(name);
  addOutline(outer, { length: name.length, lastCharacter: shape.slice(-1), hasClock: shape !== name });
  return toWrapping(content, shape);
}

/** Reads a prefix that has been learnt. */
export function matchPrefix(content: string, outer: Writer, writers: Writers): Wrapping | null {
  for (const { length, lastCharacter, hasClock } of outer.prefixes) {
    // Editors trim the space from the prefix of an empty line.
    const isTrimmed = content.length === length - 1 && lastCharacter.trim() === '';
    if (!isTrimmed && (hasClock ? length > content.length : content[length - 1] !== lastCharacter)) continue;
    const name = isTrimmed ? content + lastCharacter : content.slice(0, length);
    const shape = hasClock ? maskClocks(name) : name;
    if (writers.find(outer, writerName(shape)) !== undefined) return toWrapping(content, shape);
  }
  const { decoration } = outer;
  if (decoration === '') return null;
  if (content.startsWith(decoration) || content.trimEnd() === decoration.trimEnd()) {
    return toWrapping(content, decoration);
  }
  if (content.trim() !== '') outer.decoration = '';
  return null;
}

function addOutline(outer: Writer, added: PrefixOutline): void {
  const isSame = ({ length, lastCharacter, hasClock }: PrefixOutline): boolean =>
    length === added.length && lastCharacter === added.lastCharacter && hasClock === added.hasClock;
  if (outer.prefixes.some(isSame)) return;
  outer.prefixes = [added, ...outer.prefixes.slice(1 - MAX_OUTLINES)].sort((a, b) => b.length - a.length);
}

/** A clock changes from line to line. */
function maskClocks(text: string): string {
  return text.replace(CLOCK, (clock) => '0'.repeat(clock.length));
}

function writerName(shape: string): string {
  return `prefix ${shape}`;
}

function toWrapping(content: string, shape: string): Wrapping {
  const start = Math.min(shape.length, content.length);
  const facts = { prefix: withoutColors(content.slice(0, start)) };
  return { format: PREFIX, layer: { content: { start, end: content.length }, writer: writerName(shape), facts } };
}
