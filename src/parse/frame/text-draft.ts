import { findForeignSign } from '../../syntax/foreign.js';
import type { TextDraft } from '../shared/draft.js';
import { contentOf, type Line } from '../shared/line.js';

/** A line that belongs to no record. A panic lasts until its writer shows a strong sign of something else. */
export function toTextDraft(line: Line): TextDraft {
  const { writer } = line;
  const content = contentOf(line);
  const unindented = content.trimStart();
  if (unindented === '') return { kind: 'text', first: line, format: 'blank' };
  const sign = findForeignSign(unindented);
  if (sign?.format === 'go-panic') writer.isPanicking = true;
  else if (sign?.isStrong === true && unindented === content) writer.isPanicking = false;
  return { kind: 'text', first: line, format: writer.isPanicking ? 'go-panic' : (sign?.format ?? 'unknown') };
}
