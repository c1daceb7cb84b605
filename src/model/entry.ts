import { describe } from '../support/arguments.js';
import type { Diagnostic } from './diagnostic.js';
import type { Envelope } from './envelope.js';
import type { Fields } from './fields.js';
import type { Timestamp } from './timestamp.js';
import type { Trace } from './trace.js';

/**
 * What the parser returns: a record, or a line that is not klog. Both kinds have the same properties, so you can read
 * `entry.severity` without first checking which kind you have.
 *
 * @category Entries
 */
export type KlogEntry = KlogRecord | TextEntry;

/**
 * The properties that have the same meaning in a record and in a text entry.
 *
 * @category Entries
 */
export interface EntryBase {
  /** The `key=value` pairs of a structured record. It is empty for any other entry. */
  readonly fields: Fields;
  /** What a log collector put around the entry's first line, or `null` if the line was bare. */
  readonly envelope: Envelope | null;
  /**
   * What was wrong with the entry's text. It is empty for well-formed input, even for a log that has lost its newlines.
   */
  readonly diagnostics: readonly Diagnostic[];
  /** The line of the input on which the entry starts, counted from 1. */
  readonly lineNumber: number;
  /** Where the entry starts in the decoded input, in UTF-16 code units from 0. */
  readonly offset: number;
  /** The entry's exact text in the input, with its envelopes and line ends. */
  readonly raw: string;
}

/**
 * Everything that one logging call wrote, which may be several lines.
 *
 * @category Entries
 */
export interface KlogRecord extends EntryBase {
  /** Tells a record from a {@link TextEntry}. */
  readonly kind: 'record';
  /**
   * How the record was written: `'printf'` by calls such as `Infof`, `'structured'` by calls such as `InfoS`, and
   * `'json'` under `--logging-format=json`. Only {@link parseForeign} gives `'foreign'`. A `key=value` inside a
   * `'printf'` message is part of the message, and not a field.
   */
  readonly format: 'printf' | 'structured' | 'json' | 'foreign' | (string & {});
  /** How serious the record is, from the first letter of its header. */
  readonly severity: Severity;
  /** The `V(n)` level of the call. Only the JSON format records it, so it is `null` in the others. */
  readonly verbosity: number | null;
  /** When the record was written. It has a year only if the log or the options give one. */
  readonly timestamp: Timestamp;
  /**
   * The id of the process that wrote the record. It is `null` in the JSON format and in ktesting's, which have none.
   */
  readonly pid: number | null;
  /** The file and line of the logging call. */
  readonly source: Source;
  /**
   * The text after the header, without trailing blank lines. For a structured record it is the message alone, without
   * its quotes and fields. For a Trace block it is the first line.
   */
  readonly message: string;
  /** The parsed Trace block if the record is one, and otherwise `null`. */
  readonly trace: Trace | null;
}

/**
 * What the `where` option sees of a record, before its message is read. Do not keep it: it is valid only during the
 * call.
 *
 * @category Parsing
 */
export type RecordHeader = Pick<KlogRecord, 'severity' | 'timestamp' | 'pid' | 'source' | 'envelope'>;

/**
 * An entry with the name of the log that it belongs to. {@link mergeByTime}, {@link readBlobs} and `readLogs` all yield
 * these, and `triage` takes them.
 *
 * @category Several logs
 */
export interface NamedEntry<Name extends string = string, Entry extends KlogEntry = KlogEntry> {
  /** The name of one program's log, such as `kubelet.log` or `all.log: api-0/server`. */
  readonly log: Name;
  /** The record or the line of text. */
  readonly entry: Entry;
  /** The file that the entry was read from, if it came from one. */
  readonly file?: string | undefined;
  /**
   * The line of that file on which the entry starts. It is `null` if the entry has no such line, as when it comes from
   * a JSON document or from a log that had to be reversed.
   */
  readonly line?: number | null | undefined;
}

/**
 * A {@link NamedEntry} that was read from a file, so that `file` and `line` are always there.
 *
 * @category Streams and files
 */
export interface FileEntry extends NamedEntry {
  /** The path of the file, or in a browser its name. */
  readonly file: string;
  /** The line of the file on which the entry starts, or `null` if it has none, as in a JSON document. */
  readonly line: number | null;
}

/**
 * One line that is not klog, such as a line of a Go panic, another logger's output, a title or a blank line.
 *
 * @category Entries
 */
