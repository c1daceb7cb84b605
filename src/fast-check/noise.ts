import * as fc from 'fast-check';

/**
 * Lines of zap, logrus and Go's `log`. Each has a time or a level of its own, so it is not taken for part of the
 * message before it.
 */
export const OTHER_LOGGERS = [
  '{"level":"warn","ts":"2024-04-12T10:20:00Z","msg":"retrying"}',
  'time="2024-04-12T10:20:02Z" level=warning msg="cache is stale"',
  '2024/04/12 10:20:04 http: TLS handshake error',
];

const PANIC = [
  'panic: runtime error: index out of range [3] with length 3',
  '',
  'goroutine 1 [running]:',
  'main.(*ledger).sync(0xc000012340)',
  '\t/src/store/ledger.go:41 +0x1d',
];

/** Generates the lines that a process writes between two records. Usually there are none. */
export function noise(): fc.Arbitrary<readonly string[]> {
  return fc.oneof(
    { withCrossShrink: true },
    { arbitrary: fc.constant([]), weight: 6 },
    { arbitrary: fc.array(fc.constantFrom(...OTHER_LOGGERS), { minLength: 1, maxLength: 2 }), weight: 2 },
    fc.constant(PANIC),
  );
}
