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

/** A JSON record, and a preamble, which would forge the year, are found behind any text. */
const JSON_RECORD_OR_PREAMBLE = /"ts":|Log file created at|-- (?:Logs begin|Journal begins) at/;
/** Some readers end a line at CR too. */
export const HEADER_AFTER_CR = /\r[IWEF]\d{4}/;
/** A reader sees through these to what follows. */
const STARTS_INVISIBLY = /^[\p{Cc}\ufeff]/u;
const ANY_HEADER = 'I0101 00:00:00.000000       1 a:1] ';
/** A single space is not enough, since a reader takes it for an accident of pasting. */
const IS_INDENTED = /^(?: ?\t| {2})/;

/**
 * Whether a reader could find a record in these later lines of a message. An envelope may hide one in escapes or parts.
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
 * Indents the later lines that would start a record, and those that would end this one first and
 * so expose the rest. `null` if indenting cannot protect the message.
 */
export function indentForgeries(message: string): string | null {
  if (HEADER_AFTER_CR.test(message)) return null;
  const [first = '', ...later] = message.split('\n');
  if (!later.some((line) => holdsRecord(line))) return message;
  const firstEnd = first.endsWith('\r') ? first.length - 1 : first.length;
  const isPlain =
    scanPayload(first, 0, firstEnd, true, DISCARD) === null && scanPayload(first, 0, firstEnd, false, DISCARD) === null;
  // A reader may close a very long record early, and then indenting protects nothing.
  if (!isPlain || scanTraceMarker(first, 0, firstEnd) !== null || later.length >= MAX_IDLE_LINES) return null;
  const indented = [first, ...later.map((line) => (needsIndent(line) ? `\t${line}` : line))].join('\n');
  // After a message that looks finished, a sign counts at any indent.
  const [, ...rest] = parseKlog(`${ANY_HEADER}${indented}\n`);
  return rest.every(({ format }) => format === 'blank') ? indented : null;
}

function needsIndent(line: string): boolean {
  const content = line.replace(/\r$/, '');
  if (findForeignSign(withoutColors(content)) !== null || readEnvelope(content) !== null) return true;
  return !IS_INDENTED.test(line) && (holdsRecord(line) || STARTS_INVISIBLY.test(line));
}

/**
 * A pid of seven digits has no padding to show that its line is intact, so a header that the line
 * quotes would read as the next record of a collapsed log. A second space before its pid prevents that.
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
