import type { Count } from '../index.js';

const ELLIPSIS = ' ... ';

export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

export function seconds(durationMs: number): string {
  return `${(durationMs / 1000).toFixed(1)} s`;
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

/** Leaves out the middle: an error names its object at the start, and makes its point at the end. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const half = Math.floor((maxLength - ELLIPSIS.length) / 2);
  const head = text.slice(0, half).replace(/ \S{0,20}$|[\ud800-\udbff]$/, '');
  const tail = text.slice(head.length + ELLIPSIS.length - maxLength).replace(/^\S{0,20} |^[\udc00-\udfff]/, '');
  return head + ELLIPSIS + tail;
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
