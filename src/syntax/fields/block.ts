import { GREATER_THAN, hasAt, skipSpaces, SPACE, TAB } from '../characters.js';
import { findClosingQuote } from '../go-string.js';

/** journald shows a tab as eight spaces, and editors as two or more. */
const MIN_TAB_WIDTH = 2;
const MAX_TAB_WIDTH = 8;
export const RSYSLOG_TAB = '#011';
const CLOSER = /\n ?>/;

/** The text of a `key=<` value, and the index after its `>`, or after all the text if it has none. */
export interface Block {
  readonly value: string;
  readonly end: number;
  readonly isClosed: boolean;
}

export function isBlockLine(text: string, start: number, end: number): boolean {
  if (start < end && text.charCodeAt(start) === TAB) return true;
  return skipSpaces(text, start, end) - start >= MIN_TAB_WIDTH || hasAt(text, RSYSLOG_TAB, start);
}

/** The length of the ` >` that starts the line, which may have lost its space; 0 if there is none. */
export function blockCloserLength(text: string, start: number, end: number): number {
  const at = text.charCodeAt(start) === SPACE ? start + 1 : start;
  return at < end && text.charCodeAt(at) === GREATER_THAN ? at + 1 - start : 0;
}

/** Reads a block from just after its `<`, where a line ends. */
export function scanBlock(text: string, start: number, end: number): Block {
  const rest = text.slice(start, end);
  const closer = rest.search(CLOSER);
  const lines = (closer < 0 ? rest : rest.slice(0, closer)).split('\n').slice(1);
  const tabWidth = tabWidthOf(lines);
  const value = lines.map((line) => line.slice(indentLength(line, tabWidth))).join('\n');
  if (closer < 0) return { value, end, isClosed: false };

  // klog writes a block only for text that has a newline, and drops a final one. So a block of one line, or one whose
  // last line is empty, must have ended in a newline.
  const endedInNewline = lines.length === 1 || value.endsWith('\n');
  return { value: endedInNewline ? `${value}\n` : value, end: start + rest.indexOf('>', closer) + 1, isClosed: true };
}

/** How many spaces stand for the tab, going by the first line. None if the tabs were dropped. */
function tabWidthOf(lines: readonly string[]): number {
  const first = lines.find((line) => line !== '') ?? '';
  return first.startsWith('\t') ? MAX_TAB_WIDTH : skipSpaces(first, 0, Math.min(first.length, MAX_TAB_WIDTH));
}

function indentLength(line: string, tabWidth: number): number {
  if (line.startsWith('\t')) return 1;
  return line.startsWith(RSYSLOG_TAB) ? RSYSLOG_TAB.length : skipSpaces(line, 0, tabWidth);
}

/** What may close a block, what opens the next one, and what opens a string. */
const COLLAPSED_LANDMARK = / >(?= [^ ="]+=|$)|=<(?= )|[=:,[{]"/g;

/** Reads `< a b >`, which is what collapsing leaves of a block, from just after its `<`. */
export function scanCollapsedBlock(text: string, start: number, end: number): Block {
  const rest = text.slice(start, end);
  const closer = findCollapsedCloser(rest);
  if (closer < 0) return { value: rest.slice(1), end, isClosed: false };
  return { value: rest.slice(1, closer), end: start + closer + ' >'.length, isClosed: true };
}

/**
 * Finds the ` >` that closes a collapsed block. The block's own text may hold ` > key=`, while later pairs hold it only
 * inside a string or another block. So the closer is the last one outside strings and before the next block.
 */
function findCollapsedCloser(text: string): number {
  const landmarks = new RegExp(COLLAPSED_LANDMARK);
  let closer = -1;
  for (let match; (match = landmarks.exec(text));) {
    if (match[0] === ' >') closer = match.index;
    else if (closer < 0) continue;
    else if (match[0] === '=<') break;
    else landmarks.lastIndex = Math.max(match.index, findClosingQuote(text, match.index + 1, text.length)) + 1;
  }
  return closer;
}
