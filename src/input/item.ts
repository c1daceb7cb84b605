import { writerKey } from '../envelope/layer.js';
import type { LogLine } from '../model/log-line.js';
import { YEAR_10000_EPOCH_MS } from '../model/timestamp.js';
import type { GivenWrapping } from '../parse/shared/line.js';
import type { Item } from '../parse/split/item-splitter.js';
import { describe, epochMsOfDate } from '../support/arguments.js';

const LINE: GivenWrapping['format'] = { name: 'line', trust: 'sure' };

/** Checks a caller's line, and turns what it says beside its text into an envelope. */
export function toItem(line: string | LogLine): Item {
  if (typeof line === 'string') return { text: line, wrapping: null };
  checkHasText(line);
  const facts = {
    time: timeText(line.time),
    stream: line.stream === 'stdout' || line.stream === 'stderr' ? line.stream : null,
    namespace: nameOf(line.namespace),
    pod: nameOf(line.pod),
    container: nameOf(line.container),
    host: nameOf(line.host),
    program: nameOf(line.program),
    writer: nameOf(line.writer),
  };
  const continues = line.partial === true ? 'yes' : 'no';
  return { text: line.text, wrapping: { format: LINE, layer: { writer: writerKey(facts), facts, continues } } };
}

function checkHasText(line: unknown): void {
  if (typeof (line as Partial<LogLine> | null | undefined)?.text === 'string') return;
  throw new TypeError(
    `A line must be a string, or an object with a string under \`text\`, but got ${describe(line)}. ` +
      "Read a collector's row with toLogLine, and give bytes to parseKlog or parseKlogStream.",
  );
}

function nameOf(name: unknown): string | null {
  if (typeof name === 'string' || name === null || name === undefined) return name ?? null;
  throw new TypeError(
    `A line's namespace, pod, container, host, program and writer must be strings, but one is ${describe(name)}.`,
  );
}

/** A time that cannot be read is data, not a mistake: the line is then dated without it. */
function timeText(time: LogLine['time']): string | null {
  if (typeof time === 'string') return time;
  const epochMs = epochMsOfDate(time) ?? time;
  return typeof epochMs === 'number' && epochMs >= 0 && epochMs < YEAR_10000_EPOCH_MS
    ? new Date(epochMs).toISOString()
    : null;
}
