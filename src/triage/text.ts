import type { Count } from '../index.js';

const ELLIPSIS = ' ... ';
const UNITS = [
  [86_400_000, 'days'],
  [3_600_000, 'h'],
  [60_000, 'min'],
] as const;

export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

export function seconds(durationMs: number): string {
  return `${(durationMs / 1000).toFixed(1)} s`;
}

/** Roughly, such as `45 s`, `12 min` or `3 h`. */
export function duration(durationMs: number): string {
  const [unitMs, unit] = UNITS.find(([size]) => durationMs >= 2 * size) ?? [1000, 's'];
  return `${Math.round(durationMs / unitMs)} ${unit}`;
}

/** `a, b and 3 more`. */
export function firstFew(names: readonly string[], shown: number): string {
  return names.slice(0, shown).join(', ') + (names.length > shown ? ` and ${names.length - shown} more` : '');
}

/** `a (9), b (2) and 3 more`. */
export function commonest(counts: readonly Count[], shown: number): string {
  return firstFew(
    counts.map(({ key, count }) => `${key} (${count})`),
    shown,
  );
}

/**
 * Cuts a text to length, and keeps its start, which says what was being done, and its `cause`. Where the cause is not
 * in the text, the end stands in for it.
 */
export function shortenAround(text: string, cause: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const causeAt = cause === '' ? -1 : text.lastIndexOf(cause);
  const headLength = Math.floor(maxLength / 3);
  const tailLength = maxLength - headLength - 2 * ELLIPSIS.length;
  const causeEnd = causeAt < 0 ? text.length : causeAt + Math.min(cause.length, tailLength);
  const firstWords = (length: number, minLength: number): string =>
    text.slice(0, minLength) + text.slice(minLength, length).replace(/ \S{0,20}$|[\ud800-\udbff]$/, '');
  if (causeEnd <= maxLength - ELLIPSIS.length) {
    return firstWords(maxLength - ELLIPSIS.length, causeEnd) + ELLIPSIS.trimEnd();
  }

  const keptFrom = causeAt < 0 ? causeEnd : causeAt;
  const lead = text.slice(causeEnd - tailLength, keptFrom).replace(/^\S{0,20} |^[\udc00-\udfff]/, '');
  const tail = lead + text.slice(keptFrom, causeEnd).replace(/[\ud800-\udbff]$/, '');
  const isCut = text.length - causeEnd > ELLIPSIS.length;
  return firstWords(headLength, 0) + ELLIPSIS + tail + (isCut ? ELLIPSIS.trimEnd() : text.slice(causeEnd));
}

/** Spells out control characters, so that a log cannot move the cursor, recolour the terminal or reorder text. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (character) =>
    character === '\t' ? ' ' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function keysOf(counts: readonly Count[]): string[] {
  return counts.map(({ key }) => key);
}

/** Adds up the counts of equal keys. Most frequent first; ties in key order. */
export function sumCounts(counts: readonly Count[]): Count[] {
  const sums = new Map<string, number>();
  for (const { key, count } of counts) sums.set(key, (sums.get(key) ?? 0) + count);
  return Array.from(sums, ([key, count]) => ({ key, count })).sort(
    (a, b) => b.count - a.count || (a.key < b.key ? -1 : 1),
  );
}
