import { findClosingQuote } from '../../syntax/go-string.js';
import { positionsInString } from '../escaped.js';
import type { Layer } from '../layer.js';
import { rebuildHeader } from './gke-header.js';
import { findMembers, isJsonRecord, type AnyObject, type Members } from './members.js';
import { toLayer } from './to-layer.js';

/** How component-base starts a line. Knowing it saves parsing every record of a JSON log twice. */
const JSON_RECORD_START = /^\{"ts":[\d.e+]+,"(?:caller|logger)":/;

/** `JSON.parse` takes a hundred bytes for each `{}`, so a line with more than this outside its strings is no row. */
const MAX_MARKUP_LENGTH = 2 ** 20;

/** A collector's JSON object, from `start` to the end of the line. It inherits from `outer` what it does not say. */
export function readJsonRow(line: string, start = 0, outer?: Members): Layer | null {
  const row = parseObject(line.slice(start));
  if (row === null || isJsonRecord(row)) return null;
  const members = outer ? { ...outer, ...findMembers(row) } : findMembers(row);
  const { text } = members;
  // zap, logrus and slog write `level` and `msg`. Unless the line names a writer, it is theirs, even around klog.
  const namesWriter = members.pod ?? members.host ?? members.stream ?? members.logStream;
  if (text === undefined || ('level' in row && text === row['msg'] && !namesWriter)) return null;
  const whole = rebuildHeader(members) + text;
  const positions = (): number[] => {
    const written = locate(text, line, start);
    return new Array<number>(whole.length + 1 - written.length).fill(written[0] ?? 0).concat(written);
  };
  return toLayer(members, { text: whole, positions });
}

function parseObject(json: string): AnyObject | null {
  if (!json.startsWith('{') || !json.trimEnd().endsWith('}') || JSON_RECORD_START.test(json)) return null;
  let markupLength = json.length;
  if (markupLength > MAX_MARKUP_LENGTH) for (const [start, end] of stringsIn(json, 0)) markupLength -= end - start;
  try {
    return markupLength > MAX_MARKUP_LENGTH ? null : (JSON.parse(json) as AnyObject);
  } catch {
    return null;
  }
}

/** The positions of the string that spells the text. Text that no string spells, such as bytes, has no width. */
function locate(text: string, line: string, from: number): number[] {
  for (const [start, end] of stringsIn(line, from)) {
    const isText = end - start >= text.length && JSON.parse(line.slice(start - 1, end + 1)) === text;
    if (isText && line[end + 1] !== ':') return positionsInString(line, start, end);
  }
  return [line.length];
}

/** Where each string starts and ends, without its quotes. */
function* stringsIn(json: string, from: number): Iterable<[number, number]> {
  for (let open = json.indexOf('"', from); open >= 0;) {
    const close = findClosingQuote(json, open, json.length);
    if (close < 0) return;
    yield [open + 1, close];
    open = json.indexOf('"', close + 1);
  }
}
