import type { Layer } from './layer.js';
import { leadingTime } from './rfc3339.js';

// journalctl spells the month in the user's language, and syslog pads the day with a space.
const SHORT_TIME = /^[\p{L}\d.]{2,6} {1,2}\d\d? \d\d:\d\d:\d\d(?:\.\d{6})?(?= )/u;
// `--no-hostname` leaves the host out, and the kernel has no pid.
const SENDER = / (?:([\w.-]{1,255}) )?([^\s:[\]]{1,255})(\[[1-9]\d{0,9}\])?:(?: |$)/y;

/** `journalctl -o short`, `short-precise` and `short-iso`, and syslog: `Apr 12 10:12:00 node-a kubelet[812]: text`. */
export function readJournald(line: string): Layer | null {
  const isoTime = leadingTime(line);
  const time = isoTime ?? SHORT_TIME.exec(line)?.[0];
  if (time === undefined) return null;
  SENDER.lastIndex = time.length;
  const [, host = null, program, pid = ''] = SENDER.exec(line) ?? [];
  if (program === undefined) return null;
  const start = SENDER.lastIndex;
  if (program === 'Trace' || (isoTime !== null && !isSender(isoTime, host, pid))) return null;
  return {
    content: { start, end: line.length },
    writer: `journald ${host ?? ''} ${program}${pid}`,
    facts: { time, host, program },
  };
}

/**
 * Behind a bare timestamp, `exit status: 1` and `items[2]: x` are the writer's own text, so it takes two
 * signs of syslog.
 */
function isSender(time: string, host: string | null, pid: string): boolean {
  // Syslog writes an offset and at most microseconds; `--timestamps` writes nanoseconds, and CI services `Z`.
  const isSyslogTime = !time.endsWith('Z') && time.length <= '2024-04-12T10:13:00.700500+00:00'.length;
  return [isSyslogTime, host !== null, pid !== ''].filter(Boolean).length >= 2;
}
