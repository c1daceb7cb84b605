import { replaced } from './escaped.js';
import type { Layer } from './layer.js';

/** A Markdown link to a line of a job's log. Its text is that line's number, or empty. */
const LINK = /\[\d{0,9}\]\(\S{1,200}?#step:\d+:\d+\)/g;

/**
 * Text copied from the web view of GitHub Actions. A link before a line is its number. Digits further on that equal
 * the number become the same link, which then stands for them.
 */
export function readActionsLinks(line: string): Layer | null {
  if (!line.includes('#step:')) return null;
  const content = replaced(line, 0, LINK, (link, index) => (index === 0 ? '' : link.slice(1, link.indexOf(']'))));
  if (content.text === line) return null;
  // A number on a line of its own gets a writer of its own, so that it parts no record's lines.
  return content.text === ''
    ? { content: { start: 0, end: line.length }, writer: 'line number', facts: {}, isInnermost: true }
    : { content, writer: '', facts: {} };
}
