import { findClosingQuote } from '../syntax/go-string.js';
import { decodedString } from './escaped.js';
import type { Decoded } from './layer.js';

/** A JSON line that carries log text in one string member. */
export interface JsonLine {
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
