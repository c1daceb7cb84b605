import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inventory, slowRequests, stalls, startups, webhookFailures } from '../../src/findings/apiserver/index.js';
import { klogText } from '../../src/fast-check/index.js';
import * as k from '../../src/index.js';
import { fixture } from '../helpers.js';
import { scaledRuns } from '../runs.js';
import { assertReducerLaws } from './reducer-laws.js';

const dated = k.parseKlog(fixture('captures/kube-apiserver-1.34-v2.log'));
const undated = k.parseKlog(fixture('captures/kube-apiserver-1.34-v0.log'));
const telling = [...dated, ...undated].filter(
  ({ trace, message }) => trace || /webhook|aches|Version|Serving|alloc|quota|Skipping/.test(message),
);

/** Dated, undated, partly dated and unordered entries, generated and real. */
const entryLists = fc.oneof(
  klogText({ damaged: true }).map((log) => k.parseKlog(log)),
  klogText().map((log) => k.createParser().push(log)),
  fc.array(fc.constantFrom(...telling), { maxLength: 80, size: 'max' }),
);
const lengthOf = (entry) => entry.message.length;

const REDUCERS = {
  count: k.count(),
  countBy: k.countBy((entry) => entry.message),
  countBySeverity: k.countBySeverity(),
  groupBy: k.groupBy((entry) => (entry.offset % 2 ? entry.offset : entry.source?.file), k.take(2)),
  groupByTime: k.groupByTime(1000, k.take(2)),
  take: k.take(40),
  takeLast: k.takeLast(3),
  topBy: k.topBy(3, lengthOf),
  timeRange: k.timeRange(),
  distribution: k.distribution((entry) => entry.trace?.durationMs),
  summary: k.summary(),
  patterns: k.patterns(),
  filter: k.filter((entry) => k.isAtLeast(entry, 'warning'), k.count()),
  select: k.select((entry) => entry.trace, k.take(3)),
  onRecords: k.onRecords(k.countBy((record) => record.source.line)),
  mapResult: k.mapResult(k.count(), String),
  combine: k.combine({ total: k.count(), inner: k.combine({ range: k.timeRange() }) }),
  defineReducer: k.defineReducer({
    init: () => 0,
    step: (sum, entry) => sum + lengthOf(entry),
    merge: (a, b) => a + b,
    finish: (sum) => sum,
  }),
  stalls: stalls({ gapMs: 100 }),
  slowRequests: slowRequests('verb'),
  webhookFailures: webhookFailures(),
  startups: startups(),
  inventory: inventory(),
};

test.each(Object.entries(REDUCERS))('%s obeys the reducer laws', (_, reducer) =>
  assertReducerLaws(reducer, entryLists),
);

test('percentiles are within 1% of the nearest rank, and the rest is exact', () => {
  const value = fc.oneof(fc.integer({ min: -50, max: 5000 }), fc.double({ min: -1e300, max: 1e300, noNaN: true }));
  fc.assert(
    fc.property(fc.array(value, { minLength: 1, maxLength: 300, size: 'max' }), (values) => {
      const found = k.run(
        values,
        k.distribution((number) => number),
      );
      const sorted = values.map((number) => number + 0).sort((a, b) => a - b);
      expect([found.count, found.min, found.max]).toEqual([values.length, sorted[0], sorted.at(-1)]);
      for (const percent of [50, 90, 95, 99]) {
        const exact = sorted[Math.ceil((percent * values.length) / 100) - 1];
        expect(Math.abs(found[`p${percent}`] - exact)).toBeLessThanOrEqual(Math.abs(exact) / 100);
      }
    }),
  );
});

test('groups agree with a Map, however many keys there are', () => {
  const keys = fc.array(fc.oneof(fc.integer({ min: -400, max: 400 }), fc.string({ maxLength: 2 })), {
    maxLength: 2500,
    size: 'max',
  });
  fc.assert(
    fc.property(keys, (inputs) => {
      const counts = new Map();
      for (const key of inputs) counts.set(key, (counts.get(key) ?? 0) + 1);
      const ofType = (type) => [...counts.keys()].filter((key) => typeof key === type);
      const ordered = [...ofType('number').sort((a, b) => a - b), ...ofType('string').sort()];
      const { init, step, finish } = k.groupBy((key) => key, k.count());
      expect(finish(inputs.reduce(step, init()))).toEqual(ordered.map((key) => ({ key, value: counts.get(key) })));
    }),
    scaledRuns(20),
  );
});

test('topBy agrees with a stable sort', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(9), { maxLength: 100, size: 'max' }), fc.nat(12), (scores, limit) => {
      const inputs = scores.map((score, index) => ({ score, index }));
      expect(
        k.run(
          inputs,
          k.topBy(limit, ({ score }) => score),
        ),
      ).toEqual([...inputs].sort((a, b) => b.score - a.score).slice(0, limit));
    }),
  );
});

test('takeLast agrees with slice', () => {
  fc.assert(
    fc.property(
      fc.array(fc.nat(), { maxLength: 100, size: 'max' }),
      fc.constantFrom(0, 1, 7, Infinity),
      (inputs, limit) => {
        expect(k.run(inputs, k.takeLast(limit))).toEqual(limit === 0 ? [] : inputs.slice(-limit));
      },
    ),
  );
});

test('pattern ids depend on neither order nor line numbers', () => {
  const ids = (entries) =>
    k
      .run(entries, k.patterns())
      .map(({ id }) => id)
      .sort();
  fc.assert(
    fc.property(entryLists, (entries) => {
      const moved = entries
        .filter(k.isRecord)
        .map((record) => ({ ...record, source: { ...record.source, line: record.source.line + 1 } }));
      expect(ids(moved.reverse())).toEqual(ids(entries));
    }),
  );
});
