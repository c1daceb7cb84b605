import { isDockerRow } from '../../envelope/docker.js';
import { findKlog } from '../../envelope/formats.js';
import type { Wrapping } from '../../envelope/layer.js';
import { toRowLine } from '../../envelope/row/log-line.js';
import { findMembers, isObject, nameOfPair, toJson, type AnyObject, type Members } from '../../envelope/row/members.js';
import { isTextName } from '../../envelope/row/names.js';
import { readTime, showsDayFirst } from '../../envelope/time.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { Item } from '../../parse/split/item-splitter.js';
import { firstLine } from '../../support/strings.js';
import { findHeader } from '../../syntax/header/header.js';

/** One line of an export, or several that were stored as one. */
export interface Row extends Item {
  /** Whether log text was found in the row. If not, `text` holds the row's JSON. */
  readonly hasText: boolean;
  readonly isDocker: boolean;
  /** The position in the log file at which the collector read the row, or `NaN` if the row does not say. */
  readonly fileOffset: number;
}

/** A row before it is converted: its value in the export, and the facts that were found in it. */
interface Found {
  readonly members: Members;
  readonly value: unknown;
}

const ROW: Wrapping['format'] = { name: 'row', trust: 'sure' };
const MAX_DEPTH = 64;
const INHERITED = [
  'namespace',
  'pod',
  'container',
  'host',
  'program',
  'stream',
  'logStream',
  'instance',
  'containerId',
  'path',
  'journalPid',
];

const TOO_DEEP: Diagnostic = {
  code: 'nesting-too-deep',
  message: 'The export nests too deeply, or holds itself, and that part was not read. Pass just its rows.',
};
const LOST_TEXT: Diagnostic = {
  code: 'no-log-text',
  message:
    'This row has no text under a known name. If journalctl wrote it, add --all; else map it to a LogLine for parseKlogLines.',
};

/**
 * Finds the rows in an export's values, in the order in which they are written. Each value is a row, or a document that
 * holds rows.
 */
export function findRows(values: readonly unknown[]): Row[] {
  const [only] = values;
  const finder = new RowFinder();
  const top = values.length === 1 && isObject(only) ? withKeyedRowsAsArrays(only) : null;
  const isLines = Array.isArray(top) && top.every((item) => typeof item === 'string');
  finder.addList(isLines ? top : top === null ? values : [top], {}, isLines);
  const { found } = finder;
  // One row cannot show whether dates put the day first, or whether a shipper has removed the newlines from Docker's
  // rows. So both are decided from all the rows.
  const isDayFirst = found.map(({ members }) => showsDayFirst(members)).find((shown) => shown !== undefined);
  const keepsNewlines = found.some(({ members }) => members.text?.endsWith('\n'));
  const rows = found.flatMap((row) => toRow(row, isDayFirst, keepsNewlines) ?? []);
  const tooDeep = { text: '', wrapping: null, diagnostic: TOO_DEEP, hasText: true, isDocker: false, fileOffset: NaN };
  return finder.isTooDeep ? [...rows, tooDeep] : rows;
}

/** Whether the text's first line is klog. */
export function startsWithKlog(text: string): boolean {
  return findKlog(firstLine(text).trimEnd()) !== null;
}

function toRow({ members, value }: Found, isDayFirst: boolean | undefined, keepsNewlines: boolean): Row | null {
  const isDocker = isObject(value) && isDockerRow(value);
  const fileOffset = Number(members.offset);
  const { text, layer } = toRowLine(members, isDocker, isDayFirst);
  if (members.text !== undefined) {
    const isBareLine = typeof value === 'string' && Object.keys(members).length === 1;
    const isWhole = layer.continues === 'perhaps' && !keepsNewlines;
    const wrapping = isBareLine
      ? null
      : { format: ROW, layer: isWhole ? { ...layer, continues: 'no' as const } : layer };
    return { text, wrapping, hasText: true, isDocker, fileOffset };
  }
  // A value that is too deep to write as JSON was also too deep to search, and that has been reported already.
  const json = toJson(value);
  if (json === undefined) return null;
  const diagnostic = findHeader(json) >= 0 || json.includes('"MESSAGE":null') ? LOST_TEXT : undefined;
  // The row must not continue any record, so it gets a writer of its own.
  const wrapping = { format: ROW, layer: { ...layer, writer: 'row without text', continues: 'no' as const } };
  return { text: json, wrapping, diagnostic, hasText: false, isDocker, fileOffset };
}

/**
 * Turns an object that holds rows under their ids into an array. Otherwise it would be read as one row, and the others
 * would be lost.
 */
function withKeyedRowsAsArrays(document: AnyObject): unknown {
  const listed = (value: unknown): unknown => {
    const members = isObject(value) && !Array.isArray(value) ? Object.values(value) : [];
    const isRow = (member: unknown): boolean => isObject(member) && startsWithKlog(findMembers(member).text ?? '');
    return members.every(isObject) && members.filter(isRow).length > 1 ? members : value;
  };
  if (Array.isArray(document) || listed(document) !== document) return listed(document);
  const changed = Object.entries(document).map(([key, value]) => [key, listed(value)] as const);
  return changed.some(([key, value]) => value !== document[key]) ? Object.fromEntries(changed) : document;
}

