import { skipColorsAndSpace } from '../../envelope/color.js';
import { ESCAPE, SPACE } from '../../syntax/characters.js';
import { findForeignSign, PANIC_LINE, STRONG, TRACE_LINE } from '../../syntax/foreign.js';
import { scanHeader, type Header } from '../../syntax/header/header.js';
import { contentOf } from '../shared/line.js';
import type { Line, TextDraft } from '../shared/state.js';

const RESET_COLOR = /^.\[0?m/;

/** The header that the line's content starts with. */
export function headerOf(line: Line): Header | null {
  const { text, start, end } = line;
  const header =
    line.header?.start === start && line.header.bodyStart <= end ? line.header : scanHeader(text, start, end);
  const meetsColor = header !== null && header.bodyStart < end && text.charCodeAt(header.bodyStart) === ESCAPE;
  if (meetsColor) header.bodyStart = afterClosingColor(line, header.bodyStart);
  return header;
}

/**
 * Where the body starts when a colour code follows the header. A highlighter that colours only the header resets the
 * colour just before or just after the header's last space.
 */
function afterClosingColor({ text, end, format }: Line, at: number): number {
  if (text.charCodeAt(at - 1) === SPACE) {
    return at + (format?.name === 'color' ? (RESET_COLOR.exec(text.slice(at, end))?.[0].length ?? 0) : 0);
  }
  return Math.min(end, skipColorsAndSpace(text, at));
}

/**
 * Reads a line that belongs to no record. After a panic's first line, the writer's lines count as part of the panic
 * until one has a strong sign of something else.
 */
export function readTextLine(line: Line): TextDraft {
  const { writer } = line;
  const content = contentOf(line);
  const unindented = content.trimStart();
  if (unindented === '') return { kind: 'text', first: line, format: 'blank' };
  // Outside a panic, only these two signs give a line a format, so the others are not tried.
  const needsSign = writer.isPanicking || PANIC_LINE.test(unindented) || TRACE_LINE.test(unindented);
  const sign = needsSign ? findForeignSign(unindented, STRONG) : null;
  if (sign?.format === 'go-panic') writer.isPanicking = true;
  else if (sign !== null && unindented === content) writer.isPanicking = false;
  return { kind: 'text', first: line, format: writer.isPanicking ? 'go-panic' : (sign?.format ?? 'unknown') };
}
