import { syslogContent } from './escaped.js';
import type { Layer } from './layer.js';
import { LEADING_TIME, leadingTime, readTime } from './time.js';

// journalctl spells the month in the user's language, and syslog pads the day with a space.
const SHORT_TIME = /[\p{L}\d.]{2,6} {1,2}\d\d? \d\d:\d\d:\d\d(?:\.\d{6})?(?= )/uy;
// `short-full` names the zone, and a name other than UTC may stand for several offsets. `short-unix` counts seconds.
const FULL_TIME = /^[A-Z][a-z]{2} ([\d-]{10} [\d:]{8}(?: UTC)?)(?:(?<=C)| [\w+-]{2,6})(?= )|^(\d{10}\.\d{6})(?= )/;
// `--no-hostname` leaves the host out, and the kernel has no pid.
const SENDER = / (?:([\w.-]+) )?([^\s:[\]]+)(\[[1-9]\d{0,9}\])?:(?: |$)/y;
/** The pattern does not hold this limit, because counting repeats would make it much slower. */
const MAX_NAME_LENGTH = 255;

/** `journalctl -o short` and its variants, and syslog: `Apr 12 10:12:00 node-a kubelet[812]: text`. */
export function readJournald(line: string): Layer | null {
  const isoTime = leadingTime(line);
  SHORT_TIME.lastIndex = 0;
  const shortTime = isoTime ?? SHORT_TIME.exec(line)?.[0];
  const [time = shortTime, dateTime, epoch] = (shortTime === undefined && FULL_TIME.exec(line)) || [];
  if (time === undefined) return null;
  SENDER.lastIndex = time.length;
  const [, host = null, program, pid = ''] = SENDER.exec(line) ?? [];
  if (program === undefined || Math.max(program.length, host?.length ?? 0) > MAX_NAME_LENGTH) return null;
  const start = SENDER.lastIndex;
  if (program === 'Trace' || (isoTime !== null && !isSender(isoTime, host, pid))) return null;
  const stamp = shortTime === undefined ? readTime(dateTime ?? epoch)?.stamp : undefined;
  let timePattern = shortTime === undefined ? undefined : SHORT_TIME;
  // Without both a host and a pid, `isSender` depends on how each time is written, so the fast lane cannot be used.
  if (isoTime !== null) timePattern = host !== null && pid !== '' ? LEADING_TIME : undefined;
  return {
    content: syslogContent(line, start),
    writer: `journald ${host ?? ''} ${program}${pid}`,
    facts: { time: epoch ? stamp : time, host, program },
    stamp,
    timePattern,
  };
}

/**
 * Whether what follows an ISO time is a syslog sender. Text such as `exit status: 1` or `items[2]: x` looks like one,
 * so two of three signs are needed: a time in syslog's form, a host and a pid.
 */
function isSender(time: string, host: string | null, pid: string): boolean {
  // Syslog writes an offset and at most microseconds; `--timestamps` writes nanoseconds, and CI services `Z`.
  const isSyslogTime = !time.endsWith('Z') && time.length <= '2024-04-12T10:13:00.700500+00:00'.length;
  return [isSyslogTime, host !== null, pid !== ''].filter(Boolean).length >= 2;
}
