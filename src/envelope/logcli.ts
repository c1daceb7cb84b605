import { MAX_FRONT_LENGTH, type Layer } from './layer.js';
import { toRowLine } from './row/log-line.js';
import { findMembers } from './row/members.js';

const LABEL = /([\w.]+)="((?:[^"\\]|\\.)*)"/g;
const LABELS = /^\{(?:[\w.]+="(?:[^"\\]|\\.)*"(?:, )?)*\} +/;

/** What `logcli query` puts behind its timestamp: `{node_name="b", pod="a"}   text`. It pads the labels with spaces. */
export function readLogcli(line: string): Layer | null {
  const front = LABELS.exec(`${line.slice(0, MAX_FRONT_LENGTH)} `)?.[0];
  if (front === undefined) return null;
  const members = findMembers([...front.matchAll(LABEL)].map(([, key, value]) => ({ key, value })));
  return { ...toRowLine(members).layer, content: { start: Math.min(front.length, line.length), end: line.length } };
}
