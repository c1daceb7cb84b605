import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogRecord } from '../../src/fast-check/index.js';
import { traceTimeline } from '../../src/index.js';
import { parseBody } from '../helpers.js';

test('parent is the row of the enclosing span', () => {
  const block = [
    '"t" (12-Apr-2024 09:59:59.000) (total time: 1000ms):',
    '---"first" 100ms (09:59:59.100)',
    '["outer" 900ms (09:59:59.100)',
    ' ["inner" 800ms (09:59:59.200)',
    '  ---"deep" 100ms (09:59:59.300)]',
    ' ---"after inner" 100ms (09:59:59.400)]',
    '---"last" 100ms (09:59:59.900)',
    '[1s] [1s] END',
  ];
  const { trace } = parseBody(block.map((line) => `Trace[1]: ${line}`).join('\n'));
  expect(traceTimeline(trace).map(({ step, parent }) => [step.name, parent])).toEqual([
    ['first', null],
    ['outer', null],
    ['inner', 1],
    ['deep', 2],
    ['after inner', 1],
    ['last', null],
  ]);
});

test("the rows of one parent are that span's steps", () => {
  const traces = klogRecord()
    .map(({ trace }) => trace)
    .filter((trace) => trace !== null);
  fc.assert(
    fc.property(traces, (trace) => {
      const rows = traceTimeline(trace);
      const stepsUnder = (index) => rows.filter(({ parent }) => parent === index).map(({ step }) => step);
      expect(stepsUnder(null)).toEqual(trace.steps);
      rows.forEach(({ step }, index) => expect(stepsUnder(index)).toEqual(step.steps));
    }),
  );
});
