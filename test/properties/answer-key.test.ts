import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { klogLog } from '../../src/fast-check/index.js';
import { countBySeverity, elapsedMs, parseKlog, parseKlogStream, run, runAsync, take } from '../../src/index.js';
import { codes } from '../helpers.js';
import { losesNothing, tokensCover } from './laws.js';

const answer = ({ severity, source, message, fields }) => ({ severity, source, message, fields });
const FEWER_RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 10) };

describe.each(['plain', 'json', 'cri', 'docker', 'journald', 'kubectl'])('a generated log in the %s form', (form) => {
  const holds = (check) => fc.assert(fc.asyncProperty(klogLog({ form, maxRecords: 20 }), check), FEWER_RUNS);

  test('parses to its answer key, in time order and with no diagnostic', () =>
    holds(async ({ text, records }) => {
      const entries = parseKlog(text);
      expect(entries.map(answer)).toEqual(records);
      expect(entries.flatMap(codes)).toEqual([]);
      expect(entries.slice(1).filter(({ timestamp }, at) => elapsedMs(entries[at].timestamp, timestamp) < 0)).toEqual(
        [],
      );
    }));

  test('streams to its answer key from small chunks of bytes', () =>
    holds(async ({ text, records }) => {
      const bytes = new TextEncoder().encode(text);
      const chunks = Array.from({ length: bytes.length / 61 + 1 }, (_, at) => bytes.subarray(at * 61, (at + 1) * 61));
      expect((await runAsync(parseKlogStream(chunks), take(100))).map(answer)).toEqual(records);
    }));

  test('is covered by its entries and by its tokens', () =>
    holds(async ({ text }) => {
      losesNothing(text);
      tokensCover(text);
    }));
});

test('countBySeverity agrees with the answer key', () => {
  fc.assert(
    fc.property(klogLog(), ({ text, records }) => {
      const expected = { info: 0, warning: 0, error: 0, fatal: 0 };
      for (const { severity } of records) expected[severity]++;
      expect(run(parseKlog(text), countBySeverity())).toEqual(expected);
    }),
    FEWER_RUNS,
  );
});
