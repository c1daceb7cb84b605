import { isInRange, type DateTime } from '../model/timestamp.js';
import { wallMs } from './calendar.js';
import { parseOffsetMs } from './zone.js';

/** A collector's time, to the second. */
export interface CollectorTime {
  readonly shown: DateTime;
  readonly epochMs: number;
}

const COLLECTOR_TIME = /^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(?:[.,]\d+)?(Z|[-+][\d:]+)$/;
const PREAMBLE = /^\s*Log file created at: (\d{4})\/(\d\d)\/(\d\d) (\d\d):(\d\d):(\d\d)/;

/** Reads an envelope's time if it is absolute. journald's `Apr 12 10:12:00` is not. */
export function parseCollectorTime(text: string): CollectorTime | null {
  const match = COLLECTOR_TIME.exec(text);
  const shown = match && toDateTime(match);
  const offsetMs = parseOffsetMs(match?.[7] ?? '');
  return shown === null || offsetMs === null ? null : { shown, epochMs: wallMs(shown.year, shown) - offsetMs };
}

/** Reads the first line of a file that klog wrote itself. */
export function parsePreamble(line: string): DateTime | null {
  const match = PREAMBLE.exec(line);
  return match && toDateTime(match);
}

function toDateTime([, year, month, day, hour, minute, second]: RegExpExecArray): DateTime | null {
  const time = {
    year: Number(year),
    month: Number(month),
    day: Number(day),
    hour: Number(hour),
    minute: Number(minute),
    second: Number(second),
    microsecond: 0,
  };
  return isInRange(time) ? time : null;
}
