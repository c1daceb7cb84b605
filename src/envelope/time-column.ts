import type { Layer } from './layer.js';
import { ANY_RFC_3339 } from './rfc3339.js';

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
