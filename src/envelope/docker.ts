import type { Envelope } from '../model/envelope.js';
import { findClosingQuote } from '../syntax/go-string.js';
import { readJsonLine, stringOrNull } from './json-line.js';
import type { Layer } from './layer.js';
import type { AnyObject } from './row/members.js';

const OPENING = '{"log":"';
/** What may follow the text. It saves parsing another collector's row twice. */
const OWN_MEMBERS = /(?:, ?"(?:stream|time)": ?"[^"]*"){0,2}(?:\}|, ?"attrs":)/y;

/** Docker's json-file driver: `{"log":"text\n","stream":"stderr","time":"..."}`. Text without a newline is partial. */
export function readDocker(line: string): Layer | null {
  if (!line.startsWith(OPENING)) return null;
  OWN_MEMBERS.lastIndex = findClosingQuote(line, OPENING.length - 1, line.length) + 1;
  const json = OWN_MEMBERS.test(line) ? readJsonLine(line, 'log') : null;
  if (json === null) return null;
  const { members, content } = json;
  const isWhole = content.text.endsWith('\n');
  const stream = streamOf(members['stream']);
  const facts = { time: stringOrNull(members['time']), stream };
  return isWhole || isDockerRow(members)
    ? { content, writer: `docker ${stream ?? ''}`, facts, isPartial: !isWhole }
    : null;
}

/** Whether it has just Docker's own members. Other collectors take the newline off whole lines. */
export function isDockerRow(row: AnyObject): boolean {
  return 'log' in row && 'stream' in row && 'time' in row && Object.keys(row).length === ('attrs' in row ? 4 : 3);
}

function streamOf(name: unknown): Envelope['stream'] {
  return name === 'stderr' || name === 'stdout' ? name : null;
}
