import { scanHeader } from '../../syntax/header/header.js';
import type { Members } from './members.js';

/** GKE's agent takes klog's header apart. This is that header again, or `''` if the row needs none. */
export function rebuildHeader({ text = '', time, severity = '', pid, file, line }: Members): string {
  if (!pid || !file || !line || !time || scanHeader(text, 0, text.length)) return '';
  const [, dateTime = '', fraction = '', offset = ''] = /^(.{19})[.,]?(\d*)(.*)/.exec(time.stamp) ?? [];
  const utc = new Date(dateTime + (offset || 'Z')).toJSON() as string | null;
  if (utc === null) return '';
  const letter = /^(?:F|CRIT|ALERT|EMERG)/.test(severity) ? 'F' : (/^[WE]/.exec(severity)?.[0] ?? 'I');
  const clock = `${utc.slice(11, 20)}${fraction.padEnd(6, '0').slice(0, 6)}`;
  return `${letter}${utc.slice(5, 7)}${utc.slice(8, 10)} ${clock} ${pid.padStart(7)} ${file}:${line}] `;
}
