import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chunksOf, klogLog } from '../../src/fast-check/index.js';
import {
  countBySeverity,
  elapsedMs,
  isRecord,
  onRecords,
  parseKlog,
  parseKlogStream,
  run,
  runAsync,
  take,
} from '../../src/index.js';
import { codes } from '../helpers.js';
import { losesNothing, tokensCover } from './laws.js';

const answer = ({ severity, source, message, fields }) => ({ severity, source, message, fields });
const FEWER_RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 10) };

const LOGS = [
  ...['plain', 'json', 'cri', 'docker', 'journald', 'kubectl'].flatMap((form) => [{ form }, { form, noisy: true }]),
  { writers: 3 },
  { writers: 3, noisy: true },
];

describe.each(LOGS)('a log generated with %j', (options) => {
  const logs = klogLog({ ...options, maxRecords: 20 });
  const holds = (check, arbitrary = logs) => fc.assert(fc.asyncProperty(arbitrary, check), FEWER_RUNS);

  test('parses to its answer key, in time order and with no diagnostic', () =>
    holds(async ({ text, records, starts }) => {
      const entries = parseKlog(text);
      const found = options.noisy ? entries.filter(isRecord) : entries;
      expect(found.map(answer)).toEqual(records);
      expect(found.map(({ lineNumber, timestamp }) => ({ lineNumber, clock: timestamp }))).toMatchObject(starts);
      expect(entries.flatMap(codes)).toEqual([]);
      expect(found.slice(1).filter(({ timestamp }, at) => elapsedMs(found[at].timestamp, timestamp) < 0)).toEqual([]);
    }));

  test('streams to its answer key, however its bytes are cut', () =>
    holds(
      async ([{ records }, chunks]) => {
        expect((await runAsync(parseKlogStream(chunks), onRecords(take(100)))).map(answer)).toEqual(records);
      },
      logs.chain((log) => fc.tuple(fc.constant(log), chunksOf(log.text))),
    ));

  if (options.writers === undefined)
    test('gives the same records when its parts are read with `after`', () =>
      holds(
        async ([{ text, starts }, seeds]) => {
          const dating = { year: 2024, timeZone: 'UTC' };
          const lines = text.split(/(?<=\n)/);
          const cuts = seeds.map((seed) => (starts[seed % starts.length]?.lineNumber ?? 1) - 1).sort((a, b) => a - b);
          const found = [];
          [0, ...cuts].forEach((start, index) => {
            const part = lines.slice(start, cuts[index]).join('');
            found.push(...parseKlog(part, { ...dating, after: found.at(-1)?.timestamp }).filter(isRecord));
          });
          const timedAnswer = (record) => ({ ...answer(record), epochMicros: record.timestamp.epochMicros });
          expect(found.map(timedAnswer)).toEqual(parseKlog(text, dating).filter(isRecord).map(timedAnswer));
        },
        fc.tuple(logs, fc.array(fc.nat(), { minLength: 1, maxLength: 4 })),
      ));

  test('is covered by its entries and by its tokens', () =>
    holds(async ({ text }) => {
      losesNothing(text);
      tokensCover(text);
    }));
});

test('countBySeverity agrees with the answer key', () => {
  fc.assert(
    fc.property(klogLog({ noisy: true }), ({ text, records }) => {
      const expected = { info: 0, warning: 0, error: 0, fatal: 0 };
      for (const { severity } of records) expected[severity]++;
      expect(run(parseKlog(text), countBySeverity())).toEqual(expected);
    }),
    FEWER_RUNS,
  );
});
