import { unescape } from '../syntax/go-string.js';
import type { Decoded } from './layer.js';

/** One escape, or the run of `\xHH` that may spell one character. */
const ESCAPE = /(?:\\x..){1,4096}|\\u.{4}|\\U.{8}|\\./g;

/** The decoded `text` of the JSON or Go string that stands in the line from `start` to `end`, without its quotes. */
export function decodedString(text: string, line: string, start: number, end: number): Decoded {
  return { text, positions: () => positionsInString(line, start, end) };
}

export function positionsInString(line: string, start: number, end: number): number[] {
  const positions: number[] = [];
  let at = start;
  for (const { 0: written, index } of line.slice(start, end).matchAll(ESCAPE)) {
    while (at < start + index) positions.push(at++);
    for (let units = unescape(written)?.length ?? 1; units > 0; units--) positions.push(at);
    at += written.length;
  }
  while (at <= end) positions.push(at++);
  return positions;
}
