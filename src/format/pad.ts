import type { WallClock } from '../model/timestamp.js';

export function pad(value: number, digits = 2): string {
  return String(value).padStart(digits, '0');
}

/** `04:55:21.398947` */
export function formatClock({ hour, minute, second, microsecond }: WallClock): string {
  return `${pad(hour)}:${pad(minute)}:${pad(second)}.${pad(microsecond, 6)}`;
}
