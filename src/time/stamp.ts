import { dateTimeOf, isInRange, type DateTime } from '../model/timestamp.js';
import { wallMs } from './calendar.js';
import { parseOffsetMs } from './zone.js';

/** A collector's time, if it has a year. */
export interface Stamp {
  readonly shown: DateTime;
  /** `null` if it names no zone. */
  readonly offsetMs: number | null;
  readonly minuteText: string;
  readonly offsetText: string;
}

const RFC_3339 = /^(\d{4})-(\d\d)-(\d\d)[Tt ](\d\d):(\d\d):(\d\d)(?:[.,](\d+))?([Zz]|[-+][\d:]+)?$/;
const STARTS_WITH_YEAR = /^\d{4}-/;
const ENDS_WITH_ZONE = /(?:[Zz]|:\d\d[.,\d]{0,20}[-+][\d:]{2,5})$/;
const DAY_AND_CLOCK = /^(\D{0,9}\d\d? )(\d\d:\d\d:\d\d(?:\.\d+)?)$/;
const MINUTE_LENGTH = '2024-04-12T10:09'.length;

/** Reads RFC 3339, which here may lack its zone. journald's `Apr 12 10:12:00` gives `null`. */
export function parseStamp(text: string): Stamp | null {
  const match = RFC_3339.exec(text);
  const shown = match && dateTimeOf(match);
  if (shown === null || !isInRange(shown)) return null;
  const offsetText = match?.[8] ?? '';
  return {
    shown,
    offsetMs: parseOffsetMs(offsetText.toUpperCase()),
    minuteText: text.slice(0, MINUTE_LENGTH),
    offsetText,
  };
}

export function isInMinute(text: string, { minuteText, offsetText }: Stamp): boolean {
  const hasSameZone = offsetText === '' ? !ENDS_WITH_ZONE.test(text) : text.endsWith(offsetText);
  return hasSameZone && text.endsWith(minuteText, MINUTE_LENGTH);
}

/** How much a collector's time tells: 1 for the year, 2 for the zone too. */
export function stampRank(text: string): number {
  return STARTS_WITH_YEAR.test(text) ? (ENDS_WITH_ZONE.test(text) ? 2 : 1) : 0;
}

/** Signed; `null` if they cannot be compared. Of two times without a year, one on another day is taken for a day later. */
export function msBetweenStamps(from: string, to: string): number | null {
  if (from === to) return 0;
  const [, fromDay, fromClock] = DAY_AND_CLOCK.exec(from) ?? [];
  const [, toDay, toClock] = DAY_AND_CLOCK.exec(to) ?? [];
  const gapMs =
    fromClock && toClock
      ? stampMs(`2000-01-0${toDay === fromDay ? 1 : 2} ${toClock}`) - stampMs(`2000-01-01 ${fromClock}`)
      : stampMs(to) - stampMs(from);
  return Number.isNaN(gapMs) ? null : gapMs;
}

function stampMs(text: string): number {
  const stamp = parseStamp(text);
  if (stamp === null) return NaN;
  return wallMs(stamp.shown.year, stamp.shown) + stamp.shown.microsecond / 1000 - (stamp.offsetMs ?? 0);
}
