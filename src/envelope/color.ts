import type { Layer } from './layer.js';

// Select Graphic Rendition, and the "erase to the end of the line" that grep adds to it.
const CODE = '\x1b\\[[\\d;:]{0,40}[mK]';
const CODE_HERE = /* @__PURE__ */ new RegExp(CODE, 'y');
const EVERY_CODE = /* @__PURE__ */ new RegExp(CODE, 'g');

/** The colour codes at both ends of a line that starts with one. Colour does not tell writers apart. */
export function readColor(line: string): Layer | null {
  const start = skipColors(line, 0);
  if (start === 0) return null;
  let end = line.length;
  for (let last = line.lastIndexOf('\x1b'); last >= start; last = line.lastIndexOf('\x1b', last - 1)) {
    if (skipOneColor(line, last) !== end) break;
    end = last;
  }
  return { content: { start, end }, writer: '', facts: {} };
}

/** The index after the colour codes that stand at `start`. */
export function skipColors(text: string, start: number): number {
  let at = start;
  for (let next = skipOneColor(text, at); next > at; next = skipOneColor(text, at)) at = next;
  return at;
}

export function withoutColors(text: string): string {
  return text.includes('\x1b') ? text.replace(EVERY_CODE, '') : text;
}

function skipOneColor(text: string, start: number): number {
  CODE_HERE.lastIndex = start;
  return text[start] === '\x1b' && CODE_HERE.test(text) ? CODE_HERE.lastIndex : start;
}

/** Where a record's body starts if colour codes follow its header's bracket, at `start`. */
export function skipColorsAndSpace(text: string, start: number): number {
  const colorsEnd = skipColors(text, start);
  return text[colorsEnd] === ' ' ? colorsEnd + 1 : colorsEnd;
}
