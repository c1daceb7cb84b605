import { findClosingQuote } from '../../syntax/go-string.js';

/** A stretch of an export's text: one JSON object or array, or else a line of other text. */
export interface Piece {
  readonly text: string;
  /** The parsed value, or `undefined` if the text is not JSON. */
  readonly value: unknown;
}

const OPENING_BRACKET = /^\s*[[{]/;

/**
 * Reads text that holds one JSON value, one on each line, or several in a row, as `jq` and Firehose write them. What
 * does not parse is returned line by line. Blank lines are left out.
 */
export function readValues(text: string): Piece[] {
  const value = parseJson(text);
  if (value !== undefined) return [{ text: text.trim(), value }];
  const lines = linesOf(text);
  // Going by lines keeps one damaged line from taking the others with it.
  const hasWholeLines = lines.slice(0, 2).some((line) => /^[[{]/.test(line) && parseJson(line) !== undefined);
  return hasWholeLines ? lines.flatMap(readLine) : readInRow(text);
}

function readLine(line: string): Piece[] {
  const value = parseJson(line);
  const pieces = value === undefined ? readInRow(line) : [{ text: line, value }];
  return pieces.every((piece) => piece.value !== undefined) ? pieces : [{ text: line, value: undefined }];
}

function readInRow(text: string): Piece[] {
  const pieces: Piece[] = [];
  const nextVisible = /\S/g;
  for (let found = nextVisible.exec(text); found !== null; found = nextVisible.exec(text)) {
    const end = OPENING_BRACKET.test(found[0]) ? endOfValue(text, found.index) : text.indexOf('\n', found.index);
    nextVisible.lastIndex = end < 0 ? text.length : end;
    const written = text.slice(found.index, nextVisible.lastIndex);
    const value = parseJson(written);
    if (value !== undefined) pieces.push({ text: written, value });
    else for (const line of linesOf(written)) pieces.push({ text: line, value });
  }
  return pieces;
}

/** The index after the bracket that closes the one at `start`, or -1. */
function endOfValue(text: string, start: number): number {
  const marks = /["[\]{}]/g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark !== null; mark = marks.exec(text)) {
    if (mark[0] === '"') marks.lastIndex = findClosingQuote(text, mark.index, text.length) + 1 || text.length;
    else depth += '[{'.includes(mark[0]) ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return -1;
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => line.trim() !== '');
}

/** Parses a JSON object or array, and returns `undefined` for any other text. */
export function parseJson(text: string): unknown {
  try {
    return OPENING_BRACKET.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
