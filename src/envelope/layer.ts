import type { Envelope } from '../model/envelope.js';

/** What a layer may say about its line. */
export type Facts = { readonly [Name in Exclude<keyof Envelope, 'formats'>]?: Envelope[Name] | undefined };

/** Text that a line holds in another spelling, such as a JSON string. */
export interface Decoded {
  /** It may hold several lines, and may end in a line end. */
  readonly text: string;
  /**
   * Returns, for each code unit of `text`, its index in the line, and then the index where the text ends. The indices
   * never decrease. A character that the reader added, such as a rebuilt header, has the index of the next one. It is
   * called only for tokens and for text of several lines.
   */
  readonly positions: () => readonly number[];
}

/** One wrapper, read off a line. */
export interface Layer {
  /** The wrapped text: where it stands in the line as it is, or else decoded. */
  readonly content: { readonly start: number; readonly end: number } | Decoded;
  /** Equal for lines of one writer and different for others. Empty if the layer does not tell writers apart. */
  readonly writer: string;
  readonly facts: Facts;
  /** `facts.time` in RFC 3339, if it is written otherwise. It lacks the offset if the zone is unknown. */
  readonly stamp?: string | undefined;
  /**
   * Lets the fast lane skip the reader. It is a sticky pattern for `facts.time`, which must start the line. Give it
   * only if replacing that time with another match, and the content with any klog line, always gives the same layer.
   * The fast lane itself leaves out lines with a `#011`.
   */
  readonly timePattern?: RegExp | undefined;
  /** Whether the wrapped text is the tool's own, and so holds no further envelope. */
  readonly isInnermost?: boolean;
  /** Given by collectors that split long lines. */
  readonly continues?: LineContinuation | undefined;
}

/**
 * Whether the writer's next line is the next part of this one. `'perhaps'` means that it is, unless it starts a record.
 */
export type LineContinuation = 'yes' | 'no' | 'perhaps';

/** A row of the table of envelopes. */
export interface EnvelopeFormat {
  readonly name: Envelope['formats'][number];
  /** Matches the first character of every line in this format. */
  readonly opening: RegExp;
  /** Reads a line that has no line end; `null` if it is not in this format. */
  readonly read: (line: string) => Layer | null;
  /**
   * How far a match is believed. A `'sure'` format always counts. Other programs write lines that look like an
   * `'if-klog'` format, so it counts only if it wraps klog or its writer has sent klog before. A `'guess'` may also be
   * the text of a message's later line, so the framer may undo it.
   */
  readonly trust: 'sure' | 'if-klog' | 'guess';
}

/** A layer, and the format that read it. */
export interface Wrapping {
  readonly format: Pick<EnvelopeFormat, 'name' | 'trust'>;
  readonly layer: Layer;
}

/** Whether a line came in a collector's row. Unlike the lines of a file, rows may have been stored out of order. */
export function isRow(envelope: Envelope | null): boolean {
  return envelope !== null && envelope.formats.includes('row');
}

/** The text that a layer wraps, without a final line end. */
export function wrappedText(line: string, { content }: Layer): string {
  return 'text' in content ? content.text.replace(/\r?\n$/, '') : line.slice(content.start, content.end);
}

const MAX_NAME_LENGTH = 256;

/**
 * The latest key. Neighbouring lines mostly have the same writer, and comparing the names is quicker than joining them
 * again.
 */
let last: { readonly names: readonly (string | null | undefined)[]; readonly key: string } = { names: [], key: '' };

/** Equal for the lines of one writer, whether a row or a caller has named it. */
export function writerKey({ stream, namespace, pod, container, host, program, writer }: Facts, pid = ''): string {
  const names = [stream, namespace, pod, container, host, program, writer, pid];
  if (names.some((name, index) => name !== last.names[index])) last = { names, key: names.map(shortened).join('\t') };
  return last.key;
}

/**
 * Bounds the length of a name, which would otherwise be copied into a key for every row. It keeps the start and the
 * end, where names differ.
 */
export function shortened(name: string | null | undefined): string {
  if (!name || name.length <= MAX_NAME_LENGTH) return name ?? '';
  return name.slice(0, MAX_NAME_LENGTH / 2) + name.slice(-MAX_NAME_LENGTH / 2);
}

/**
 * Labels are looked for only this far into a line, because a regular expression needs more stack for each one that it
 * matches.
 */
export const MAX_FRONT_LENGTH = 8192;
