import { toDate, type KlogEntry, type Timestamp } from 'klog-parser';
import { exactTime } from '../lib/terminal.js';

export const WINDOW_FLAGS = { since: { type: 'string' }, until: { type: 'string' } } as const;

/** A year, a month and day, a clock and a zone, of which only the day or the clock must be there. */
const TIME =
  /^(?:(?:(\d{4})-)?((?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01]))(?:[T ]|$))?((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?)?(Z|[-+]\d\d:\d\d)?$/;

/**
 * Returns a test for entries, given in their logs' order: whether one is from `--since` up to `--until`. A line of
 * text, as of a panic, goes with its log's last record, and is kept if there is none. The parser's `where` would drop
 * it.
 */
export function createWindowTest({
  since,
  until,
}: {
  since?: string;
  until?: string;
}): (log: string, entry: KlogEntry) => boolean {
  if (since === undefined && until === undefined) return () => true;
  const hasBegun = since === undefined ? () => true : hasReached('--since', since);
  const hasEnded = until === undefined ? () => false : hasReached('--until', until);
  const logsOutside = new Set<string>();
  return (log, { timestamp, diagnostics }) => {
    if (timestamp === null) return diagnostics.length > 0 || !logsOutside.has(log);
    const isInside = hasBegun(timestamp) && !hasEnded(timestamp);
    if (isInside) logsOutside.delete(log);
    else logsOutside.add(log);
    return isInside;
  };
}

/** A time without a zone is set against the clocks as logged, which is how they are printed. */
function hasReached(flag: string, text: string): (time: Timestamp) => boolean {
  const [, year, day, clock, zone] = TIME.exec(text) ?? [];
  const epochMs = year === undefined || zone === undefined ? NaN : Date.parse(text.replace(' ', 'T'));
  if ((day === undefined && clock === undefined) || (zone !== undefined && Number.isNaN(epochMs))) {
    throw new Error(`${flag} takes a time such as 10:03, "04-12 10:03:30" or 2026-04-12T10:03:00Z, but got "${text}".`);
  }
  // A log that shows no year shows no zone either, and is taken to be in UTC.
  const inUtc = zone === undefined ? null : new Date(epochMs).toISOString().slice('yyyy-'.length, -'Z'.length);
  const bound = inUtc?.replace('T', ' ') ?? [day, clock].filter(Boolean).join(' ');
  return (timestamp) => {
    const time = withoutGuessedYear(timestamp);
    if (zone !== undefined && time.year !== null) return Number(toDate(time)) >= epochMs;
    if (year !== undefined && time.year !== null && time.year !== Number(year)) return time.year > Number(year);
    return exactTime(time).slice(day === undefined ? 'mm-dd '.length : 0) >= bound;
  };
}

/** A log that shows no year is dated by its file's mtime, which a copy changes. Clocks are compared without it. */
export function withoutGuessedYear(time: Timestamp): Timestamp {
  return time.yearFrom === 'reference'
    ? { ...time, year: null, epochMicros: null, yearFrom: null, zoneFrom: null }
    : time;
}
