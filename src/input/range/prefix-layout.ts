import type { KlogRecord } from '../../model/entry.js';

/**
 * The shape of the text before a record's header. A `key=<` block may quote klog lines, and a parser that starts inside
 * the block takes them for records with a prefix. Such false records can be recognised because they are indented
 * further than the log's own.
 */
export interface PrefixLayout {
  readonly formats: string;
  /** The prefix with each run of words replaced by `w`, so that only its spacing is left to compare. */
  readonly outline: string;
}

/** Matches words with single spaces between them. The spaces with which docker compose pads `name   |` count as one. */
const PHRASE = /(?:^\S+ +\||\S)(?: ?\S)*/g;

/**
 * Returns `null` for a record with no prefix. A quoted line is always indented, so such a record cannot be a quoted
 * one.
 */
export function layoutOf({ envelope }: KlogRecord): PrefixLayout | null {
  if (envelope?.prefix == null) return null;
  const formats = envelope.formats.filter((format) => format !== 'color').join();
  return { formats, outline: envelope.prefix.replace(PHRASE, 'w') };
}

export function leastIndented(a: PrefixLayout | null, b: PrefixLayout | null): PrefixLayout | null {
  return a === null || b === null ? null : b.outline.length < a.outline.length ? b : a;
}

export function isSameLayout(a: PrefixLayout, b: PrefixLayout | null): boolean {
  return a.formats === b?.formats && a.outline === b.outline;
}

/** Whether some of the prefix may be indentation, in a log whose own records have the `usual` layout. */
export function mayBeQuoted({ formats, outline }: PrefixLayout, usual: PrefixLayout | null): boolean {
  // The envelope shows only the innermost of several prefixes.
  const hidesPrefix = formats.indexOf('prefix') !== formats.lastIndexOf('prefix');
  return hidesPrefix || !(outline === 'w' || (outline === 'w ' && usual?.outline !== 'w'));
}