class RowFinder {
  readonly found: Found[] = [];
  private readonly ancestors = new Set<object>();
  /**
   * The objects that have been searched since a value proved too deep. None is searched twice from then on, because
   * objects that refer to each other can have a huge number of paths.
   */
  private entered: Set<object> | null = null;

  get isTooDeep(): boolean {
    return this.entered !== null;
  }

  /**
   * Adds the rows of a list. A string in it counts as a line if `isLines` is set, or if the list also holds rows or
   * klog.
   */
  addList(items: readonly unknown[], writer: Members, isLines = false): void {
    const header = asColumns(items[0]);
    const list = header && items.length > 1 ? items.slice(1).map((cells) => withColumns(cells, header)) : items;
    const members = list.map((item) => readItem(item));
    const hasRows = members.some(({ text }) => text !== undefined);
    const hasLines = isLines || hasRows || list.some((item) => typeof item === 'string' && startsWithKlog(item));
    list.forEach((value, index) => {
      if (isObject(value)) this.addItem(value, { ...writer, ...members[index] }, hasRows);
      else if (typeof value === 'string' && hasLines) this.found.push({ members: { ...writer, text: value }, value });
    });
  }

  private addItem(value: AnyObject, members: Members, isAmongRows: boolean): void {
    const { found } = this;
    const start = found.length;
    const { text } = members;
    if (text === undefined ? !isBareCells(value) : !startsWithKlog(text)) this.enter(value, writerOf(members));
    if (text === undefined) {
      if (found.length === start && (isAmongRows || members.time !== undefined)) found.push({ members, value });
    } else if (!found.slice(start).some((inner) => startsWithKlog(inner.members.text ?? ''))) {
      // No klog was found inside it, so the object itself is the row. Otherwise it would be a reply that has a
      // `message` of its own beside its rows.
      found.splice(start, Infinity, { members, value });
    }
  }

  private enter(value: AnyObject, writer: Members): void {
    const { ancestors } = this;
    if (ancestors.size >= MAX_DEPTH || ancestors.has(value)) this.entered ??= new Set(ancestors);
    else if (this.entered?.has(value) !== true && !ArrayBuffer.isView(value)) {
      this.entered?.add(value);
      ancestors.add(value);
      if (Array.isArray(value)) this.addList(value, writer);
      else this.addMembers(value, writer);
      ancestors.delete(value);
    }
  }

  private addMembers(object: AnyObject, writer: Members): void {
    const columns = findColumns(object);
    for (const value of Object.values(object)) {
      if (!isObject(value)) continue;
      if (!Array.isArray(value)) this.enter(value, { ...writer, ...writerOf(findMembers(value)) });
      else if (columns === null || !Array.isArray(value[0])) this.enter(value, writer);
      else {
        this.addList(
          value.map((cells) => withColumns(cells, columns)),
          writer,
        );
      }
    }
  }
}

/** Loki's row is an array of a time, the text and perhaps more labels. */
function readItem(item: unknown): Members {
  if (!Array.isArray(item) || nameOfPair(item[0]) !== null) return findMembers(item);
  const [written, text, labels = {}] = item as unknown[];
  const isRow = isTime(written) && typeof text === 'string' && isObject(labels);
  return isRow ? { ...findMembers(labels), ...findMembers({ time: written }), text } : {};
}

/** Whether it is a table's row whose columns have no names. Its cells are not the lines of a log. */
function isBareCells(item: unknown): boolean {
  return Array.isArray(item) && !item.some(isObject) && item.some(isTime);
}

function isTime(cell: unknown): boolean {
  return readTime(findMembers({ time: cell }).time) !== undefined;
}

/** What the rows inside an object inherit from it. */
function writerOf(members: Members): Members {
  const isInherited = ([name]: [string, unknown]): boolean => INHERITED.includes(name);
  return Object.fromEntries(Object.entries(members).filter(isInherited));
}

/** The names that a reply gives its table's columns, as strings or as objects with a `name`. */
function findColumns(reply: AnyObject): string[] | null {
  const columns = reply['columns'] ?? reply['fields'] ?? reply['schema'];
  if (!Array.isArray(columns)) return null;
  return asColumns(columns.map((item: unknown) => (isObject(item) ? item['name'] : item)));
}

/** The list as column names, if one of them names the text. */
function asColumns(list: unknown): string[] | null {
  const isNames = Array.isArray(list) && list.every((name) => typeof name === 'string');
  return isNames && list.some(isTextName) ? list : null;
}

/** A table's row of cells as an object. Anything else stays as it is. */
function withColumns(cells: unknown, columns: readonly string[]): unknown {
  if (!Array.isArray(cells)) return cells;
  return Object.fromEntries(cells.map((cell: unknown, index) => [columns[index] ?? index, cell]));
}
