import { elapsedMs, type TimeRange, type Timestamp } from '../index.js';
import { undated } from '../time/timestamps.js';

/** A log that shows no year is dated by its file's mtime, which a copy changes. */
export function withoutGuessedYear(time: Timestamp): Timestamp {
  return time.yearFrom === 'reference' ? undated(time) : time;
}

/** As `elapsedMs`, but trusts no guessed year. */
export function gapMs(from: Timestamp, to: Timestamp): number {
  return elapsedMs(withoutGuessedYear(from), withoutGuessedYear(to));
}

export function toRange(start: Timestamp, end: Timestamp): TimeRange {
  return { start, end, durationMs: Math.max(0, gapMs(start, end)) };
}

/** From the earliest start to the latest end. */
export function spanOf(ranges: readonly (TimeRange | null)[]): TimeRange | null {
  return ranges.reduce((span, range) => {
    if (span === null || range === null) return span ?? range;
    const start = gapMs(span.start, range.start) < 0 ? range.start : span.start;
    return toRange(start, gapMs(span.end, range.end) > 0 ? range.end : span.end);
  }, null);
}
