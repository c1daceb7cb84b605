/** A JSON line that carries log text in one string member. */
export interface JsonLine {
  readonly members: Readonly<Record<string, unknown>>;
  readonly unescaped: string;
  /** Where the string's text stands in the line, between its quotes. */
  readonly start: number;
  readonly end: number;
}

/** `null` unless the line is a compact JSON object with a string under `key`. */
export function readJsonLine(line: string, key: string): JsonLine | null {
  const opening = `"${key}":"`;
  const start = line.indexOf(opening) + opening.length;
  if (start < opening.length || !line.trimEnd().endsWith('}')) return null;
  let end = start;
  while (end < line.length && line[end] !== '"') end += line[end] === '\\' ? 2 : 1;
  try {
    const members = JSON.parse(line.slice(0, start) + line.slice(end)) as Record<string, unknown>;
    return { members, unescaped: JSON.parse(line.slice(start - 1, end + 1)) as string, start, end };
  } catch {
    return null;
  }
}

export function stringOrNull(value: unknown): string | null {
  return typeof value === 'string' ? value : null;
}
