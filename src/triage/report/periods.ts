import { formatClock, formatTimeOfDay } from '../../format/time.js';
import type { TimeRange, Timestamp } from '../../index.js';
import { gapMs } from '../time.js';

const STRIP_CELLS = 20;

/** As logged. The day is left out if the whole `span` lies in one, and the year always: it may be a guess. */
export function period(range: TimeRange | null, span: TimeRange | null): string {
  if (range === null) return 'time unknown';
  const { start, end } = range;
  const isOneDay = span !== null && dayOf(span.start) === dayOf(span.end) && dayOf(span.start) === dayOf(start);
  const from = isOneDay ? clockOf(start) : `${dayOf(start)} ${clockOf(start)}`;
  if (dayOf(start) !== dayOf(end)) return `${from} to ${dayOf(end)} ${clockOf(end)}`;
  return clockOf(start) === clockOf(end) ? from : `${from} to ${clockOf(end)}`;
}

function dayOf(time: Timestamp): string {
  return formatClock(time).slice(0, 'mm-dd'.length);
}

function clockOf(time: Timestamp): string {
  return formatTimeOfDay(time).slice(0, 'hh:mm:ss'.length);
}

/** Blocks that show when something was logged, over the span of all the logs. */
export function strip(episodes: readonly TimeRange[], { start, durationMs }: TimeRange): string {
  const cellOf = (time: Timestamp): number =>
    Math.max(0, Math.min(STRIP_CELLS - 1, Math.floor((STRIP_CELLS * gapMs(start, time)) / (durationMs || 1))));
  const cells = Array<string>(STRIP_CELLS).fill('·');
  for (const episode of episodes) cells.fill('▇', cellOf(episode.start), cellOf(episode.end) + 1);
  return cells.join('');
}
