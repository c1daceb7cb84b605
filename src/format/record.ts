import { rejectNamedEntry, severityRank, type KlogRecord, type Severity, type Source } from '../model/entry.js';
import type { Fields } from '../model/fields.js';
import { isInRange, type WallClock } from '../model/timestamp.js';
import type { Trace } from '../model/trace.js';
import { checkNumber, describe } from '../support/arguments.js';
import { PID_COLUMNS } from '../syntax/header/caller.js';
import { scanHeader } from '../syntax/header/header.js';
import { indentForgeries, padQuotedHeaders } from './forgery.js';
import { formatStructured } from './structured.js';
import { formatTimeOfDay, pad } from './time.js';
import { formatTrace } from './trace.js';

/** What {@link formatKlog} needs. Every {@link KlogRecord} is one. */
export interface RecordInit {
  readonly severity: Severity;
  readonly timestamp: WallClock;
  readonly source: Source;
  readonly message: string;
  /** Default: 1. */
  readonly pid?: number | null | undefined;
  /** Default: `'structured'` if there are fields, else `'printf'`. */
  readonly format?: KlogRecord['format'] | undefined;
  readonly fields?: Fields | undefined;
  /** Written in place of `message`. */
  readonly trace?: Trace | null | undefined;
}

/**
 * Writes a record as today's klog would, ending in a newline. It never reads `raw`. Set
 * `trace: null` for `message` to be written. A record with fields, or in `'json'` format, is
 * written as structured. The text parses back to the same header, message, fields and trace, apart from
 * what klog cannot hold (the docs list it). User text cannot forge a second record: a later
 * line of a printf message that reads as a header is indented.
 *
 * @example
 * ```ts
 * const redacted = parseKlog(text)
 *   .filter(isRecord)
 *   .map((record) => formatKlog({ ...record, fields: { ...record.fields, token: undefined } }));
 * console.log(redacted.join(''));
 * ```
 *
 * @throws RangeError for what cannot be written at all, such as a key with a newline.
 */
export function formatKlog(record: RecordInit): string {
  checkShape(record);
  const pid = record.pid ?? 1;
  const header = formatHeader(record, pid);
  const body = formatBody(record);
  const guarded = String(pid).length < PID_COLUMNS ? body : padQuotedHeaders(body);
  return header + guarded + (guarded.endsWith('\n') ? '' : '\n');
}

function formatBody({ message, format, fields = {}, trace }: RecordInit): string {
  if (trace) return formatTrace(trace);
  const isStructured =
    format === 'structured' || format === 'json' || Object.values(fields).some((value) => value !== undefined);
  return (isStructured ? null : indentForgeries(message)) ?? formatStructured(message, fields);
}

function formatHeader({ severity, timestamp, source }: RecordInit, pid: number): string {
  const { month, day, hour, minute, second, microsecond } = timestamp;
  if (![month, day, hour, minute, second, microsecond].every(Number.isInteger) || !isInRange(timestamp)) {
    throw new RangeError(
      'timestamp must have a whole month (1 to 12), day, hour, minute, second and microsecond, each in range.',
    );
  }
  checkNumber('pid', pid, 'a whole number from 0', isWhole);
  checkNumber('source.line', source.line, 'a whole number from 0', isWhole);
  const letter = 'IWEF'.charAt(severityRank(severity));
  const caller = `${String(pid).padStart(PID_COLUMNS)} ${source.file}:${source.line}`;
  const header = `${letter}${pad(month)}${pad(day)} ${formatTimeOfDay(timestamp)} ${caller}] `;
  const readBack = scanHeader(header, 0, header.length)?.caller.source.file;
  if (readBack === undefined || readBack !== source.file || readBack.includes('\r')) {
    const limits = 'a one-line source.file of 1 to 255 characters, a line of up to 10 digits and a pid of up to 20';
    throw new RangeError(`A header needs ${limits}, but got ${describe(caller)}.`);
  }
  return header;
}

function isWhole(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

function checkShape(record: Partial<RecordInit> | null | undefined): void {
  if (record?.timestamp && record.source && typeof record.message === 'string') return;
  rejectNamedEntry(record ?? {});
  throw new TypeError(
    'formatKlog needs a record with a severity, timestamp, source and message. For a text entry, write its `raw`.',
  );
}
