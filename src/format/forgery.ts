import { withoutColors } from '../envelope/color.js';
import { MAX_LAYERS, readEnvelope } from '../envelope/formats.js';
import { wrappedText } from '../envelope/layer.js';
import { parseKlog } from '../input/text.js';
import { MAX_IDLE_LINES } from '../parse/shared/queue.js';
import { scanPayload } from '../syntax/fields/call.js';
import { DISCARD } from '../syntax/fields/payload.js';
import { findForeignSign } from '../syntax/foreign.js';
import { findHeader, nextHeaderCandidate, scanHeader, withPlainSpaces } from '../syntax/header/header.js';
import { scanTraceMarker } from '../syntax/trace/head.js';

/** The parser finds a JSON record, and a preamble that would forge the year, even after other text on the line. */
const JSON_RECORD_OR_PREAMBLE = /"ts":|Log file created at|-- (?:Logs begin|Journal begins) at/;
/** Some programs that read logs end a line at CR too, and would take this for a header. */
export const HEADER_AFTER_CR = /\r[IWEF]\d{4}/;
/** The parser skips these characters at the start of a line, and may find a record after them. */
const STARTS_INVISIBLY = /^[\p{Cc}\ufeff]/u;
const ANY_HEADER = 'I0101 00:00:00.000000       1 a:1] ';
/**
 * Matches a line that is safely indented. One space is not enough, since the parser takes it for an accident of
 * pasting.
 */
const IS_INDENTED = /^(?: ?\t| {2})/;

/**
 * Whether a parser could find a record in these later lines of a message. Envelopes are opened too, since one may hide
 * a header in escapes or split it over partial lines.
 */
export function holdsRecord(text: string, depth = 0): boolean {
  const plain = withPlainSpaces(text);
  if (findHeader(plain) >= 0 || JSON_RECORD_OR_PREAMBLE.test(plain) || depth === MAX_LAYERS) return true;
  return text.split(/\r?\n|\r$/).some((written) => {
    const line = written.trimStart();
    const layer = readEnvelope(line)?.layer;
    return (
      layer !== undefined && ((layer.continues ?? 'no') !== 'no' || holdsRecord(wrappedText(line, layer), depth + 1))
    );
  });
}

/**
 * Indents each later line of a message that would start a record. It also indents each line that would end the message,
 * since the lines after that would no longer be protected. Returns `null` if indenting cannot protect the message.
 */
export function indentForgeries(message: string): string | null {
  if (HEADER_AFTER_CR.test(message)) return null;
  const [first = '', ...later] = message.split('\n');
  if (!later.some((line) => holdsRecord(line))) return message;
  const firstEnd = first.endsWith('\r') ? first.length - 1 : first.length;
  const isPlain =
    scanPayload(first, 0, firstEnd, true, DISCARD) === null && scanPayload(first, 0, firstEnd, false, DISCARD) === null;
  // The parser may close a very long record early, and then indenting protects nothing.
  if (!isPlain || scanTraceMarker(first, 0, firstEnd) !== null || later.length >= MAX_IDLE_LINES) return null;
  const indented = [first, ...later.map((line) => (needsIndent(line) ? `\t${line}` : line))].join('\n');
  // If the message looks finished, a line that looks like another program's ends it at any indentation. So the result
  // is parsed as a check.
  const [, ...rest] = parseKlog(`${ANY_HEADER}${indented}\n`);
  return rest.every(({ format }) => format === 'blank') ? indented : null;
}

function needsIndent(line: string): boolean {
  const content = line.replace(/\r$/, '');
  if (findForeignSign(withoutColors(content)) !== null || readEnvelope(content) !== null) return true;
  return !IS_INDENTED.test(line) && (holdsRecord(line) || STARTS_INVISIBLY.test(line));
}

/**
 * Adds a second space before the pid of each header that a message quotes. It is needed when the record's own pid has
 * seven digits. Such a pid has no padding to show that the line has kept its spaces, so a quoted header would be read
 * as the next record of a collapsed log.
 */
export function padQuotedHeaders(body: string): string {
  let padded = '';
  let copiedTo = 0;
  for (let at = nextHeaderCandidate(body, 0); at < body.length; at = nextHeaderCandidate(body, at + 1)) {
    const header = scanHeader(body, at, body.length);
    if (header === null || header.caller.padding === 'kept') continue;
    const clockEnd = body.indexOf('.', at) + '.000000'.length;
    padded += `${body.slice(copiedTo, clockEnd)} `;
    copiedTo = clockEnd;
  }
  return padded + body.slice(copiedTo);
}
