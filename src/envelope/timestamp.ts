import type { Layer } from './layer.js';
import { ANY_RFC_3339, LEADING_TIME, leadingTime } from './time.js';

/** `kubectl logs --timestamps`, `docker logs -t` and CI services: `2024-04-12T10:16:00.1234567Z text`. */
export function readTimestamp(line: string): Layer | null {
  const time = leadingTime(line);
  if (time === null) return null;
  const start = Math.min(line.length, time.length + 1);
  return { content: { start, end: line.length }, writer: 'timestamp', facts: { time }, timePattern: LEADING_TIME };
}

// A level in the next column marks zap's console format.
const FRONT = /* @__PURE__ */ new RegExp(
  `^(?:\\d{13}\\t)?(${ANY_RFC_3339})\\t(?![A-Za-z]{4,6}\\t)|^([\\d-]{10}T[\\d:]{8})(?: |$)`,
);

/**
 * A time and a tab, behind epoch milliseconds in newer versions, as in Grafana's text download; or a time without a
 * zone and a space, as from `aws logs tail --format short`.
 */
export function readTimeColumn(line: string): Layer | null {
  const [front, beforeTab, time = beforeTab] = FRONT.exec(line) ?? [];
  if (front === undefined) return null;
  return { content: { start: front.length, end: line.length }, writer: 'time column', facts: { time } };
}
