import { findForeignSign, STRONG } from '../../syntax/foreign.js';
import type { TextDraft } from '../shared/draft.js';
import { contentOf, type Line } from '../shared/line.js';

/** Reads a line that belongs to no record, and notes a panic, which lasts until a strong sign of something else. */
export function readTextLine(line: Line): TextDraft {
  const { writer } = line;
  const content = contentOf(line);
  const unindented = content.trimStart();
  if (unindented === '') return { kind: 'text', first: line, format: 'blank' };
  const sign = findForeignSign(unindented);
  if (sign?.format === 'go-panic') writer.isPanicking = true;
  else if (sign !== null && sign.strength >= STRONG && unindented === content) writer.isPanicking = false;
  return { kind: 'text', first: line, format: writer.isPanicking ? 'go-panic' : (sign?.format ?? 'unknown') };
}
