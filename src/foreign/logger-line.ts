import type { Severity, Source } from '../model/entry.js';
import { setField, type Fields, type Json } from '../model/fields.js';
import { parseSource, UNKNOWN_SOURCE } from '../syntax/header/caller.js';

/** What another logger's line says, whatever its shape. */
export interface LoggerLine {
  readonly severity: Severity;
  /** As written; `null` if the line has none. */
  readonly time: string | null;
  readonly source: Source;
  readonly message: string;
  readonly fields: Fields;
}

/**
 * Levels in full, in logrus's four letters and in capnslog's one. slog adds steps, as in `INFO+2`, and zap names a
 * verbosity `Level(-2)`. nginx goes on after `crit` and `alert`, so those are errors.
 */
const LEVELS: readonly (readonly [Severity, RegExp])[] = [
  ['info', /^(?:info|debug?|trace?|notice|[idtn]|level\(-\d+\))(?:[-+]\d+)?$/i],
  ['warning', /^(?:warn(?:ing)?|w)(?:\+\d+)?$/i],
  ['error', /^(?:err(?:or?)?|crit(?:ical)?|alert|e)(?:\+\d+)?$/i],
  ['fatal', /^(?:fatal?|d?panic?|emerg|c)$/i],
];

export function severityOf(level: Json | undefined): Severity | null {
  return (typeof level === 'string' ? LEVELS.find(([, names]) => names.test(level))?.[0] : null) ?? null;
}

/** The keys under which loggers write their own members. The first that a line has is the logger's. */
const OWN_KEYS = {
  level: ['level', 'severity', 'lvl'],
  time: ['ts', 'time', 'timestamp', '@timestamp', 't'],
  message: ['msg', 'message'],
  caller: ['caller', 'source', 'file'],
};

/** Reads a line of JSON or logfmt, in which the logger's own members stand among the caller's fields. */
export function readMembers(members: Fields): LoggerLine | null {
  const keyOf = (keys: readonly string[]): string => keys.find((key) => members[key] !== undefined) ?? '';
  const [levelKey, timeKey, messageKey] = [keyOf(OWN_KEYS.level), keyOf(OWN_KEYS.time), keyOf(OWN_KEYS.message)];
  const severity = severityOf(members[levelKey]);
  // zerolog and go-kit may write an error with no message.
  if (severity === null || (messageKey === '' && keyOf(['err', 'error']) === '')) return null;

  const callerKey = OWN_KEYS.caller.find((key) => sourceOf(members[key]) !== null) ?? '';
  const fields: Record<string, Json | undefined> = {};
  for (const key of Object.keys(members)) {
    const isOwn = key === levelKey || key === timeKey || key === messageKey || key === callerKey;
    if (key === '' || !isOwn) setField(fields, key, members[key]);
  }
  return {
    severity,
    time: timeKey === '' ? null : textOf(members[timeKey]),
    source: sourceOf(members[callerKey]) ?? UNKNOWN_SOURCE,
    message: messageKey === '' ? '' : textOf(members[messageKey]),
    fields,
  };
}

function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** An address such as `10.0.0.1:443` looks like a call site, but has no file's extension. */
const CALL_SITE = /\.(?:go|rs|py|c|cc|cpp|java|js|ts):\d{1,10}$/;

/** Most loggers write `file:line`, and slog's JSON an object. */
function sourceOf(caller: Json | undefined): Source | null {
  if (typeof caller === 'string') return CALL_SITE.test(caller) ? parseSource(caller) : null;
  const { file, line } = (caller ?? {}) as Record<string, unknown>;
  return typeof file === 'string' && typeof line === 'number' ? { file, line } : null;
}
