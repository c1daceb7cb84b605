import { MAX_LAYERS } from '../../envelope/find-klog.js';
import { readEnvelope } from '../../envelope/formats.js';
import { wrappedText } from '../../envelope/layer.js';
import { isNewestFirst, turnRound, type Timed } from './direction.js';
import { instantOfHeader, instantOfStamp, type Instant } from './instant.js';
import { isKlog } from './row.js';

interface TimedLine extends Timed {
  readonly line: string;
}

/** The lines oldest first; `null` if they already are. Text lines are only ever turned round. */
export function orderLines(lines: readonly string[]): string[] | null {
  const given = lines.map(unwrap);
  // Other programs' lines have no say, and nor do a few stamped lines that a plain log quotes.
  const klog = given.filter(({ text }) => isKlog(text) || instantOfHeader(text) !== null);
  const isStamped = klog.filter(({ time }) => time !== null).length * 2 > klog.length;
  const judged = (list: TimedLine[]): TimedLine[] => (isStamped ? list : list.map((line) => ({ ...line, time: null })));
  return isNewestFirst(judged(klog)) ? turnRound(judged(given)).map(({ line }) => line) : null;
}

/** The text inside a line's envelopes, its writer and the outermost time. */
function unwrap(line: string): TimedLine {
  let text = line.replace(/^\ufeff|\r?\n$/g, '');
  let time: Instant | null = null;
  let writer = '';
  for (let depth = 0; depth < MAX_LAYERS; depth++) {
    const layer = readEnvelope(text)?.layer;
    if (layer === undefined) break;
    const stamp = layer.stamp ?? layer.facts.time;
    if (stamp) time ??= instantOfStamp(stamp);
    writer += `\n${layer.writer}`;
    text = wrappedText(text, layer);
  }
  return { line, text, time, writer };
}
