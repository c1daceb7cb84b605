import { withoutColors } from '../envelope/color.js';
import { readTime } from '../envelope/time.js';
import { isRecord, type KlogEntry, type KlogRecord, type TextEntry } from '../model/entry.js';
import type { Timestamp } from '../model/timestamp.js';
import { BARE_LEVEL, LOGGER_LINES, type LoggerShape } from '../syntax/loggers.js';
import { utcDateTime } from '../time/calendar.js';
import { instantOfStamp, timestampOfStamp } from '../time/stamp.js';
import { undated } from '../time/timestamps.js';
import { readLevelled } from './levelled.js';
import { readMembers, type LoggerLine } from './logger-line.js';
import { readJsonObject, readLogfmt } from './pairs.js';

const READERS: Record<LoggerShape, (line: string) => LoggerLine | null> = {
  json: (line) => readMembers(readJsonObject(line) ?? {}),
  logfmt: (line) => readMembers(readLogfmt(line) ?? {}),
  levelled: readLevelled,
};

/**
 * Turns a line that another logger wrote into a record in the format `'foreign'`, so that every reducer takes it. It
 * reads zap, logrus, slog, zerolog, logfmt, and lines that have a level in a fixed place. Any other entry comes back as
 * it is.
 *
 * The record keeps the entry's `raw`, position and envelope. A line with no time of its own takes its collector's time,
 * and stays a text entry if there is none.
 *
 * @example
 * ```ts
 * const entries = parseKlog('time="2026-04-12T10:00:01Z" level=error msg="Pull failed" tries=3\n');
 * console.log(run(entries.map(parseForeign), countBySeverity()).error); // 1
 * ```
 *
 * @category Entries
 */
export function parseForeign(entry: KlogEntry): KlogEntry {
  return isRecord(entry) ? entry : (readForeign(entry, null) ?? entry);
}

/** As `parseForeign`, but a line that has no time takes `fallbackTime`, and `null` means that the entry stays text. */
export function readForeign(entry: TextEntry, fallbackTime: Timestamp | null): KlogRecord | null {
  if (entry.format === 'blank') return null;
  const text = wholeLineOf(entry);
  const shape = LOGGER_LINES.find((row) => row[1].test(text))?.[0] ?? (BARE_LEVEL.test(text) && 'levelled');
  const line = shape === false ? null : READERS[shape](text);
  const timestamp = line && (ownTime(line.time) ?? collectorTime(entry.envelope?.time ?? null) ?? fallbackTime);
  if (line === null || timestamp === null) return null;
  const { severity, source, message, fields } = line;
  // Spreading the entry would be shorter, but it is much slower.
  return {
    kind: 'record',
    format: 'foreign',
    severity,
    verbosity: null,
    timestamp,
    pid: null,
    source,
    message,
    fields,
    trace: null,
    envelope: entry.envelope,
    diagnostics: entry.diagnostics,
    lineNumber: entry.lineNumber,
    offset: entry.offset,
    raw: entry.raw,
  };
}

/** The parser takes a time at the start of a line for a collector's. Before a level in capitals, it is the logger's. */
function wholeLineOf({ message, envelope }: TextEntry): string {
  const text = withoutColors(message).trim();
  const isOwnTime = envelope?.formats.at(-1) === 'timestamp' && /^[A-Z]{4,7}\s/.test(text);
  return isOwnTime ? `${envelope.time ?? ''} ${text}` : text;
}

function ownTime(written: string | null): Timestamp | null {
  if (written === null) return null;
  // zap's console writes an epoch with an exponent.
  const stamp = readTime(written.endsWith('e+09') ? String(Number(written)) : written)?.stamp;
  return timestampOfStamp(stamp ?? '', 'record');
}

/** journald's time has no year. */
export function collectorTime(written: string | null): Timestamp | null {
  if (written === null) return null;
  const timestamp = timestampOfStamp(readTime(written)?.stamp ?? '', 'envelope');
  const instant = timestamp === null ? instantOfStamp(written) : null;
  return instant === null ? timestamp : undated(utcDateTime(instant.wholeMs + instant.fractionMs));
}
