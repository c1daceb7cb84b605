import { describe } from '../support/arguments.js';
import type { Diagnostic } from './diagnostic.js';
import type { Envelope } from './envelope.js';
import type { Fields } from './fields.js';
import type { Timestamp } from './timestamp.js';
import type { Trace } from './trace.js';

/** A record, or a line that is not klog. Both have the same properties, so `entry.severity` needs no narrowing. */
export type KlogEntry = KlogRecord | TextEntry;

/** What every entry says about its text and its place in the input. */
export interface EntryBase {
  /** The key=value pairs of a structured record; otherwise empty. */
  readonly fields: Fields;
  /** What a log collector put around the entry's first line. */
  readonly envelope: Envelope | null;
  /** What was damaged. Empty for well-formed input, collapsed input included. */
  readonly diagnostics: readonly Diagnostic[];
  /** One-based line of the input on which the entry starts. */
  readonly lineNumber: number;
  /** Where it starts in the decoded input, in UTF-16 code units. */
  readonly offset: number;
  /** The entry's exact input, with envelopes and line ends. */
  readonly raw: string;
}

/** One logging call. */
export interface KlogRecord extends EntryBase {
  readonly kind: 'record';
  /**
   * `key=value` inside a `'printf'` message is prose. `'json'` is `--logging-format=json`. Only `parseForeign` gives
   * `'foreign'`.
   */
  readonly format: 'printf' | 'structured' | 'json' | 'foreign' | (string & {});
  readonly severity: Severity;
  /** The `V(n)` level, which only the JSON format records. */
  readonly verbosity: number | null;
  readonly timestamp: Timestamp;
  /** `null` in ktesting's records and in the JSON format. */
  readonly pid: number | null;
  readonly source: Source;
  /** Unquoted and without fields when structured; the first line of a Trace block; no trailing blank lines. */
  readonly message: string;
  readonly trace: Trace | null;
}

/** What is known of a record before its body is read. Valid only during the call. */
export type RecordHeader = Pick<KlogRecord, 'severity' | 'timestamp' | 'pid' | 'source' | 'envelope'>;

/** An entry, and the name of the one program's log that it belongs to. */
export interface NamedEntry {
  readonly log: string;
  readonly entry: KlogEntry;
  /** Where it was read. */
  readonly file?: string | undefined;
  /** `null` if the entry's `lineNumber` is not the file's, as in a document or a log that was reversed. */
  readonly line?: number | null | undefined;
}

/** One line that is not klog: part of a Go panic, another logger's output, a title, a blank. */
export interface TextEntry extends EntryBase {
  readonly kind: 'text';
  /** A best guess, which may improve between versions. */
  readonly format: 'blank' | 'go-panic' | 'trace-fragment' | 'unknown' | (string & {});
  readonly severity: null;
  readonly verbosity: null;
  readonly timestamp: null;
  readonly pid: null;
  readonly source: null;
  /** The line without its envelope or line end. */
  readonly message: string;
  readonly trace: null;
}

/** The header's first letter: `I`, `W`, `E` or `F`. */
export type Severity = 'info' | 'warning' | 'error' | 'fatal';

/** The call site. When unknown it is `???:1`, which is what klog itself writes. */
export interface Source {
  readonly file: string;
  readonly line: number;
}

/** Mildest first. */
const SEVERITIES: readonly Severity[] = ['info', 'warning', 'error', 'fatal'];

/** Narrows an entry to a record, as in `entries.filter(isRecord)`. */
export function isRecord(entry: KlogEntry): entry is KlogRecord {
  if (entry.kind === 'record') return true;
  // An item of `readLogs` would pass for text, and the empty result would look healthy.
  rejectNamedEntry(entry);
  return false;
}

/** A field as text: a string as it is, other values as JSON, `null` if absent or inherited. */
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

/** True for a record of this severity or worse. */
export function isAtLeast(entry: RecordHeader, severity: Severity): boolean;
/**
 * True for a record of this severity or worse. Where it is true, the entry's type narrows to a record. Where it is false,
 * the entry may still be a milder record: `'~isAtLeast'` exists only as a type, and keeps TypeScript from ruling that out.
 *
 * @example
 * ```ts
 * for (const entry of parseKlog(text)) {
 *   if (isAtLeast(entry, 'error')) console.log(entry.source.file, entry.message);
 * }
 * ```
 */
export function isAtLeast(entry: KlogEntry, severity: Severity): entry is KlogRecord & { readonly '~isAtLeast': true };
/** True for a record of this severity or worse. */
// eslint-disable-next-line @typescript-eslint/unified-signatures -- the first match wins, so this one must come last
export function isAtLeast(entry: KlogEntry | RecordHeader, severity: Severity): boolean;
export function isAtLeast(entry: KlogEntry | RecordHeader, severity: Severity): boolean {
  const least = severityRank(severity);
  if (entry.severity) return severityRank(entry.severity) >= least;
  rejectNamedEntry(entry);
  return false;
}

/** 0 for `'info'`, up to 3 for `'fatal'`. */
export function severityRank(severity: Severity): number {
  const rank = SEVERITIES.indexOf(severity);
  if (rank < 0) {
    throw new RangeError(`severity must be 'info', 'warning', 'error' or 'fatal', but got ${describe(severity)}.`);
  }
  return rank;
}
