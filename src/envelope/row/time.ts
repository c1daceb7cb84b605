import { YEAR_10000_EPOCH_MS } from '../../model/timestamp.js';
import { ANY_RFC_3339 } from '../rfc3339.js';

/** A collector's time. */
export interface RowTime {
  /** As written; RFC 3339 if it was a number or a Date. */
  readonly time: string;
  /** RFC 3339 with every digit that was written, and without an offset if the zone is unknown. */
  readonly stamp: string;
}

const PLAIN_TIME = /* @__PURE__ */ new RegExp(`^${ANY_RFC_3339}$`);
// Fluentd puts a space before the offset, Go adds the zone's name to it, PostgreSQL cuts it to hours, and BigQuery writes ` UTC`.
const TEXT_TIME = /* @__PURE__ */ new RegExp(
  `^(${ANY_RFC_3339})(?: ?([-+]\\d\\d(?::?\\d\\d)?)(?: [A-Z]{3,5})?| (UTC|GMT))?$`,
);
const EPOCH = /^([1-9]\d{8,19})(?:\.(\d{1,20}))?$/;
/** The Azure portal's `3/7/2024, 9:59:58.120 PM`. */
const US_TIME = /^(\d\d?)\/(\d\d?)\/(\d{4}),? (\d\d?)(:\d\d:\d\d(?:\.\d{1,9})?)\s([AP])M$/;

const MIN_EPOCH_SECONDS = 1e8;
const TIME_START = /^(?:[1-9]\d{8}|\d{4}-\d\d-\d\d[T ]\d|\d.{9,30}\s[AP]M$)/;

/** A quick test, which lets a row's worse times go unread. OpenTelemetry writes 0 for a time that it lacks. */
export function looksLikeTime(value: unknown): boolean {
  return typeof value === 'string'
    ? TIME_START.test(value)
    : (typeof value === 'number' || typeof value === 'bigint') && value >= MIN_EPOCH_SECONDS;
}

/** Reads a time in any form that collectors write. `isUtc` says that a time without a zone is in UTC. */
export function readTime(value: string | number | bigint | undefined, isUtc = false): RowTime | undefined {
  const written = String(value);
  if (!isUtc && PLAIN_TIME.test(written)) return { time: written, stamp: written };
  const [, dateTime = fromUsTime(written), offset = '', name] = TEXT_TIME.exec(written) ?? [];
  if (dateTime === undefined) return fromEpoch(written);
  const isZoneNamed = name !== undefined || (isUtc && offset === '' && !/[-+Z]/.test(dateTime.slice(10)));
  return { time: written, stamp: dateTime + (isZoneNamed ? 'Z' : offset) };
}

function fromUsTime(written: string): string | undefined {
  const [, month = '', day = '', year, hour, rest = '', half] = US_TIME.exec(written) ?? [];
  const pad = (part: string | number): string => String(part).padStart(2, '0');
  return year && `${year}-${pad(month)}-${pad(day)}T${pad((Number(hour) % 12) + (half === 'P' ? 12 : 0))}${rest}`;
}

/** Rows come in time order, and `toISOString` costs as much as the rest of a row. */
let lastSecond = { digits: '', text: '' };

/** Up to 11 digits are seconds, and each three more make the unit a thousand times finer. */
function fromEpoch(written: string): RowTime | undefined {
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
