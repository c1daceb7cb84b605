import { YEAR_10000_EPOCH_MS } from '../model/timestamp.js';
import { findHeader, scanHeader } from '../syntax/header/header.js';
import { MONTH_NAMES } from '../syntax/trace/head.js';

/** A time as Go and systemd write it. Older systemd leaves the offset's colon out. */
export const RFC_3339 = '\\d\\d\\d\\d-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,20})?(?:Z|[-+]\\d\\d:?\\d\\d)';

/** The same as log stores write it: the `T` may be a space, and the offset may be missing. */
export const ANY_RFC_3339 = '\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,20})?(?:Z|[-+]\\d\\d:?\\d\\d)?';

export const LEADING_TIME = /* @__PURE__ */ new RegExp(`${RFC_3339}(?= |$)`, 'y');

/** The time that is the line's first word. */
export function leadingTime(line: string): string | null {
  LEADING_TIME.lastIndex = 0;
  return LEADING_TIME.test(line) ? line.slice(0, LEADING_TIME.lastIndex) : null;
}

/** A collector's time. */
interface CollectorTime {
  /** As written; RFC 3339 if it was a number or a Date. */
  readonly time: string;
  /** RFC 3339 with every digit that was written, and without an offset if the zone is unknown. */
  readonly stamp: string;
}

const PLAIN_TIME = /* @__PURE__ */ new RegExp(`^${ANY_RFC_3339}$`);
// Fluentd puts a space before the offset, Go adds the zone's name to it, PostgreSQL shortens it to hours, and BigQuery
// writes ` UTC`.
const TEXT_TIME = /* @__PURE__ */ new RegExp(
  `^(${ANY_RFC_3339})(?: ?([-+]\\d\\d(?::?\\d\\d)?)(?: [A-Z]{3,5})?| (UTC|GMT))?$`,
);
const EPOCH = /^([1-9]\d{8,19})(?:\.(\d{1,20}))?$/;
/** A time for people: Azure's `3/7/2024, 9:59:58.120 PM`, `07.03.2024 21:59`, Kibana's `Mar 7, 2024 @ 21:59:58`. */
const LOCAL_TIME =
  /^(?:(\d\d?)[/.](\d\d?)[/.]|([A-Z][a-z]{2}) (\d\d?), )(\d{4})(?:,| @)? (\d\d?)(:\d\d)(:\d\d(?:[.,]\d{1,9})?)?(?:\s([AP]M|[ap]m))?$/;

const MIN_EPOCH_SECONDS = 1e8;
const TIME_START = /^(?:[1-9]\d{8}|\d{4}-\d\d-\d\d[T ]\d|(?:\d\d?[/.]\d\d?[/.]|[A-Z][a-z]{2} \d\d?, )\d{4},? )/;

/**
 * A quick test, so that only the best of a row's times has to be parsed. It refuses 0, which OpenTelemetry writes for a
 * missing time.
 */
export function looksLikeTime(value: unknown): boolean {
  return typeof value === 'string'
    ? TIME_START.test(value)
    : (typeof value === 'number' || typeof value === 'bigint') && value >= MIN_EPOCH_SECONDS;
}

/** Reads a time in any form that collectors write. `isUtc` says that a time without a zone is in UTC. */
export function readTime(written = '', isUtc = false, isDayFirst?: boolean): CollectorTime | undefined {
  if (!isUtc && PLAIN_TIME.test(written)) return { time: written, stamp: written };
  const [, dateTime = fromLocalTime(written, isDayFirst), offset = '', name] = TEXT_TIME.exec(written) ?? [];
  if (dateTime === undefined) return fromEpoch(written);
  const isZoneNamed = name !== undefined || (isUtc && offset === '' && !/[-+Z]/.test(dateTime.slice(10)));
  return { time: written, stamp: dateTime + (isZoneNamed ? 'Z' : offset) };
}

/** Whether a row's date has the day before the month, if a number over 12 or the row's header tells. */
export function showsDayFirst({ time = '', text = '' }: { time?: string; text?: string }): boolean | undefined {
  const [, first = NaN, second = NaN] = LOCAL_TIME.exec(time)?.map(Number) ?? [];
  if (Number.isNaN(first) || first === second) return undefined;
  if (first > 12 || second > 12) return first > 12;
  const header = scanHeader(text, Math.max(0, findHeader(text)), text.length);
  if (header?.day === first && header.month === second) return true;
  return header?.month === first && header.day === second ? false : undefined;
}

function fromLocalTime(written: string, isDayFirst: boolean | undefined): string | undefined {
  const [, first, second, monthName, dayOfName, year, hour, minute = '', rest = ':00', half] =
    LOCAL_TIME.exec(written) ?? [];
  if (year === undefined) return undefined;
  // With no other evidence, AM or PM in capitals suggests the American order, which has the month first.
  const [month, day] = (isDayFirst ?? !half?.endsWith('M')) ? [second, first] : [first, second];
  const pad = (part: string | number | undefined): string => String(part).padStart(2, '0');
  const hours = half === undefined ? hour : (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0);
  const date = `${year}-${pad(month ?? MONTH_NAMES.indexOf(monthName ?? '') + 1)}-${pad(day ?? dayOfName)}`;
  return `${date}T${pad(hours)}${minute}${rest}`;
}

/**
 * The latest second that was formatted. Neighbouring rows often share it, and `toISOString` costs as much as the rest
 * of a row.
 */
let lastSecond = { digits: '', text: '' };

/** Up to 11 digits are seconds, and each three more make the unit a thousand times finer. */
function fromEpoch(written: string): CollectorTime | undefined {
  const [, whole, decimals = ''] = EPOCH.exec(written) ?? [];
  if (whole === undefined) return undefined;
  const secondsEnd = whole.length - 3 * Math.min(3, Math.floor(whole.length / 3) - 3);
  const digits = whole.slice(0, secondsEnd);
  if (digits !== lastSecond.digits) {
    const epochMs = Number(digits) * 1000;
    if (epochMs >= YEAR_10000_EPOCH_MS) return undefined;
    lastSecond = { digits, text: new Date(epochMs).toISOString().slice(0, -'.000Z'.length) };
  }
  const stamp = `${lastSecond.text}.${(whole.slice(secondsEnd) + decimals).padEnd(3, '0')}Z`;
  return { time: stamp, stamp };
}
