import type { Json } from './fields.js';

const NANOS_PER_MS = 1e6;
const NANOS_PER_UNIT: Readonly<Record<string, number>> = {
  ns: 1,
  us: 1e3,
  µs: 1e3,
  μs: 1e3,
  ms: 1e6,
  s: 1e9,
  m: 60e9,
  h: 3600e9,
};
// Go reads both the micro sign and the Greek mu.
const TERM = /(\d{0,19})(?:\.(\d{0,19}))?([nuµμm]?s|m|h)/y;

/**
 * Converts a Go duration such as `1m2.5s` or `850µs`; `null` for anything else.
 *
 * @example
 * ```ts
 * parseDurationMs('1m2.5s'); // 62500
 * ```
 */
export function parseDurationMs(text: Json | undefined): number | null {
  if (typeof text !== 'string') return null;
  const isNegative = text.startsWith('-');
  let at = isNegative || text.startsWith('+') ? 1 : 0;
  if (text.length === at + 1 && text[at] === '0') return 0;

  // Whole nanoseconds add up exactly; decimal fractions of a millisecond would not.
  let nanos = 0;
  do {
    TERM.lastIndex = at;
    const term = TERM.exec(text);
    const whole = term?.[1] ?? '';
    const fraction = term?.[2] ?? '';
    if (whole === '' && fraction === '') return null;
    const unitNanos = NANOS_PER_UNIT[term?.[3] ?? ''] ?? 0;
    nanos += Number(whole) * unitNanos + Math.round(Number(fraction) * (unitNanos / 10 ** fraction.length));
    at = TERM.lastIndex;
  } while (at < text.length);
  return (isNegative ? 0 - nanos : nanos) / NANOS_PER_MS;
}
