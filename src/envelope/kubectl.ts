import type { Layer } from './layer.js';

const PREFIX = /^\[pod\/([^\s/\]]{1,253})\/([^\s/\]]{1,253})\](?: |$)/;

/** `kubectl logs --prefix`: `[pod/api-0/server] text`. */
export function readKubectl(line: string): Layer | null {
  const [prefix, pod = '', container = ''] = PREFIX.exec(line) ?? [];
  if (prefix === undefined) return null;
  const writer = `kubectl ${pod}/${container}`;
  return { content: { start: prefix.length, end: line.length }, writer, facts: { pod, container } };
}
