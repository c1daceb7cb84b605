import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inventory, stalls } from '../../../src/findings/apiserver/index.js';
import { parseKlog, run } from '../../../src/index.js';
import { clockOf, HEADER, lines } from '../../helpers.js';
import { assertReducerLaws } from '../../properties/reducer-laws.js';
import { scaledRuns } from '../../runs.js';

function trace(end, total, fields = 'url:/api/v1/pods') {
  const head = `Trace[1]: "Get" ${fields} (12-Apr-2024 09:59:59.000) (total time: ${total}):`;
  return parseKlog(lines(`I${end}       1 t.go:1] ${head}`, `Trace[1]: [${total}] [${total}] END`))[0];
}
const withoutYear = (entry) => ({
  ...entry,
  timestamp: { ...entry.timestamp, year: null, epochMicros: null, yearFrom: null, zoneFrom: null },
});
const stateLength = (reducer, entries) => JSON.stringify(entries.reduce(reducer.step, reducer.init())).length;

const intervals = fc.array(fc.record({ endS: fc.nat(599), lengthS: fc.nat(6), isDated: fc.boolean() }), {
  maxLength: 150,
  size: 'max',
});
function toTrace({ endS, lengthS, isDated }, index) {
  const clock = new Date(36e6 + endS * 1000).toISOString().slice(11, 19);
  const entry = trace(`0412 ${clock}.000000`, `${lengthS}s`, `user-agent:client${index % 3}`);
  return isDated ? entry : withoutYear(entry);
}

test('the time stalled is the time that some trace covers, in any order and partly dated', () => {
  fc.assert(
    fc.property(intervals, (list) => {
      const covered = new Set(list.flatMap(({ endS, lengthS }) => Array.from({ length: lengthS }, (_, s) => endS - s)));
      const { totalMs, episodes } = run(list.map(toTrace), stalls());
      expect([totalMs, episodes.reduce((sum, { traces }) => sum + traces, 0)]).toEqual([
        covered.size * 1000,
        list.length,
      ]);
    }),
    scaledRuns(40),
  );
});

test('stalls obeys the reducer laws while it joins episodes', () =>
  assertReducerLaws(
    stalls({ gapMs: 1000 }),
    intervals.map((list) => list.map(toTrace)),
  ));

test.each([
  ['New Year', ['1231 23:59:59', '0101 00:00:01'], [4000]],
  ['the end of February', ['0228 23:59:59', '0301 00:00:01'], [4000]],
  ['a leap day', ['0228 23:59:59', '0229 00:00:01', '0301 00:00:01'], [4000, 2000]],
])('undated traces are joined across %s', (_, ends, durationsMs) => {
  const { episodes } = run(
    ends.map((end) => withoutYear(trace(`${end}.000000`, '2s'))),
    stalls(),
  );
  expect(episodes.map(({ durationMs }) => durationMs)).toEqual(durationsMs);
  expect(clockOf(episodes[0].start)).toBe('23:59:57.000000');
});

test('a trace of an absurd length counts as the longest that Go can write', () => {
  const found = run([trace('0412 10:00:00.000000', '99999999999h')], stalls());
  expect(JSON.parse(JSON.stringify(found))).toEqual(found);
  expect(found.episodes[0].start.year).toBe(1738);
});

test('the state of stalls does not grow with traces that overlap', () => {
  const traces = Array.from({ length: 3000 }, (_, index) => trace(`0412 10:00:00.${100_000 + index}`, '1s'));
  expect(stateLength(stalls(), traces)).toBeLessThan(40 * stateLength(stalls(), traces.slice(0, 1)));
});

test('the state of inventory does not grow with lines that repeat', () => {
  const bodies = [
    'Adding GroupVersion apps v1 to ResourceManager',
    'Skipping API batch/v2 because it has no resources.',
    'quota admission added evaluator for: pods',
    'Serving securely on :443',
  ];
  const once = parseKlog(lines(...bodies.map((body) => HEADER + body)));
  expect(stateLength(inventory(), Array(100).fill(once).flat())).toBe(stateLength(inventory(), once));
});
