import type { KlogRecord } from '../../model/entry.js';

/**
 * The shape of the text before a record's header. A parser that starts inside a block takes each header that the block
 * quotes for a record with a prefix. Such false records are indented further than the log's own.
 */
export interface PrefixLayout {
  readonly formats: string;
  /** The prefix with each phrase reduced to `w`, which leaves what may be indentation. */
  readonly outline: string;
}

/** Words with single spaces between them. compose pads a service's name up to its bar. */
const PHRASE = /(?:^\S+ +\||\S)(?: ?\S)*/g;

/** `null` for a record with no prefix, which no other can quote. */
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
