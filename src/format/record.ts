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

/**
 * What {@link formatKlog} needs to write a record. You can pass any {@link KlogRecord}, or build one of these by hand.
 *
 * @category Writing records
 */
export interface RecordInit {
  /** The severity, which becomes the header's first letter. */
  readonly severity: Severity;
  /** The date and time for the header, which has no year and no zone. */
  readonly timestamp: WallClock;
  /** The file and line for the header. */
  readonly source: Source;
  /** The message, without quotes or escapes. */
  readonly message: string;
  /** The process id for the header. If it is missing or `null`, 1 is written. */
  readonly pid?: number | null | undefined;
  /** With `'structured'` or `'json'`, the message is written in quotes even if there are no fields. */
  readonly format?: KlogRecord['format'] | undefined;
  /** The `key=value` pairs to write after the message. A pair whose value is `undefined` is left out. */
  readonly fields?: Fields | undefined;
  /** A Trace block, which is written in place of `message` and `fields`. */
  readonly trace?: Trace | null | undefined;
}

/**
 * Writes a record as today's klog would, with a final newline. It never reads `raw`. A record that has fields, or is in
 * the `'json'` format, is written as a structured record. If the record has a `trace`, that is written in place of
 * `message`.
 *
 * The text parses back to the same header, message, fields and trace, apart from what klog cannot hold, which
 * `docs/records.md` lists. A message cannot forge a second record: if one of its later lines would read as a header,
 * that line is indented.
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
 * @category Writing records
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
