import type { Source } from '../../model/entry.js';
import type { Json } from '../../model/fields.js';
import { YEAR_10000_EPOCH_MS } from '../../model/timestamp.js';
import type { Mark, Marks } from '../../model/token.js';
import { CLOSE_BRACE, COLON, COMMA, hasAt, OPEN_BRACE, QUOTE, skipSpaces, trimmedEnd } from '../characters.js';
import { addField, createPayload, type Payload } from '../fields/payload.js';
import { scanQuoted } from '../go-string.js';
import { parseSource, UNKNOWN_SOURCE } from '../header/caller.js';
import { scanJsonValue } from './value.js';

/** A line of `--logging-format=json`. */
export interface JsonRecord {
  readonly epochMs: number;
  readonly source: Source;
  /** Errors have none. */
  readonly verbosity: number | null;
  readonly payload: Payload;
  /** False if the line may be a collector's row: it has no `caller`, `v` or `err`, or has a collector's members. */
  readonly isCertain: boolean;
}

/** How component-base starts every line. */
export const JSON_RECORD_OPENING = '{"ts":';

/**
 * A smaller `ts` is in seconds, and a larger one in milliseconds. As milliseconds this is 1973, and as seconds the year
 * 5138.
 */
const MAX_TS_IN_SECONDS = 1e11;
const COLLECTOR_MARKS = ['date', 'time', 'timestamp', '@timestamp', 'logtag', '_p'];
/** The members that a collector adds to a record's own. */
export const COLLECTOR_MEMBERS = [...COLLECTOR_MARKS, 'stream', 'kubernetes', 'docker', 'log'];
const UNQUOTED_TS = /"ts": *[^" ]/;
const LOG_LEVEL = /debug|info|warn|error|fatal/i;

/** The members that the logger itself writes. A later member of the same name is the caller's field. */
interface OwnMembers {
  ts: number | null;
  caller: Source | null;
  msg: string | null;
  v: number | null;
}

/** Reads an object with a numeric `ts` and a string `msg`. */
export function scanJsonRecord(text: string, start: number, lineEnd: number, marks: Marks): JsonRecord | null {
  if (text.charCodeAt(start) !== OPEN_BRACE) return null;
  const end = trimmedEnd(text, start, lineEnd) - 1;
  if (end <= start || text.charCodeAt(end) !== CLOSE_BRACE) return null;

  // A record has a numeric `ts`, so other JSON need not be read.
  if (!hasAt(text, JSON_RECORD_OPENING, start) && !UNQUOTED_TS.test(text.slice(start, end))) return null;

  const payload = createPayload('');
  const own: OwnMembers = { ts: null, caller: null, msg: null, v: null };
  let at = start;
  let hasLoggerLevel = false;
  do {
    const keyStart = skipSpaces(text, at + 1, end);
    const key = scanQuoted(text, keyStart, end);
    if (key === null || text.charCodeAt(key.end) !== COLON) return null;
    // zap starts its lines with their level, which klog never does.
    if (key.value === 'level' && at === start) return null;
    const valueStart = skipSpaces(text, key.end + 1, end);
    const member = scanJsonValue(text, valueStart, end, payload);
    if (member === null) return null;
    if (key.value === 'level') hasLoggerLevel = !isLevelField(own, payload, member.value);
    // The logger's own numbers are numbers even when their fraction ends in 0.
    const isBareWord = typeof member.value === 'string' && text.charCodeAt(valueStart) !== QUOTE;
    const kind = takeOwnMember(
      own,
      key.value,
      isBareWord && (key.value === 'ts' || key.value === 'v') ? Number(member.value) : member.value,
    );
    if (kind === null) {
      addField(payload, key.value, member.value);
      marks?.push({ kind: 'key', start: keyStart, end: key.end });
    }
    marks?.push({ kind: kind ?? 'value', start: valueStart, end: member.end });
    at = skipSpaces(text, member.end, end);
  } while (at < end && text.charCodeAt(at) === COMMA);

  if (at < end || own.ts === null || own.msg === null || (hasLoggerLevel && own.v === null)) return null;
  const hasKlogMember = own.caller !== null || own.v !== null || Object.hasOwn(payload.fields, 'err');
  // klog's `pod` is an object, so this is a collector's row around some other text.
  if (!hasKlogMember && typeof payload.fields['pod'] === 'string') return null;
  payload.message = own.msg;
  return {
    epochMs: own.ts < MAX_TS_IN_SECONDS ? own.ts * 1000 : own.ts,
    source: own.caller ?? UNKNOWN_SOURCE,
    verbosity: own.v,
    payload,
    isCertain: hasKlogMember && !hasCollectorMembers(payload.fields),
  };
}

/**
 * Whether a member named `level` is a field of a klog error, and not another logger's level. It is if it follows
 * `caller` and `msg`, which klog writes first, and either follows `err` too or is not the name of a log level.
 */
function isLevelField({ caller, msg }: OwnMembers, { fields }: Payload, level: Json): boolean {
  return caller !== null && msg !== null && ('err' in fields || !LOG_LEVEL.test(JSON.stringify(level)));
}

/** Whether a collector has merged its own members into a record's, as Fluent Bit does with `Merge_Log`. */
export function hasCollectorMembers(members: Readonly<Record<string, unknown>>): boolean {
  const { kubernetes, stream } = members;
  if (typeof kubernetes === 'object' && kubernetes !== null) return true;
  // The kubelet logs a `stream` of its own.
  return (stream === 'stdout' || stream === 'stderr') && COLLECTOR_MARKS.some((name) => name in members);
}

/** Returns the member's token kind if it is one of the logger's own. */
function takeOwnMember(own: OwnMembers, key: string, value: Json): Mark['kind'] | null {
  if (key === 'ts' && own.ts === null && typeof value === 'number' && value >= 0 && value < YEAR_10000_EPOCH_MS) {
    own.ts = value;
    return 'time';
  }
  if (key === 'msg' && own.msg === null && typeof value === 'string') {
    own.msg = value;
    return 'message';
  }
  if (key === 'v' && own.v === null && typeof value === 'number' && Number.isFinite(value)) {
    own.v = value + 0;
    return 'severity';
  }
  const caller = key === 'caller' && own.caller === null && typeof value === 'string' ? parseSource(value) : null;
  if (caller === null) return null;
  own.caller = caller;
  return 'file';
}
