import { describe, expect, test } from 'vitest';
import * as k from '../../src/index.js';
import { clockOf, HEADER, lines } from '../helpers.js';

const at = (...times) => times.map((time) => `I${time}.000000       1 a.go:1] m\n`).join('');
const same = (value) => value;

test('empty input gives zeros and nulls', () => {
  expect(k.run([], k.combine({ summary: k.summary(), patterns: k.patterns(), sizes: k.distribution(same) }))).toEqual({
    summary: {
      records: 0,
      bySeverity: { info: 0, warning: 0, error: 0, fatal: 0 },
      structured: 0,
      traces: 0,
      textLines: 0,
      diagnostics: [],
      range: null,
    },
    patterns: [],
    sizes: null,
  });
});

test('summary counts what it says', () => {
  const entries = k.parseKlog(lines('title', '', `${HEADER}"m" a=1 a=2`, `E${HEADER.slice(1)}m`));
  expect(k.run(entries, k.summary())).toMatchObject({
    records: 2,
    bySeverity: { error: 1 },
    structured: 1,
    textLines: 1,
    diagnostics: [{ key: 'duplicate-key', count: 1 }],
  });
});

test('countBy puts the most frequent first, skips absent keys and treats __proto__ as any other', () => {
  expect(k.run(['b', '__proto__', 10, 9, 'b', null, undefined, NaN, '9'], k.countBy(same))).toEqual(
    [
      ['b', 2],
      [9, 1],
      [10, 1],
      ['9', 1],
      ['__proto__', 1],
    ].map(([key, count]) => ({ key, count })),
  );
});

test('runAsync folds a stream', async () => {
  expect(await k.runAsync(k.parseKlogStream([`${HEADER}a\n`, `${HEADER}b\n`]), k.count())).toBe(2);
});

test('run leaves alone the saved state of a reducer that resumes from it', () => {
  const counts = k.countBySeverity();
  const saved = counts.init();
  const resumed = { ...counts, init: () => saved };
  expect(k.run(k.parseKlog(HEADER), resumed).info).toBe(1);
  expect(counts.finish(saved).info).toBe(0);
});

test('a state of your own may be undefined inside a group', () => {
  const toggles = k.defineReducer({
    init: () => 'on',
    step: (state) => (state === 'on' ? undefined : 'off'),
    merge: same,
    finish: same,
  });
  expect(k.run(['a', 'a'], k.groupBy(same, toggles))).toEqual([{ key: 'a', value: 'off' }]);
});

test('what is kept is a copy, even of data with cycles or class instances', () => {
  const input = { when: new Date(0), list: [] };
  input.list.push(input);
  const [kept] = k.run([input], k.take(1));
  expect([kept === input, kept.list[0] === kept, kept.when]).toEqual([false, true, input.when]);
});

describe('time', () => {
  const windows = (entries, widthMs) =>
    k
      .run(entries, k.groupByTime(widthMs, k.count()))
      .map(({ start, value }) => [start.year, start.month, clockOf(start).slice(0, 8), value]);

  test('undated records may cross New Year', () => {
    const entries = k.parseKlog(at('0101 00:00:01', '1231 23:59:58', '1231 23:59:59'));
    expect(k.run(entries, k.timeRange())).toMatchObject({ start: { month: 12 }, end: { month: 1 }, durationMs: 3000 });
    expect(windows(entries, 60_000)).toEqual([
      [null, 12, '23:59:00', 2],
      [null, 1, '00:00:00', 1],
    ]);
  });

  test('an undated range may be longer than half a year', () => {
    expect(
      k.run(k.parseKlog(at('0201 00:00:00', '0630 00:00:00', '1001 00:00:00', '0701 00:00:00')), k.timeRange())
        .durationMs,
    ).toBe(242 * 86_400_000);
  });

  test('undated records join the dated ones, on the clock of their zone', () => {
    const entries = [
      ...k.parseKlog(at('0412 09:59:30', '0412 10:00:10')),
      ...k.parseKlog(at('0412 10:00:20'), { year: 2026, timeZone: '+02:00' }),
    ];
    expect(windows(entries, 60_000)).toEqual([
      [null, 4, '09:59:00', 1],
      [2026, 4, '10:00:00', 2],
    ]);
    expect(k.run(entries, k.timeRange()).durationMs).toBe(50_000);
  });
});

