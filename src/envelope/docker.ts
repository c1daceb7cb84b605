import type { Envelope } from '../model/envelope.js';
import { encodeUtf8 } from '../support/unicode.js';
import { findClosingQuote } from '../syntax/go-string.js';
import { readJsonLine, stringOrNull } from './escaped.js';
import type { LineContinuation, Layer } from './layer.js';
import type { AnyObject } from './row/members.js';

/** Docker splits a line after 16 KiB, which may be inside a character. */
const MIN_PART_BYTES = 16 * 1024 - 3;
const OPENING = '{"log":"';
/** The members that Docker writes after the text. Testing for them saves parsing another collector's row twice. */
const OWN_MEMBERS = /(?:, ?"(?:stream|time)": ?"[^"]*"){0,2}(?:\}|, ?"attrs":)/y;

/** Docker's json-file driver: `{"log":"text\n","stream":"stderr","time":"..."}`. */
export function readDocker(line: string): Layer | null {
  if (!line.startsWith(OPENING)) return null;
  OWN_MEMBERS.lastIndex = findClosingQuote(line, OPENING.length - 1, line.length) + 1;
  const json = OWN_MEMBERS.test(line) ? readJsonLine(line, 'log') : null;
  if (json === null) return null;
  const { members, content } = json;
  const continues = continuationOfDockerRow(content.text);
  if (continues !== 'no' && !isDockerRow(members)) return null;
  const stream = streamOf(members['stream']);
  return {
    content,
    writer: `docker ${stream ?? ''}`,
    facts: { time: stringOrNull(members['time']), stream },
    continues,
  };
}

/**
 * Docker leaves the newline off a part that goes on. A text that is too short to have been split may instead have lost
 * its newline to a web page, a shipper or `jq`.
 */
export function continuationOfDockerRow(text: string): LineContinuation {
  if (text.endsWith('\n')) return 'no';
  return encodeUtf8(text).length >= MIN_PART_BYTES ? 'yes' : 'perhaps';
}

/**
 * Whether the row has Docker's members and no others. Only then does a missing newline mean a split line, since other
 * collectors remove every newline.
 */
export function isDockerRow(row: AnyObject): boolean {
  return 'log' in row && 'stream' in row && 'time' in row && Object.keys(row).length === ('attrs' in row ? 4 : 3);
}

function streamOf(name: unknown): Envelope['stream'] {
  return name === 'stderr' || name === 'stdout' ? name : null;
}
