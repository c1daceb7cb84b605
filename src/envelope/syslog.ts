import { syslogContent } from './escaped.js';
import { MAX_FRONT_LENGTH, type Layer } from './layer.js';

// rsyslog puts an extra space before the message, which is dropped. A space before `>` stays, because klog closes a
// block with ` >`.
const FRONT = /^<\d{1,3}>1 (\S+) (\S+) (\S+) (\S+) \S+ (?:-|(?:\[(?:[^\\\]]|\\.)*\])+)(?: \ufeff?(?: (?!>))?|$)/;

/** RFC 5424: `<30>1 2024-04-12T10:13:00.000100+02:00 node-a kubelet 812 - - text`. */
export function readSyslog(line: string): Layer | null {
  const match = FRONT.exec(line.slice(0, MAX_FRONT_LENGTH));
  if (match === null) return null;
  const [, time, host, program] = match.map((part) => (part === '-' ? null : part));
  return {
    content: syslogContent(line, match[0].length),
    writer: `syslog ${match.slice(2).join(' ')}`,
    facts: { time, host, program },
  };
}