describe('patterns', () => {
  const patternsOf = (...bodies) =>
    k.run(k.parseKlog(lines(...bodies.map((body) => (/^[WE]\d/.test(body) ? body : HEADER + body)))), k.patterns());

  test.each([
    ['dial 10.0.0.1:443 for "a b" "c\\" d" failed.', 'dial <*> for <*> failed.'],
    ['synced  kube-system/dns in 5ms\nsecond line', 'synced <*> in <*>'],
    ['"Probe failed" pod="a/b"', 'Probe failed'],
    ['"Unhandled Error" err="lease 7 is gone"', 'Unhandled Error: lease <*> is gone'],
    ['Trace[1]: "Create etcd3" a:b (12-Apr-2024 09:59:59.000) (total time: 5ms):', 'Trace "Create etcd3"'],
    ['Trace[1]: "Get /api/v1/pods" (12-Apr-2024 09:59:59.000) (total time: 5ms):', 'Trace "Get <*>"'],
  ])('the template of %j is %j', (body, template) => expect(patternsOf(body)[0].template).toBe(template));

  test('repeats are folded, most frequent first', () => {
    expect(patternsOf('once', 'try 1', 'try 22').map(({ count, sample }) => [count, sample.message])).toEqual([
      [2, 'try 1'],
      [1, 'once'],
    ]);
  });

  test('comparePatterns lists the worst first, and only large changes', () => {
    const good = patternsOf('gone', ...Array(5).fill('busy'), ...Array(5).fill('steady'));
    const bad = patternsOf(
      'new',
      'new',
      `E${HEADER.slice(1)}broken`,
      ...Array(15).fill('busy'),
      ...Array(14).fill('steady'),
    );
    const { added, removed, changed } = k.comparePatterns(good, bad);
    expect(
      [added, removed, changed.map(({ after }) => after)].map((list) => list.map(({ template }) => template)),
    ).toEqual([['broken', 'new'], ['gone'], ['busy']]);
  });
});

test.each([
  [() => k.take(-1), /whole number from 0/],
  [() => k.topBy(1.5, same), /whole number from 0/],
  [() => k.groupByTime(0, k.count()), /widthMs must be/],
  [() => k.countBy('severity'), /key must be a function/],
  [() => k.run([], k.summary), /Call it/],
  [() => k.run(k.summary(), []), /come first/],
  [() => k.run('log text', k.count()), /parseKlog\(text\)/],
  [() => k.run(k.parseKlogStream([]), k.count()), /runAsync/],
  [() => k.combine([k.count()]), /object of reducers/],
  [() => k.combine({ total: 5 }), /"total" must have init/],
  [() => k.defineReducer({ init: same, step: same, finish: same }), /merge must be a function/],
  [() => k.run([{}], k.countBy(same)), /fieldText/],
  [() => k.run(['5'], k.distribution(same)), /must return a number/],
  [() => k.comparePatterns(k.parseKlog(HEADER), []), /patterns\(\)/],
])('%s says how to fix the call', (call, advice) => expect(call).toThrow(advice));

test('fold and foldAsync put the inputs after those of the state that they go on from', async () => {
  const reducer = k.take(9);
  const state = k.fold([1, 2], reducer);
  const states = [k.fold([3], reducer, state), await k.foldAsync([3], reducer, state)];
  expect(states.map((each) => reducer.finish(each).join())).toEqual(['1,2,3', '1,2,3']);
});
