import type { WallClock } from '../model/timestamp.js';

export function pad(value: number, digits = 2): string {
  return String(value).padStart(digits, '0');
}

/**
 * Writes the date and time as they were logged, such as `04-28 04:55:21.398947`. It works for a record that has no
 * year.
 *
 * @example
 * ```ts
 * for (const { timestamp } of parseKlog(text).filter(isRecord)) {
 *   console.log(toIsoString(timestamp) ?? formatClock(timestamp));
 * }
 * ```
 *
 * @category Time
 */
export function formatClock(clock: WallClock): string {
  return `${pad(clock.month)}-${pad(clock.day)} ${formatTimeOfDay(clock)}`;
}

/** Writes the time of day as `04:55:21.398947`. */
export function formatTimeOfDay({ hour, minute, second, microsecond }: WallClock): string {
  return `${pad(hour)}:${pad(minute)}:${pad(second)}.${pad(microsecond, 6)}`;
}

const NANOS_PER_SECOND = 1e9;

/** Writes a duration as Go does: `850µs`, `1.5ms`, `3m3.07s`. */
export function formatDuration(durationMs: number): string {
  const nanos = Math.round(Math.abs(durationMs) * 1e6);
  if (nanos === 0) return '0s';
  const sign = durationMs < 0 ? '-' : '';
  if (nanos < 1e3) return `${sign}${nanos}ns`;
  if (nanos < 1e6) return `${sign}${decimal(nanos, 3)}µs`;
  if (nanos < NANOS_PER_SECOND) return `${sign}${decimal(nanos, 6)}ms`;
  const minutes = Math.floor(nanos / (60 * NANOS_PER_SECOND));
  const hoursText = minutes >= 60 ? `${Math.floor(minutes / 60)}h` : '';
  const minutesText = minutes > 0 ? `${minutes % 60}m` : '';
  return `${sign}${hoursText}${minutesText}${decimal(nanos % (60 * NANOS_PER_SECOND), 9)}s`;
}

function decimal(value: number, places: number): string {
  return (value / 10 ** places).toFixed(places).replace(/\.?0*$/, '');
}
