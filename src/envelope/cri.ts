import type { Layer } from './layer.js';
import { LEADING_TIME, RFC_3339 } from './time.js';

// Tags are separated by colons, and the first says whether the line is partial or full.
const PREFIX = /* @__PURE__ */ new RegExp(`${RFC_3339} std(?:out|err) [PF](?::[^ ]*)?(?: |$)`, 'y');

/** Files under `/var/log/pods`: `2024-04-12T10:09:00.000100000Z stderr F text`. */
export function readCri(line: string): Layer | null {
  const timeEnd = line.indexOf(' ');
  PREFIX.lastIndex = 0;
  if (line[timeEnd + 1] !== 's' || !PREFIX.test(line)) return null;
  const isStderr = line[timeEnd + ' std'.length] === 'e';
  const isPartial = line[timeEnd + ' stderr '.length] === 'P';
  return {
    content: { start: PREFIX.lastIndex, end: line.length },
    writer: isStderr ? 'cri stderr' : 'cri stdout',
    facts: { time: line.slice(0, timeEnd), stream: isStderr ? 'stderr' : 'stdout' },
    continues: isPartial ? 'yes' : 'no',
    timePattern: isPartial ? undefined : LEADING_TIME,
  };
}
