import { RSYSLOG_TAB } from '../syntax/fields/block.js';
import { findClosingQuote, unescape } from '../syntax/go-string.js';
import type { Decoded, Layer } from './layer.js';

/** One escape, or the run of `\xHH` that may spell one character. */
const ESCAPE = /(?:\\x..){1,4096}|\\u.{4}|\\U.{8}|\\./g;
const STRUCTURED_RECORD = /^[IWEF]\d{4} [^\]]{1,400}\] "/;

/** The decoded `text` of the JSON or Go string that stands in the line from `start` to `end`, without its quotes. */
export function decodedString(text: string, line: string, start: number, end: number): Decoded {
  return { text, positions: () => positionsInString(line, start, end) };
}

/**
 * The content of a syslog line, with each `#011` turned back into the tab that rsyslog replaced. In a structured
 * record's first line it stays, because klog escapes tabs there.
 */
export function syslogContent(line: string, start: number): Layer['content'] {
  const hasTabs = line.includes(RSYSLOG_TAB, start) && !STRUCTURED_RECORD.test(line.slice(start));
  return hasTabs ? replaced(line, start, new RegExp(RSYSLOG_TAB, 'g'), () => '\t') : { start, end: line.length };
}

/**
 * The line from `start` on, with each match of `pattern` replaced by what `read` returns. The pattern must be global
 * and have no groups.
 */
export function replaced(
  line: string,
  start: number,
  pattern: RegExp,
  read: (written: string, index: number) => string,
): Decoded {
  return {
    text: line.slice(start).replace(pattern, read),
    positions: () => positionsInString(line, start, line.length, pattern, read),
  };
}

export function positionsInString(
  line: string,
  start: number,
  end: number,
  escapes = ESCAPE,
  read: (written: string, index: number) => string | null = unescape,
): number[] {
  const positions: number[] = [];
  let at = start;
  for (const { 0: written, index } of line.slice(start, end).matchAll(escapes)) {
    while (at < start + index) positions.push(at++);
    for (let units = read(written, index)?.length ?? 1; units > 0; units--) positions.push(at);
    at += written.length;
  }
  while (at <= end) positions.push(at++);
  return positions;
}

/** A JSON line that carries log text in one string member. */
interface JsonLine {
  readonly members: Readonly<Record<string, unknown>>;
  readonly content: Decoded;
}

/** `null` unless the line is a compact JSON object with a string under `key`. */
export function readJsonLine(line: string, key: string): JsonLine | null {
  const opening = `"${key}":"`;
  const start = line.indexOf(opening) + opening.length;
  if (start < opening.length || !line.trimEnd().endsWith('}')) return null;
  const end = findClosingQuote(line, start - 1, line.length);
  if (end < 0) return null;
  try {
    const members = JSON.parse(line.slice(0, start) + line.slice(end)) as Record<string, unknown>;
    return { members, content: decodedString(JSON.parse(line.slice(start - 1, end + 1)) as string, line, start, end) };
  } catch {
    return null;
  }
}

export function stringOrNull(value: unknown): string | null {
  return typeof value === 'string' ? value : null;
}
