import type { Layer } from './layer.js';
import { LEADING_TIME, leadingTime } from './rfc3339.js';

/** `kubectl logs --timestamps`, `docker logs -t` and CI services: `2024-04-12T10:16:00.1234567Z text`. */
export function readTimestamp(line: string): Layer | null {
  const time = leadingTime(line);
  if (time === null) return null;
  const start = Math.min(line.length, time.length + 1);
  return { content: { start, end: line.length }, writer: 'timestamp', facts: { time }, timePattern: LEADING_TIME };
}
