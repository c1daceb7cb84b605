import { findClosingQuote } from '../../syntax/go-string.js';
import { scanJsonRecord } from '../../syntax/json/record.js';
import { positionsInString } from '../escaped.js';
import type { Layer } from '../layer.js';
import { RFC_3339 } from '../time.js';
import { toRowLine } from './log-line.js';
import { findMembers, type AnyObject, type Members } from './members.js';

/** `JSON.parse` takes a hundred bytes for each `{}`, so a line with more than this outside its strings is no row. */
const MAX_MARKUP_LENGTH = 2 ** 20;

// A time, a tag and the start of a JSON object. The word is not a tag if it ends in a colon, as in `reply: {...}`, or
// follows a time with seven or more decimals, as `--timestamps` and CI services write it.
const TIME_AND_TAG = /* @__PURE__ */ new RegExp(`^(${RFC_3339})(?:\\t|(?<!\\d{7}Z) )(\\S{0,511}[^\\s:])[ \\t](?=\\{")`);
const TAG_AND_TIME = /^(\S{1,512}): \[(\d{10}(?:\.\d{1,9})?), (?=\{")/;

/** A time, a word and a JSON row: `aws logs tail` with its log stream, and Fluentd's `out_file` with its tag. */
export function readTaggedRow(line: string): Layer | null {
  const [front, time = '', logStream = ''] = (line.includes('{') && TIME_AND_TAG.exec(line)) || [];
  return front === undefined ? null : readJsonRow(line, front.length, { time, logStream });
}

/** Fluent Bit's `file` output: `tag: [1712916001.120140000, {row}]`. */
export function readFluentBitRow(line: string): Layer | null {
  const [front, logStream = '', time = ''] = (line.endsWith('}]') && TAG_AND_TIME.exec(line)) || [];
  return front === undefined ? null : readJsonRow(line.slice(0, -1), front.length, { time, logStream });
}

/** A collector's JSON object, from `start` to the end of the line. It inherits from `outer` what it does not say. */
export function readJsonRow(line: string, start = 0, outer?: Members): Layer | null {
  if (scanJsonRecord(line, start, line.length, null)?.isCertain === true) {
    return outer ? { ...toRowLine(outer).layer, content: { start, end: line.length } } : null;
  }
  const row = parseObject(line.slice(start));
  if (row === null) return null;
  const members = outer ? { ...outer, ...findMembers(row) } : findMembers(row);
  const { text: ownText } = members;
  if (ownText === undefined || isOtherLoggers(row, members)) return null;
  const { text, layer } = toRowLine(members);
  const positions = (): number[] => {
    const written = locate(ownText, line, start);
    return new Array<number>(text.length + 1 - written.length).fill(written[0] ?? 0).concat(written);
  };
  const { writer, facts, stamp, continues } = layer;
  return { content: { text, positions }, writer, facts, stamp, continues };
}

/**
 * Whether the object is a line of zap, logrus or slog, which write `level` and `msg`. That holds even if `msg` is klog,
 * unless the object also names a pod, a host or a stream.
 */
export function isOtherLoggers(object: AnyObject, { text, pod, host, stream, logStream }: Members): boolean {
  return 'level' in object && text === object['msg'] && !(pod ?? host ?? stream ?? logStream);
}

function parseObject(json: string): AnyObject | null {
  if (!json.startsWith('{') || !json.trimEnd().endsWith('}')) return null;
  let markupLength = json.length;
  if (markupLength > MAX_MARKUP_LENGTH) for (const [start, end] of stringsIn(json, 0)) markupLength -= end - start;
  try {
    return markupLength > MAX_MARKUP_LENGTH ? null : (JSON.parse(json) as AnyObject);
  } catch {
    return null;
  }
}

/**
 * The positions in the line of the JSON string that holds the text. If no string does, as when the text came as bytes,
 * it is placed at the line's end.
 */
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
