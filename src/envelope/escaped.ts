import { RSYSLOG_TAB } from '../syntax/fields/block.js';
import { unescape } from '../syntax/go-string.js';
import type { Decoded, Layer } from './layer.js';

/** One escape, or the run of `\xHH` that may spell one character. */
const ESCAPE = /(?:\\x..){1,4096}|\\u.{4}|\\U.{8}|\\./g;
const STRUCTURED_RECORD = /^[IWEF]\d{4} [^\]]{1,400}\] "/;

/** The decoded `text` of the JSON or Go string that stands in the line from `start` to `end`, without its quotes. */
export function decodedString(text: string, line: string, start: number, end: number): Decoded {
  return { text, positions: () => positionsInString(line, start, end) };
}

/** The rest of a syslog line. rsyslog writes a tab as `#011`, but a structured record's first line has no tab. */
export function syslogContent(line: string, start: number): Layer['content'] {
  const { length } = line;
  if (!line.includes(RSYSLOG_TAB, start) || STRUCTURED_RECORD.test(line.slice(start))) return { start, end: length };
  return {
    text: line.slice(start).replaceAll(RSYSLOG_TAB, '\t'),
    positions: () => positionsInString(line, start, length, new RegExp(RSYSLOG_TAB, 'g')),
  };
}

export function positionsInString(line: string, start: number, end: number, escapes = ESCAPE): number[] {
  const positions: number[] = [];
  let at = start;
  for (const { 0: written, index } of line.slice(start, end).matchAll(escapes)) {
    while (at < start + index) positions.push(at++);
    for (let units = escapes === ESCAPE ? (unescape(written)?.length ?? 1) : 1; units > 0; units--) positions.push(at);
    at += written.length;
  }
  while (at <= end) positions.push(at++);
  return positions;
}
