import type { Layer } from './layer.js';
import { leadingTime } from './rfc3339.js';

// journalctl spells the month in the user's language, and syslog pads the day with a space.
const SHORT_TIME = /^[\p{L}\d.]{2,6} {1,2}\d\d? \d\d:\d\d:\d\d(?:\.\d{6})?(?= )/u;
// `--no-hostname` leaves the host out, and the kernel has no pid.
const SENDER = / (?:([\w.-]{1,255}) )?([^\s:[\]]{1,255})(\[\d{1,10}\])?:(?: |$)/y;

/** `journalctl -o short`, `short-precise` and `short-iso`, and syslog: `Apr 12 10:12:00 node-a kubelet[812]: text`. */
export function readJournald(line: string): Layer | null {
  const isoTime = leadingTime(line);
  const time = isoTime ?? SHORT_TIME.exec(line)?.[0];
  if (time === undefined) return null;
  SENDER.lastIndex = time.length;
  const [, host = null, program, pid = ''] = SENDER.exec(line) ?? [];
  if (program === undefined) return null;
  const start = SENDER.lastIndex;
  // Behind a bare timestamp, `stdout: x` and `Trace[7]: x` are the writer's own text.
  const isSender = pid === '' ? isoTime === null || (host !== null && isSyslogTime(isoTime)) : program !== 'Trace';
  if (!isSender) return null;
  return {
    format: 'journald',
    start,
    end: line.length,
    writer: `journald ${host ?? ''} ${program}${pid}`,
    facts: { time, host, program },
  };
}

/** Syslog writes an offset and at most microseconds; `--timestamps` writes nanoseconds, and CI services `Z`. */
function isSyslogTime(time: string): boolean {
  return !time.endsWith('Z') && time.length <= '2024-04-12T10:13:00.700500+00:00'.length;
}
