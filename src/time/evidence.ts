import { dateTimeOf, isInRange, type DateTime } from '../model/timestamp.js';
import { wallMs } from './calendar.js';
import { parseOffsetMs } from './zone.js';

/** A collector's time, to the minute, which is enough to tell the year and the zone. */
export interface CollectorTime {
  readonly minuteText: string;
  readonly offsetText: string;
  readonly shown: DateTime;
  readonly epochMs: number;
}

const COLLECTOR_TIME = /^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(?:[.,](\d+))?(Z|[-+][\d:]+)$/;
const PREAMBLE = /^\s*Log file created at: (\d{4})\/(\d\d)\/(\d\d) (\d\d):(\d\d):(\d\d)/;

/** Reads an envelope's time if it is absolute. journald's `Apr 12 10:12:00` is not. */
export function parseCollectorTime(text: string): CollectorTime | null {
  const match = COLLECTOR_TIME.exec(text);
  const shown = validDateTime(match);
  const offsetText = match?.[8] ?? '';
  const offsetMs = parseOffsetMs(offsetText);
  if (shown === null || offsetMs === null) return null;
  const minuteText = text.slice(0, '2024-04-12T10:09'.length);
  return { minuteText, offsetText, shown, epochMs: wallMs(shown.year, { ...shown, second: 0 }) - offsetMs };
}

export function isInMinute(text: string, { minuteText, offsetText }: CollectorTime): boolean {
  return text.endsWith(minuteText, minuteText.length) && text.endsWith(offsetText);
}

/** Reads the first line of a file that klog wrote itself. */
export function parsePreamble(line: string): DateTime | null {
  return validDateTime(PREAMBLE.exec(line));
}

function validDateTime(match: RegExpExecArray | null): DateTime | null {
  const time = match && dateTimeOf(match);
  return time !== null && isInRange(time) ? time : null;
}
