import { scanQuoted } from '../syntax/go-string.js';
import { decodedString } from './escaped.js';
import type { Layer } from './layer.js';

// logrus leaves out an empty message, and quotes any other only if it must.
const FRONT = /^time="([^"]{1,40})" level=[a-z]{4,7}(?: msg=([\w./@^+-]*))?/;
const COMPONENT = / component=([\w.-]{1,255})/;
const STREAM = / stream=(stdout|stderr)(?: |$)/;
const KLOG_START = /^(?:[IWEF]\d{4} \d\d:|Trace\[)/;

/**
 * A child's line as k0s logs it: `time="2024-04-12 10:13:00" level=info msg="text" component=kubelet stream=stderr`.
 * The supervisor's own lines have no `stream`.
 */
export function readK0s(line: string): Layer | null {
  if (!line.includes('component=')) return null;
  const [front, time, word = ''] = FRONT.exec(line) ?? [];
  if (front === undefined) return null;
  const end = front.length;
  const quoted = scanQuoted(line, end, line.length);
  const fields = line.slice(quoted?.end ?? end);
  const program = COMPONENT.exec(fields)?.[1];
  const stream = STREAM.exec(fields)?.[1] as 'stdout' | 'stderr' | undefined;
  if (program === undefined || !(stream ?? KLOG_START.test(quoted?.value ?? ''))) return null;
  return {
    content: quoted ? decodedString(quoted.value, line, end + 1, quoted.end - 1) : { start: end - word.length, end },
    writer: `k0s ${program} ${stream ?? ''}`,
    facts: { time, program, stream },
  };
}
