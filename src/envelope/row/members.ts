import { decodeUtf8 } from '../../support/unicode.js';
import { scanHeader } from '../../syntax/header/header.js';
import { COLLECTOR_MEMBERS, hasCollectorMembers, scanJsonRecord } from '../../syntax/json/record.js';
import { looksLikeTime } from '../time.js';
import { findFits, type Fact, type Fit } from './names.js';

/** What the members of a row say, by the table of names. */
export type Members = { [Name in Exclude<Fact, 'stream'>]?: string } & {
  stream?: 'stdout' | 'stderr';
  /** Whether the time's name says that it is in UTC. */
  isUtc?: boolean;
};

export type AnyObject = Readonly<Record<string, unknown>>;

/** A path into a row. Rows repeat their keys, so the names that fit each path are looked up once. */
interface Path {
  readonly dotted: string;
  readonly fits: readonly Fit[];
  readonly children: Map<string, Path>;
}

/**
 * The path of a log file. Rows use the same member names for a request's path and for a call site's file, which must
 * not match.
 */
const LOG_PATH = /^(?:\/|[A-Z]:\\)(?!.{0,4096}\.go\b).{0,4096}?log/i;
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

/** The name in a `{ field, value }` or `{ key, value }` pair. */
export function nameOfPair(item: unknown): string | null {
  const name = isObject(item) && 'value' in item ? (item['field'] ?? item['key']) : null;
  return typeof name === 'string' ? name : null;
}

/** A value, and a name that fits its path. */
interface FittingValue {
  readonly fit: Fit;
  readonly value: string | number | bigint;
}

/** Flattens a row to paths, and keeps for each fact the value whose path fits best. */
export function findMembers(row: unknown): Members {
  if (root === undefined || cacheCost > MAX_CACHE_COST) {
    cacheCost = 0;
    root = childOf(undefined, '');
  }
  const best: (FittingValue | undefined)[] = [];
  visit(row, root, 0, best);
  const members: Record<string, unknown> = {};
  for (const candidate of best) {
    if (candidate === undefined) continue;
    const { fit, value } = candidate;
    members[fit.fact] = String(value);
    if (fit.fact === 'time') members['isUtc'] = fit.name.endsWith('utc');
  }
  return members;
}

function visit(member: unknown, path: Path, depth: number, best: (FittingValue | undefined)[]): void {
  const value = isObject(member) ? (toScalar(member, path) ?? member) : member;
  if (!isObject(value)) {
    for (const fit of path.fits) {
      if (beats(fit, value, best[fit.slot]) && isValidFor(value, fit)) best[fit.slot] = { fit, value };
    }
  } else if (depth === MAX_OBJECT_DEPTH) {
    return;
  } else if (Array.isArray(value)) {
    for (const item of value as unknown[]) {
      const name = nameOfPair(item);
      if (name === null) break;
      visit((item as AnyObject)['value'], childOf(path, name), depth + 1, best);
    }
  } else if (!ArrayBuffer.isView(value)) {
    const object = withRecordAsText(value) ?? value;
    for (const key in object) visit(object[key], childOf(path, key), depth + 1, best);
  }
}

/**
 * A collector may have parsed a line of klog's JSON format. Its members are then the record's fields, and say nothing
 * of the writer, so they become text again. `null` for any other object.
 */
function withRecordAsText(object: AnyObject): AnyObject | null {
  if (typeof object['ts'] !== 'number' || typeof object['msg'] !== 'string') return null;
  const added = hasCollectorMembers(object) ? COLLECTOR_MEMBERS : [];
  const pick = (isAdded: boolean): AnyObject =>
    Object.fromEntries(Object.entries(object).filter(([key]) => added.includes(key) === isAdded));
  const msg = toJson(pick(false)) ?? '';
  return scanJsonRecord(msg, 0, msg.length, null)?.isCertain === true ? { ...pick(true), msg } : null;
}

function beats(fit: Fit, value: unknown, rival: FittingValue | undefined): boolean {
  if (rival === undefined) return true;
  const lead = fit.fact === 'text' ? textScore(fit, value) - textScore(rival.fit, rival.value) : 0;
  return lead === 0 ? fit.rank < rival.fit.rank : lead > 0;
}

/**
 * Ranks the members that could be the row's text. A whole klog line is best, because a collector that parses klog keeps
 * it beside the bare message. An empty cell and a pod's label are worst.
 */
function textScore({ isPodLabel }: Fit, text: unknown): number {
  if (typeof text !== 'string' || text === '') return 0;
  return scanHeader(text, 0, text.length) !== null ? 2 : isPodLabel ? 0 : 1;
}

/** What an object stands for if it only wraps a string or a time. */
function toScalar(object: AnyObject, { fits }: Path): unknown {
  const fit = fits[0];
  if (fit === undefined) return undefined;
  if (object instanceof Date) return object.toJSON();
  // stern and some collectors parse another logger's JSON line. It is made text again, because its `msg` alone would
  // look like a later line of the record before it.
  if (fit.fact === 'text' && 'level' in object && 'msg' in object && ('ts' in object || 'time' in object)) {
    return toJson(object);
  }
  if (!Array.isArray(object) && !(object instanceof Uint8Array)) return object['stringValue'];
  const items = object as unknown[];
  if (items.length === 1 && typeof items[0] === 'string') return items[0];
  const isBytes = fit.fact === 'text' && items.length > 0 && items.every(isByte);
  return isBytes ? decodeUtf8(Uint8Array.from(items as number[])) : undefined;
}

function isByte(item: unknown): boolean {
  return typeof item === 'number' && (item & 0xff) === item;
}

function isValidFor(value: unknown, { fact }: Fit): value is FittingValue['value'] {
  if (fact === 'text') return typeof value === 'string';
  if (fact === 'time') return looksLikeTime(value);
  if (fact === 'stream') return value === 'stdout' || value === 'stderr';
  if (fact === 'path') return typeof value === 'string' && LOG_PATH.test(value);
  if (fact === 'partial') return value === 'P';
  return typeof value === 'string' ? value !== '' : typeof value === 'number';
}

/** `undefined` for a value that is cyclic, or too deep for the engine. */
export function toJson(value: unknown): string | undefined {
  try {
    return JSON.stringify(value, (_, member: unknown) => (typeof member === 'bigint' ? String(member) : member));
  } catch {
    return undefined;
  }
}
