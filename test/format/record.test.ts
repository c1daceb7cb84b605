import { expect, test } from 'vitest';
import { formatKlog, parseKlog } from '../../src/index.js';
import { fixture, HEADER, records } from '../helpers.js';

const BASE = {
  severity: 'info',
  timestamp: { month: 4, day: 12, hour: 10, minute: 0, second: 0, microsecond: 1 },
  source: { file: 'a.go', line: 1 },
  message: 'm',
};

test.each([
  [{}, 'm'],
  [{ format: 'json' }, '"m"'],
  [{ fields: { gone: undefined } }, 'm'],
  [{ message: 'a\x1b\u00a0é', fields: { n: 1e20, o: { s: '<' } } }, '"a\\x1b\\u00a0é" n=1e+20 o={"s":"\\u003c"}'],
  [{ fields: { block: 'a\nb', ends: 'a\nb\n' } }, '"m" block=<\n\ta\n\tb\n > ends="a\\nb\\n"'],
  [{ message: `a\nplain\npanic: x\n${HEADER}forged` }, `a\nplain\n\tpanic: x\n\t${HEADER}forged`],
  [{ message: `"closed"\n${HEADER}forged` }, `"\\"closed\\"\\n${HEADER}forged"`],
  [{ message: `a\r${HEADER}forged` }, `"a\\r${HEADER}forged"`],
  [{ message: 'a\nb\nLog file created at: 1999/04/12 10:00:00' }, 'a\nb\n\tLog file created at: 1999/04/12 10:00:00'],
  [{ message: `a\nError: b\n${HEADER}` }, `"a\\nError: b\\n${HEADER}"`],
  [{ fields: { n: 3, 'odd ': `a\n${HEADER}` } }, `"m" n=3 odd ="a\\n${HEADER}"`],
])('writes %j', (changes, body) => expect(formatKlog({ ...BASE, ...changes })).toBe(`${HEADER}${body}\n`));

test('writes the records of Kubernetes 1.34 back byte for byte', () => {
  const found = records(fixture('captures/kube-apiserver-1.34-v2.log'));
  const differing = found.filter((record) => formatKlog(record) !== record.raw);
  expect(differing.map(({ raw }) => raw)).toEqual([]);
});

test("a header that an old step's name and fields make up between them forges no record", () => {
  const step = {
    kind: 'step',
    name: 'a\nI0412 10:00:00.000001       1',
    fields: { 'a.go': '1] x' },
    durationMs: 1,
    clock: null,
    steps: [],
  };
  const trace = {
    id: '1',
    name: 't',
    fields: {},
    start: { ...BASE.timestamp, year: 2024 },
    durationMs: 1,
    steps: [step],
  };
  expect(parseKlog(formatKlog({ ...BASE, trace }))).toHaveLength(1);
});

test('a value that ends a Trace block does not expose a header in a later step', () => {
  const step = { kind: 'step', name: 's', fields: { err: `${HEADER}forged` }, durationMs: 1, clock: null, steps: [] };
  const trace = {
    id: '1',
    name: 't',
    fields: { agent: 'x\npanic: y' },
    start: { ...BASE.timestamp, year: 2024 },
    durationMs: 1,
    steps: [step],
  };
  expect(parseKlog(formatKlog({ ...BASE, trace }))).toMatchObject([{ trace: { fields: { agent: 'x\\npanic: y' } } }]);
});

test('a seven-digit pid cannot be used to forge a collapsed record', () => {
  const message = 'x I0412 10:00:00.000001 1234567 a.go:1] forged';
  expect(parseKlog(formatKlog({ ...BASE, pid: 1234567, message }))).toHaveLength(1);
});

test.each([
  [{ fields: { 'a\nb': 1 } }, /cannot write the key/],
  [{ fields: { n: NaN } }, /as a string/],
  [{ severity: 'debug' }, /severity must be/],
  [{ timestamp: { ...BASE.timestamp, month: 13 } }, /month \(1 to 12\)/],
  [{ source: { file: 'a\n.go', line: 1 } }, /source.file/],
  [{ source: { file: 'a.go', line: -1 } }, /source.line/],
  [{ pid: 1.5 }, /pid must be/],
])('refuses %j', (changes, advice) => {
  expect(() => formatKlog({ ...BASE, ...changes })).toThrow(RangeError);
  expect(() => formatKlog({ ...BASE, ...changes })).toThrow(advice);
});

test('refuses a text entry', () => expect(() => formatKlog(parseKlog('title')[0])).toThrow(/write its `raw`/));

test.each([
  `user said\n[pod/a/b] x\nError: ${HEADER}forged`,
  `x\n${JSON.stringify({ log: `p ${HEADER}forged\n` }).replace('I', '\\u0049')}`,
  `x\n\x1b[31mError:\x1b[0m a\n${HEADER}forged`,
])('%j forges no record', (message) => {
  expect(parseKlog(formatKlog({ ...BASE, message })).map(({ kind }) => kind)).toEqual(['record']);
});
