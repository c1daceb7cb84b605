import { describe, expect, test } from 'vitest';
import {
  fieldText,
  formatClock,
  isAtLeast,
  isRecord,
  parseDurationMs,
  parseKlog,
  toDate,
  toIsoString,
  traceTimeline,
} from '../../src/index.js';
import { HEADER, lines, parseBody } from '../helpers.js';

test.each([
  ['0', 0],
  ['0s', 0],
  ['731ns', 0.000731],
  ['850µs', 0.85],
  ['850μs', 0.85],
  ['850us', 0.85],
  ['1.5ms', 1.5],
  ['.5s', 500],
  ['1.32623288s', 1326.23288],
  ['1m2.5s', 62_500],
  ['1h0m0s', 3_600_000],
  ['-2s', -2000],
  ['-0s', 0],
  ['', null],
  ['5', null],
  ['s', null],
  ['1d', null],
  ['1.2.3s', null],
  ['1s ', null],
  [`${'9'.repeat(400)}h`, null],
  [5, null],
  [undefined, null],
])('parseDurationMs(%j) is %j', (text, durationMs) => expect(parseDurationMs(text)).toBe(durationMs));

test('fieldText gives strings as they are, other values as JSON, and nothing inherited', () => {
  const entry = parseBody('"m" text="a" list=[1] none=null');
  expect(['text', 'list', 'none', 'absent', 'toString'].map((key) => fieldText(entry, key))).toEqual([
    'a',
    '[1]',
    'null',
    null,
    null,
  ]);
});

test('isRecord and isAtLeast tell entries apart', () => {
  const entries = parseKlog(lines('title', ...[...'IWEF'].map((letter) => letter + HEADER.slice(1))));
  expect(entries.map(isRecord)).toEqual([false, true, true, true, true]);
  expect(entries.map((entry) => isAtLeast(entry, 'error'))).toEqual([false, false, false, true, true]);
  expect(() => isAtLeast(entries[0], 'warn')).toThrow(/'warning'.*"warn"/);
});

test('formatClock shows the clock as logged, dated or not', () => {
  const clocks = [{}, { year: 2026, timeZone: '+02:00' }].map((options) => parseBody('m', options).timestamp);
  expect(clocks.map(formatClock)).toEqual(['04-12 10:00:00.000001', '04-12 10:00:00.000001']);
});

test('timestamps convert to ISO text and dates only when they are dated', () => {
  const convert = (options) => [toIsoString, toDate].map((to) => to(parseBody('m', options).timestamp));
  expect(convert({})).toEqual([null, null]);
  expect(convert({ year: 2026, timeZone: '+02:00' })).toEqual([
    '2026-04-12T08:00:00.000001Z',
    new Date('2026-04-12T08:00:00Z'),
  ]);
  expect(convert({ year: 9999 })[0]).toBe('9999-04-12T10:00:00.000001Z');
});

describe('traceTimeline', () => {
  const timeline = (...block) =>
    traceTimeline(parseBody(block.map((line) => `Trace[1]: ${line}`).join('\n')).trace).map(
      ({ step, depth, startMs }) => [step.name, depth, startMs],
    );

  test('places spans by their start and steps by their end, across midnight', () => {
    expect(
      timeline(
        '"t" (11-Apr-2024 23:59:59.500) (total time: 1000ms):',
        '["span" 900ms (23:59:59.600)',
        ' ---"inner" 700ms (00:00:00.400)]',
        '---"last" 100ms (00:00:00.500)',
        '[1s] [1s] END',
      ),
    ).toEqual([
      ['span', 0, 100],
      ['inner', 1, 200],
      ['last', 0, 900],
    ]);
  });

  test('recovers the seconds that Kubernetes 1.19 to 1.21 print as 00, where only one value fits', () => {
    const head = '"t" (12-Apr-2024 09:59:17.100) (total time: 3000ms):';
    expect(
      timeline(head, '---"sure" 2800ms (09:59:00.950)', '---"unsure" 5ms (09:59:00.500)', '[3s] [3s] END'),
    ).toEqual([
      ['sure', 0, 50],
      ['unsure', 0, null],
    ]);
  });

  test('places steps without clocks only if none was left out', () => {
    const head = '"t" (started: 2020-04-12 09:59:59 +0000 UTC) (total time: 1s):';
    expect(timeline(head, '[400ms] [400ms] a', '[1s] [600ms] b')).toEqual([
      ['a', 0, 0],
      ['b', 0, 400],
    ]);
    expect(timeline(head, '[1s] [600ms] b')).toEqual([['b', 0, null]]);
  });
});
