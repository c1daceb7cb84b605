import { isObject, type AnyObject } from '../../envelope/row/members.js';
import { isTextName } from '../../envelope/row/names.js';

/** The names that a reply gives its table's columns, as strings or as objects with a `name`. */
export function findColumns(reply: AnyObject): string[] | null {
  const columns = reply['columns'] ?? reply['fields'] ?? reply['schema'];
  return Array.isArray(columns)
    ? asColumns(columns.map((item: unknown) => (isObject(item) ? item['name'] : item)))
    : null;
}

/** The list as column names, if one of them names the text. */
export function asColumns(list: unknown): string[] | null {
  const isNames = Array.isArray(list) && list.every((name) => typeof name === 'string');
  return isNames && list.some(isTextName) ? list : null;
}

/** A table's row of cells as an object. Anything else stays as it is. */
export function withColumns(cells: unknown, columns: readonly string[]): unknown {
  if (!Array.isArray(cells)) return cells;
  return Object.fromEntries(cells.map((cell: unknown, index) => [columns[index] ?? index, cell]));
}
