import { findMembers, isObject, nameOfPair, toJson, type AnyObject, type Members } from '../../envelope/row/members.js';
import { looksLikeTime } from '../../envelope/row/time.js';
import { findHeader } from '../../syntax/header/header.js';
import { isKlog, toRow, type Row } from './row.js';
import { asColumns, findColumns, withColumns } from './tables.js';

const MAX_DEPTH = 64;
const INHERITED = ['namespace', 'pod', 'container', 'host', 'program', 'stream', 'logStream', 'journalPid'];

const TOO_DEEP: Row = {
  text: '',
  members: null,
  diagnostic: {
    code: 'nesting-too-deep',
    message: `The export nests more than ${MAX_DEPTH} deep, or holds itself, and that part was not read. Pass just its rows.`,
  },
};

const LOST_TEXT = {
  code: 'no-log-text',
  message:
    'This row has no text under a known name. If journalctl wrote it, add --all; else map it to a LogLine for parseKlogLines.',
};

/** The rows of an export's values, as they are written. Each value is a row, or a document that holds rows. */
export function findRows(values: readonly unknown[]): Row[] {
  const [only] = values;
  return new RowFinder().find(values.length === 1 && isObject(only) ? [withListedRows(only)] : values);
}

/** A document may keep its rows under their ids. Read as one row, it would lose all the others. */
function withListedRows(document: AnyObject): unknown {
  const listed = (value: unknown): unknown => {
    const members = isObject(value) && !Array.isArray(value) ? Object.values(value) : [];
    const isRow = (member: unknown): boolean => isObject(member) && isKlog(findMembers(member).text ?? '');
    return members.every(isObject) && members.filter(isRow).length > 1 ? members : value;
  };
  if (Array.isArray(document) || listed(document) !== document) return listed(document);
  const changed = Object.entries(document).map(([key, value]) => [key, listed(value)] as const);
  return changed.some(([key, value]) => value !== document[key]) ? Object.fromEntries(changed) : document;
}

class RowFinder {
  private readonly rows: Row[] = [];
  private readonly ancestors = new Set<object>();
  /** Once a value has proved too deep, nothing is entered twice: a web of cycles has too many paths. */
  private entered: Set<object> | null = null;

  find(values: readonly unknown[]): Row[] {
    this.addList(values, {});
    return this.entered === null ? this.rows : [...this.rows, TOO_DEEP];
  }

  private addList(items: readonly unknown[], writer: Members): void {
    const header = asColumns(items[0]);
    const list = header && items.length > 1 ? items.slice(1).map((cells) => withColumns(cells, header)) : items;
    const members = list.map((item) => readItem(item));
    const hasRows = members.some(({ text }) => text !== undefined);
    const hasLines = list.some((item) => typeof item === 'string' && isKlog(item));
    list.forEach((item, index) => {
      if (isObject(item)) this.addItem(item, { ...writer, ...members[index] }, hasRows);
      else if (typeof item === 'string' && (hasLines || hasRows)) this.rows.push({ text: item, members: writer });
    });
  }

  private addItem(item: AnyObject, members: Members, isAmongRows: boolean): void {
    const { rows } = this;
    const start = rows.length;
    const row = toRow(members, item);
    const mayHoldRows = row === null ? !isBareCells(item) : !isKlog(row.text);
    if (mayHoldRows) this.enter(item, writerOf(members));
    if (row !== null) {
      // A reply may have a `message` of its own beside its rows.
      if (!rows.slice(start).some(({ text }) => isKlog(text))) rows.splice(start, Infinity, row);
    } else if (rows.length === start && (isAmongRows || members.time !== undefined)) {
      // What is too deep to write is also too deep to read, which has been noted.
      const text = toJson(item) ?? (this.entered === null ? '{}' : null);
      if (text !== null) rows.push(withoutText(text, members));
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
  const { time } = findMembers({ time: written });
  return time && typeof text === 'string' && isObject(labels) ? { ...findMembers(labels), time, text } : {};
}

/** Whether it is a table's row whose columns have no names. Its cells are not the lines of a log. */
function isBareCells(item: unknown): boolean {
  return Array.isArray(item) && !item.some(isObject) && item.some(looksLikeTime);
}

/** What the rows inside an object inherit from it. */
function writerOf(members: Members): Members {
  const isInherited = ([name]: [string, unknown]): boolean => INHERITED.includes(name);
  return Object.fromEntries(Object.entries(members).filter(isInherited));
}

function withoutText(text: string, members: Members): Row {
  const hasLostText = findHeader(text) >= 0 || text.includes('"MESSAGE":null');
  return { text, members, isTextless: true, diagnostic: hasLostText ? LOST_TEXT : undefined };
}
