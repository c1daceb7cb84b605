// Lines whose time and level stand in a fixed place, before the message.
import { NO_FIELDS, type Fields } from '../model/fields.js';
import { parseSource, UNKNOWN_SOURCE } from '../syntax/header/caller.js';
import { severityOf, type LoggerLine } from './logger-line.js';
import { readJsonObject, readLogfmt } from './pairs.js';

type Body = Pick<LoggerLine, 'message' | 'fields'> & {
  readonly caller?: string | undefined;
  readonly logger?: string | undefined;
};

/** The time and the level are looked for in this much of a line, so that no pattern runs over a huge one. */
const MAX_OPENING_LENGTH = 400;

/** What stands before the message, and how the rest is read. The first that fits wins. */
const OPENINGS: readonly (readonly [RegExp, (rest: string) => Body])[] = [
  // logrus on a terminal, which shows the time or else the seconds since the start.
  [/^(?<level>[A-Z]{4})\[(?:\d+|(?<time>[^\]]+))\] ?/, readLogrusBody],
  // Calico.
  [/^(?<time>\S+ \S+) \[(?<level>[A-Z]+)\]\[\d+\] (?:(?<file>\S+) (?<line>\d+): )?/, readLogrusBody],
  // capnslog, which names the package.
  [/^(?<time>\S+ \S+) (?<level>[A-Z]) \| (?:(?<scope>[\w/.-]+): )?/, readColumns],
  // A level alone, as from CoreDNS, kubeadm and kind.
  [/^\[(?<level>[A-Za-z]+)(?: (?<scope>[\w-]+))?\]:? ?/, readColumns],
  [/^(?<level>[A-Z]{4,7}): /, readColumns],
  // zap's console, Istio, nginx and most others.
  [
    /^\[?(?<time>\d{4}[-/]\d\d[-/]\d\d[ T][\d:.,]+(?:Z|[-+][\d:]+)?|\d\.\d+e\+09)[\]:]?\s*\[?(?<level>[A-Za-z]+(?:\(-\d+\))?)\]?:?(?:\s+|$)/,
    readColumns,
  ],
];

export function readLevelled(text: string): LoggerLine | null {
  for (const [opening, readBody] of OPENINGS) {
    const match = opening.exec(text.slice(0, MAX_OPENING_LENGTH));
    if (match === null) continue;
    const { level, time, file = '', line = '', scope } = match.groups ?? {};
    const severity = severityOf(level);
    if (severity === null) continue;
    const { message, fields, caller = `${file}:${line}`, logger = scope } = readBody(text.slice(match[0].length));
    return {
      severity,
      time: time?.replaceAll('/', '-') ?? null,
      source: parseSource(caller) ?? UNKNOWN_SOURCE,
      message,
      fields: logger === undefined ? fields : { logger, ...fields },
    };
  }
  return null;
}

/** logrus writes its fields behind the message, with nothing to mark where they start. */
function readLogrusBody(rest: string): Body {
  const start = rest.search(/ [\w.-]{1,200}=/);
  return withFields(rest, start, start < 0 ? null : readLogfmt(rest, start));
}

function withFields(rest: string, start: number, fields: Fields | null): Body {
  return fields === null ? { message: rest, fields: NO_FIELDS } : { message: rest.slice(0, start).trimEnd(), fields };
}

/** zap's columns are a logger's name, a caller, the message and JSON fields. Only the message must be there. */
const NAME_AND_CALLER = /^(?:(?<logger>[^\s:]+)(?:\t| {3,}))?(?:(?<caller>\S+:\d+)(?:\t| {2,}))?/;

function readColumns(rest: string): Body {
  // A terminal or a paste turns the tabs into spaces.
  const start = rest.indexOf(rest.includes('\t') ? '\t{"' : ' {"');
  const { message, fields } = withFields(rest, start, start < 0 ? null : readJsonObject(rest, start + 1));
  const columns = NAME_AND_CALLER.exec(message.slice(0, MAX_OPENING_LENGTH));
  const { logger, caller } = columns?.groups ?? {};
  return { logger, caller, message: message.slice(columns?.[0].length), fields };
}
