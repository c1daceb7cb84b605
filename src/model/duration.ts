import type { Json } from './fields.js';

const NANOS_PER_MS = 1e6;
const PLUS = 0x2b;
const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const LOWER_H = 0x68;
const LOWER_M = 0x6d;
const LOWER_N = 0x6e;
const LOWER_S = 0x73;

/**
 * Converts a Go duration, such as `1m2.5s` or `850µs`, to milliseconds. Returns `null` for any other value.
 *
 * @example
 * ```ts
 * console.log(parseDurationMs('1m2.5s')); // 62500
 * ```
 *
 * @category Time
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
    if (!hasDigit || at === end) return null;
    const letter = text.charCodeAt(at++);
    const endsInS = at < end && text.charCodeAt(at) === LOWER_S;
    nanos += Math.round(digits * ((endsInS ? nanosPerFraction(letter) : nanosPerUnit(letter)) / (divisor || 1)));
    if (endsInS) at++;
  } while (at < end && Number.isFinite(nanos));
  if (!Number.isFinite(nanos)) return null;
  return (sign === MINUS ? 0 - nanos : nanos) / NANOS_PER_MS;
}

/** The nanoseconds in the unit `s`, `m` or `h`, or `NaN` for any other letter. */
function nanosPerUnit(letter: number): number {
  return letter === LOWER_S ? 1e9 : letter === LOWER_M ? 60e9 : letter === LOWER_H ? 3600e9 : NaN;
}

/**
 * The nanoseconds in `ms`, `us` or `ns`, given its first letter, or else `NaN`. Go also accepts `µ` and `μ` for `u`.
 */
function nanosPerFraction(letter: number): number {
  if (letter === LOWER_M) return 1e6;
  return letter === LOWER_N ? 1 : 'uµμ'.includes(String.fromCharCode(letter)) ? 1e3 : NaN;
}
