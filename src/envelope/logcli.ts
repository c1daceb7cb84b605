import type { Layer } from './layer.js';
import { MAX_FRONT_LENGTH } from './limits.js';
import { leadingTime } from './rfc3339.js';
import { findMembers } from './row/members.js';
import { toLayer } from './row/to-layer.js';

const LABEL = /([\w.]+)="((?:[^"\\]|\\.)*)"/g;
const LABELS = /^ \{((?:[\w.]+="(?:[^"\\]|\\.)*"(?:, )?)*)\}(?: +|$)/;

/** `logcli query`: `2024-04-12T10:13:00+02:00 {node_name="b", pod="a"}   text`. It pads the labels and trims the text. */
export function readLogcli(line: string): Layer | null {
  const time = leadingTime(line);
  const [front, list = ''] = (time && LABELS.exec(line.slice(time.length, MAX_FRONT_LENGTH))) || [];
  if (time === null || front === undefined) return null;
  const members = findMembers([...list.matchAll(LABEL)].map(([, key, value]) => ({ key, value })));
  return toLayer({ ...members, time: { time, stamp: time } }, { start: time.length + front.length, end: line.length });
}