export interface TextEntry extends EntryBase {
  /** Tells a text entry from a {@link KlogRecord}. */
  readonly kind: 'text';
  /** What the line seems to be. This is a guess, which may improve between versions. */
  readonly format: 'blank' | 'go-panic' | 'trace-fragment' | 'unknown' | (string & {});
  /** A text entry has no severity. */
  readonly severity: null;
  /** A text entry has no `V(n)` level. */
  readonly verbosity: null;
  /** A text entry has no time of its own. Its collector's time, if there is one, is in `envelope`. */
  readonly timestamp: null;
  /** A text entry names no process. */
  readonly pid: null;
  /** A text entry names no logging call. */
  readonly source: null;
  /** The line without its envelope or line end. */
  readonly message: string;
  /** A text entry is never a Trace block. */
  readonly trace: null;
}

/**
 * How serious a record is. klog writes it as the header's first letter: `I`, `W`, `E` or `F`.
 *
 * @category Entries
 */
export type Severity = 'info' | 'warning' | 'error' | 'fatal';

/**
 * Where in the program a logging call stands. If that is unknown it is `???:1`, which is what klog itself writes.
 *
 * @category Entries
 */
export interface Source {
  /** The name of the source file as it was logged, such as `server.go`. */
  readonly file: string;
  /** The line of the call in that file. */
  readonly line: number;
}

/** The severities in order, with the mildest first. */
const SEVERITIES: readonly Severity[] = ['info', 'warning', 'error', 'fatal'];

/**
 * Whether an entry is a record. Where it is true, TypeScript narrows the entry to a {@link KlogRecord}.
 *
 * @example
 * ```ts
 * const records = parseKlog('starting\nI0412 10:00:00.000100       1 main.go:3] up\n').filter(isRecord);
 * console.log(records.map(({ source }) => source.file)); // [ 'main.go' ]
 * ```
 *
 * @category Entries
 */
export function isRecord(entry: KlogEntry): entry is KlogRecord {
  if (entry.kind === 'record') return true;
  // Without this, every item of `readLogs` would count as text, and the empty result would look like a healthy log.
  rejectNamedEntry(entry);
  return false;
}

/**
 * Returns a field as text: a string as it is, and any other value as JSON. Returns `null` if the entry has no such
 * field, even for a name such as `constructor` that every object inherits.
 *
 * @example
 * ```ts
 * const entries = parseKlog('I0412 10:00:00.000100       1 main.go:3] "Up" ports=[80,443]\n');
 * console.log(entries.map((entry) => fieldText(entry, 'ports'))); // [ '[80,443]' ]
 * ```
 *
 * @category Entries
 */
export function fieldText(entry: KlogEntry, key: string): string | null {
  if (!(entry as Partial<KlogEntry>).fields) rejectNamedEntry(entry);
  const value = Object.hasOwn(entry.fields, key) ? entry.fields[key] : undefined;
  if (value === undefined) return null;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Throws for `{ log, entry }`, which callers pass by mistake where its `entry` is meant. */
export function rejectNamedEntry(value: object): void {
  if ((value as Partial<NamedEntry>).entry === undefined) return;
  throw new TypeError('Expected an entry, but got { log, entry }. Use select(({ entry }) => entry, reducer).');
}

/**
 * Whether a header has this severity or a worse one. Use it in the `where` option.
 *
 * @example
 * ```ts
 * const errors = parseKlog(text, { where: (header) => isAtLeast(header, 'error') });
 * console.log(errors.length);
 * ```
 *
 * @category Entries
 */
export function isAtLeast(entry: RecordHeader, severity: Severity): boolean;
/**
 * Whether an entry is a record of this severity or a worse one. Where it is true, TypeScript narrows the entry to a
 * record. Where it is false, the entry may still be a milder record.
 *
 * @example
 * ```ts
 * for (const entry of parseKlog(text)) {
 *   if (isAtLeast(entry, 'error')) console.log(entry.source.file, entry.message);
 * }
 * ```
 */
export function isAtLeast(
  entry: KlogEntry,
  severity: Severity,
): entry is KlogRecord & {
  /** This property exists only as a type. It keeps TypeScript from ruling out a record where the test is false. */
  readonly '~isAtLeast': true;
};
/** Whether an entry or a header has this severity or a worse one. It is false for a text entry. */
// eslint-disable-next-line @typescript-eslint/unified-signatures -- the first match wins, so this one must come last
export function isAtLeast(entry: KlogEntry | RecordHeader, severity: Severity): boolean;
export function isAtLeast(entry: KlogEntry | RecordHeader, severity: Severity): boolean {
  const least = severityRank(severity);
  if (entry.severity) return severityRank(entry.severity) >= least;
  rejectNamedEntry(entry);
  return false;
}

/** Numbers the severities, from 0 for `'info'` up to 3 for `'fatal'`. */
export function severityRank(severity: Severity): number {
  const rank = SEVERITIES.indexOf(severity);
  if (rank < 0) {
    throw new RangeError(`severity must be 'info', 'warning', 'error' or 'fatal', but got ${describe(severity)}.`);
  }
  return rank;
}
