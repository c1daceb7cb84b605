import type { Json } from './fields.js';

const NANOS_PER_MS = 1e6;
const PLUS = 0x2b;
const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;

/**
 * Converts a Go duration such as `1m2.5s` or `850µs`; `null` for anything else.
 *
 * @example
 * ```ts
 * parseDurationMs('1m2.5s'); // 62500
 * ```
 */
export function parseDurationMs(text: Json | undefined): number | null {
  return typeof text === 'string' ? scanDurationMs(text, 0, text.length) : null;
}

export function scanDurationMs(text: string, start: number, end: number): number | null {
  const sign = text.charCodeAt(start);
  let at = sign === MINUS || sign === PLUS ? start + 1 : start;
  if (end === at + 1 && text.charCodeAt(at) === ZERO) return 0;

  // Whole nanoseconds add up exactly; decimal fractions of a millisecond would not.
  let nanos = 0;
  do {
    let digits = 0;
    let divisor = 0;
    let hasDigit = false;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code === DOT && divisor === 0) {
        divisor = 1;
        continue;
      }
      if (code < ZERO || code > ZERO + 9) break;
      digits = digits * 10 + (code - ZERO);
      divisor *= 10;
      hasDigit = true;
    }
    const unit = text.slice(at, at + 1 < end && text[at + 1] === 's' ? at + 2 : Math.min(end, at + 1));
    if (!hasDigit) return null;
    nanos += Math.round(digits * (nanosPerUnit(unit) / (divisor || 1)));
    at += unit.length;
  } while (at < end && Number.isFinite(nanos));
  if (!Number.isFinite(nanos)) return null;
  return (sign === MINUS ? 0 - nanos : nanos) / NANOS_PER_MS;
}

/** `NaN` for what is no unit. Go reads both the micro sign and the Greek mu. */
function nanosPerUnit(unit: string): number {
  switch (unit) {
    case 'ms':
      return 1e6;
    case 's':
      return 1e9;
    case 'm':
      return 60e9;
    case 'h':
      return 3600e9;
    case 'ns':
      return 1;
    case 'us':
    case 'µs':
    case 'μs':
      return 1e3;
    default:
      return NaN;
  }
}
