import { replaced } from './escaped.js';
import type { Layer } from './layer.js';

/** A Markdown link to a line of a job's log. Its text is that line's number, or empty. */
const LINK = /\[\d{0,9}\]\(\S{1,200}?#step:\d+:\d+\)/g;

/**
 * Text copied from the web view of GitHub Actions. Each line starts with a link that holds its line number, which is
 * dropped. Where the same digits occur later in the line, the copy has that link again, which is turned back into the
 * digits.
 */
export function readActionsLinks(line: string): Layer | null {
  if (!line.includes('#step:')) return null;
  const content = replaced(line, 0, LINK, (link, index) => (index === 0 ? '' : link.slice(1, link.indexOf(']'))));
  if (content.text === line) return null;
  // A line that holds only a line number gets a writer of its own, so that it does not end the record around it.
  return content.text === ''
    ? { content: { start: 0, end: line.length }, writer: 'line number', facts: {}, isInnermost: true }
    : { content, writer: '', facts: {} };
}
