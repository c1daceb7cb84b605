import { fieldText, isRecord, type KlogEntry, type Timestamp } from '../../index.js';
import {
  CACHE_NAME_FIELDS,
  CACHE_SYNCED,
  CACHE_WAIT,
  OPENING,
  SERVING,
  STARTING,
  UNNAMED_CACHE,
  VERSION,
  VERSION_FIELD,
} from './wording.js';

/** A step in a process's start. `text` is the flag, the version or the cache's name, depending on the kind. */
export interface Event<Kind extends string> {
  readonly kind: Kind;
  readonly text: string;
  readonly timestamp: Timestamp;
}

export type ProcessEvent = Event<'opening' | 'version' | 'serving'>;
export type CacheEvent = Event<'waiting' | 'synced'>;

export function processEvent(entry: KlogEntry): ProcessEvent | null {
  if (!isRecord(entry)) return null;
  const { message, timestamp } = entry;
  const opening = OPENING.exec(message)?.[1];
  if (opening !== undefined) return { kind: 'opening', text: opening, timestamp };
  const version = STARTING.test(message) ? fieldText(entry, VERSION_FIELD) : VERSION.exec(message)?.[1];
  if (typeof version === 'string') return { kind: 'version', text: version, timestamp };
  return SERVING.test(message) ? { kind: 'serving', text: '', timestamp } : null;
}

export function cacheEvent(entry: KlogEntry): CacheEvent | null {
  const { message, timestamp } = entry;
  const waiting = CACHE_WAIT.exec(message);
  const match = waiting ?? CACHE_SYNCED.exec(message);
  if (timestamp === null) return null;
  if (match === null) return unnamedCacheEvent(entry, timestamp);
  const name = match[1] ?? CACHE_NAME_FIELDS.map((key) => fieldText(entry, key)).find((text) => text !== null) ?? '';
  // 1.21 and 1.23 leave a space after some synced names.
  return { kind: waiting === null ? 'synced' : 'waiting', text: name.trim(), timestamp };
}

/**
 * `Done waiting` is logged for the informer and again for its handler. Only the handler's line ends a wait, because
 * counting both would hide a cache that never synced.
 */
function unnamedCacheEvent(entry: KlogEntry, timestamp: Timestamp): CacheEvent | null {
  const { waiting, done, subjectField, subject, instanceField, handler } = UNNAMED_CACHE;
  const { message } = entry;
  if ((message !== waiting && message !== done) || fieldText(entry, subjectField) !== subject) return null;
  if (message === waiting) return { kind: 'waiting', text: subject, timestamp };
  return fieldText(entry, instanceField)?.includes(handler) ? { kind: 'synced', text: subject, timestamp } : null;
}
