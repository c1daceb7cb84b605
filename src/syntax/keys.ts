import { detachString } from '../model/detach.js';

const CACHE_SIZE = 512;
const MAX_CACHED_LENGTH = 64;

let recentKeys: (string | undefined)[] | undefined;

/** A hash that tells most keys apart without reading them. */
export function keyHash(text: string, start: number, end: number): number {
  const length = end - start;
  if (length === 0) return 0;
  const sample = text.charCodeAt(start) * 961 + text.charCodeAt(start + (length >> 1)) * 31 + text.charCodeAt(end - 1);
  return (sample * 7 + length) & (CACHE_SIZE - 1);
}

/** Equals `text.slice(start, end)`. Logs repeat their keys, and engines look a string up only the first time that it names a property. */
export function readKey(text: string, start: number, end: number): string {
  const key = text.slice(start, end);
  if (key.length > MAX_CACHED_LENGTH) return key;
  recentKeys ??= new Array<string | undefined>(CACHE_SIZE).fill(undefined);
  const slot = keyHash(text, start, end);
  const recent = recentKeys[slot];
  return recent === key ? recent : (recentKeys[slot] = detachString(key));
}
