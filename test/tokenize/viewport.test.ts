import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogLog } from '../../src/fast-check/index.js';
import { tokenize } from '../../src/index.js';
import { fixture, HEADER, lines } from '../helpers.js';
import { viewportIsCovered } from '../properties/laws.js';
import { cri, wrap, WRAPPERS } from '../properties/wrappers.js';

const FEWER_RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 5) };
const viewports = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 2000 })), { minLength: 1, maxLength: 8 });

function expectTokensOfWhole(text, viewports) {
  const whole = [...tokenize(text)];
  for (const [seed, length] of viewports) {
    const start = seed % (text.length + 1);
    const end = start + length;
    expect([...tokenize(text, { start, end })]).toEqual(
      whole.filter((token) => token.end > start && token.start < end),
    );
  }
}

test.each([
  ['any form', {}],
  ['noise and lines in parts', { noisy: true }],
  ['interleaved pods', { writers: 4, noisy: true }],
])('a viewport has the tokens of the whole log, with %s', (_, options) => {
  fc.assert(
    fc.property(klogLog(options), viewports, ({ text }, viewports) => expectTokensOfWhole(text, viewports)),
    FEWER_RUNS,
  );
});

test.each([
  ['intact', (log) => log],
  ['collapsed', (log) => log.replace(/\s+/g, ' ')],
  ['with CRLF', (log) => log.replaceAll('\n', '\r\n')],
  ['behind a prefix', (log) => wrap(log, WRAPPERS.compose)],
])('a viewport has the tokens of a whole capture, %s', (_, rewrite) => {
  const text = rewrite(fixture('captures/kube-apiserver-1.34-v2.log'));
  expectTokensOfWhole(text, fc.sample(viewports, 8).flat());
});

const filler = lines(`${HEADER}"Up"`).repeat(500);
const many = (line) => Array.from({ length: 300 }, () => line);

test.each([
  ['a long block', [`${HEADER}"m" k=<`, ...many('\tsome text of the value'), ' >']],
  ['a block that quotes a log', [`${HEADER}"m" k=<`, ...many(`\t${HEADER}quoted`), ' >']],
  ['a line in many parts', [cri(`${HEADER}"m" k="`, 'P'), ...many(cri('a part', 'P')), cri('"')]],
  ['a record that a busy pod interrupts', [`[pod/a/c] ${HEADER}m:`, ...many(`[pod/b/c] ${HEADER}m`), '[pod/a/c] more']],
  ['a long line that quotes a header', [`${HEADER}${'x'.repeat(300_000)} ${HEADER}${'y'.repeat(900)}`]],
])('a viewport at the end of %s reads from its start', (_, record) => {
  const text = filler + lines(...record);
  expectTokensOfWhole(text + filler, [[text.length - 100, 200]]);
});

test('only lines near the viewport are read', () => {
  const text = Array.from({ length: 20_000 }, (_, index) => lines(`${HEADER}m`, `line ${index}`)).join('');
  const seen = [];
  const start = text.indexOf('line 10000\n');
  const isForeign = (line) => void seen.push(Number(line.slice('line '.length)));
  expect([...tokenize(text, { start, end: start + 4, isForeign })]).toMatchObject([{ kind: 'message', start }]);
  expect(seen.filter((index) => Math.abs(index - 10_000) > 200)).toEqual([]);
});

test('a viewport far from any record is still covered', () => {
  viewportIsCovered(lines('not klog').repeat(40_000), 300_003, 300_100);
});

test('a viewport may be open at either end, or lie past the input', () => {
  const texts = (viewport) => [...tokenize('one\ntwo\n', viewport)].map(({ text }) => text);
  expect([{ start: 5 }, { end: 4 }, { start: 7, end: 99 }, { start: 8 }, { end: 0 }].map(texts)).toEqual([
    ['two', '\n'],
    ['one', '\n'],
    ['\n'],
    [],
    [],
  ]);
});

test.each([
  [{ start: -1 }, /start must be a whole number from 0/],
  [{ start: '3' }, /start must be a whole number/],
  [{ start: 5, end: 4 }, /end must be a whole number from start \(5\), but got 4/],
  [{ end: NaN }, /end must be a whole number/],
])('%j is refused at once', (viewport, message) => expect(() => tokenize('', viewport)).toThrow(message));
