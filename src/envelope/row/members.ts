import { decodeUtf8 } from '../../support/unicode.js';
import { scanHeader } from '../../syntax/header/header.js';
import { findFits, type Fact, type Fit } from './names.js';
import { looksLikeTime, readTime, type RowTime } from './time.js';

/** What the members of a row say, by the table of names. */
export type Members = { [Name in Exclude<Fact, 'time' | 'stream'>]?: string } & {
  time?: RowTime | undefined;
  stream?: 'stdout' | 'stderr';
};

export type AnyObject = Readonly<Record<string, unknown>>;

/** A path into a row. Rows repeat their keys, so the names that fit each path are looked up once. */
interface Path {
  readonly dotted: string;
  readonly fits: readonly Fit[];
  readonly children: Map<string, Path>;
}

const MAX_OBJECT_DEPTH = 4;
/** Only a path's end is kept, or one long key would be read again for each member under it. */
const MAX_PATH_LENGTH = 256;
/** Bounds the cache: each path costs its length, and this much for its objects. */
const PATH_COST = 256;
const MAX_CACHE_COST = 2 ** 20;

let root: Path | undefined;
let cacheCost = 0;

function childOf(parent: Path | undefined, key: string): Path {
  let path = parent?.children.get(key);
  if (path === undefined) {
    const dotted = (parent?.dotted ? `${parent.dotted}.${key}` : key).slice(-MAX_PATH_LENGTH);
    path = { dotted, fits: findFits(dotted), children: new Map() };
    cacheCost += PATH_COST + dotted.length + key.length;
    if (cacheCost <= MAX_CACHE_COST) parent?.children.set(key, path);
  }
  return path;
}

export function isObject(value: unknown): value is AnyObject {
  return typeof value === 'object' && value !== null;
}

/** Whether it is a line of `--logging-format=json`, and not a row that happens to have `ts` and `msg`. */
export function isJsonRecord(object: AnyObject): boolean {
  const { ts, msg } = object;
  if (typeof ts !== 'number' || typeof msg !== 'string' || 'level' in object) return false;
  return 'caller' in object || 'v' in object || 'err' in object;
}

/** The name in a `{ field, value }` or `{ key, value }` pair. */
export function nameOfPair(item: unknown): string | null {
  const name = isObject(item) && 'value' in item ? (item['field'] ?? item['key']) : null;
  return typeof name === 'string' ? name : null;
}

/** A value, and a name that fits its path. */
interface Candidate {
  readonly fit: Fit;
  readonly value: string | number | bigint;
}

/** Flattens a row to paths, and keeps for each fact the value whose path fits best. */
export function findMembers(row: unknown): Members {
  if (root === undefined || cacheCost > MAX_CACHE_COST) {
    cacheCost = 0;
    root = childOf(undefined, '');
  }
  const best: (Candidate | undefined)[] = [];
  visit(row, root, 0, best);
  const members: Record<string, unknown> = {};
  for (const candidate of best) {
    if (candidate === undefined) continue;
    const { fit, value } = candidate;
    members[fit.fact] = fit.fact === 'time' ? readTime(value, fit.name.endsWith('utc')) : String(value);
  }
  return members;
}

function visit(member: unknown, path: Path, depth: number, best: (Candidate | undefined)[]): void {
  const value = isObject(member) ? (toScalar(member, path) ?? member) : member;
  if (!isObject(value)) {
    for (const fit of path.fits) {
      if (beats(fit, value, best[fit.slot]) && counts(value, fit)) best[fit.slot] = { fit, value };
    }
  } else if (depth === MAX_OBJECT_DEPTH) {
    return;
  } else if (Array.isArray(value)) {
    for (const item of value as unknown[]) {
      const name = nameOfPair(item);
      if (name === null) break;
      visit((item as AnyObject)['value'], childOf(path, name), depth + 1, best);
    }
  } else if (isJsonRecord(value)) {
    // The collector has parsed the line. Its members are the record's fields, and say nothing of the writer.
    visit(toJson(value), childOf(path, 'msg'), depth + 1, best);
  } else if (!ArrayBuffer.isView(value)) {
    for (const key in value) visit(value[key], childOf(path, key), depth + 1, best);
  }
}

/** A collector that parses klog keeps the line beside its parts, so of two texts, the only one with a header wins. */
function beats(fit: Fit, value: unknown, rival: Candidate | undefined): boolean {
  if (rival === undefined) return true;
  const lead =
    fit.fact === 'text' && typeof value === 'string'
      ? Number(hasHeader(value)) - Number(hasHeader(String(rival.value)))
      : 0;
  return lead === 0 ? fit.rank < rival.fit.rank : lead > 0;
}

function hasHeader(text: string): boolean {
  return scanHeader(text, 0, text.length) !== null;
}

/** What an object stands for if it only wraps a string or a time. */
function toScalar(object: AnyObject, { fits }: Path): unknown {
  const fit = fits[0];
  if (fit === undefined) return undefined;
  if (object instanceof Date) return object.toJSON();
  if (!Array.isArray(object) && !(object instanceof Uint8Array)) return object['stringValue'];
  const items = object as unknown[];
  if (items.length === 1 && typeof items[0] === 'string') return items[0];
  const isBytes = fit.fact === 'text' && items.length > 0 && items.every(isByte);
  return isBytes ? decodeUtf8(Uint8Array.from(items as number[])) : undefined;
}

function isByte(item: unknown): boolean {
  return typeof item === 'number' && (item & 0xff) === item;
}

function counts(value: unknown, { fact }: Fit): value is Candidate['value'] {
  if (fact === 'text') return typeof value === 'string';
  if (fact === 'time') return looksLikeTime(value);
  if (fact === 'stream') return value === 'stdout' || value === 'stderr';
  if (fact === 'partial') return value === 'P';
  return typeof value === 'string' ? value !== '' : typeof value === 'number';
}

/** `undefined` for a value that is cyclic, or too deep for the engine. */
export function toJson(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}
