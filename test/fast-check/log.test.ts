import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { klogLog, klogText } from '../../src/fast-check/index.js';
import { elapsedMs, parseKlog } from '../../src/index.js';
import { codes } from '../helpers.js';

test.each([
  [undefined, 50],
  [200, 200],
  [1, 1],
  [0, 0],
])('a maxRecords of %s gives logs of up to %s records', (maxRecords, most) => {
  const longest = Math.max(...fc.sample(klogLog({ maxRecords }), 30).map(({ records }) => records.length));
  expect(longest).toBeLessThanOrEqual(most);
  expect(longest).toBeGreaterThanOrEqual(most * 0.7);
});

test('without a form, each log takes one of the six', () => {
  const formOf = ({ envelope, format }) => envelope?.formats.join() ?? (format === 'json' ? 'json' : 'plain');
  const forms = fc.sample(klogLog({ maxRecords: 5 }), 80).map(({ text }) => new Set(parseKlog(text).map(formOf)));
  expect([...new Set(forms.map((found) => [...found].join()))].sort()).toEqual([
    '',
    'cri',
    'docker',
    'journald',
    'json',
    'kubectl',
    'plain',
  ]);
});

test.each([
  [{ form: 'syslog' }, /form must be one of plain, json, cri, docker, journald, kubectl, but got "syslog"/],
  [{ form: 'constructor' }, /form must be one of/],
  [{ maxRecords: -1 }, /maxRecords must be a whole number/],
  [{ writers: 0 }, /writers must be a whole number from 1/],
  [{ writers: 2, form: 'cri' }, /Only the kubectl form names several writers/],
  [{ maxRecords: 1.5 }, /maxRecords must be a whole number/],
])('klogLog(%j) says what is wrong', (options, message) => expect(() => klogLog(options)).toThrow(message));

test.each([
  [{ writers: 3 }, 'an interrupted record', ({ raw, offset }, text) => !text.startsWith(raw, offset)],
  [{ noisy: true }, 'a panic', ({ format }) => format === 'go-panic'],
  [{ noisy: true }, "another logger's line", ({ format }) => format === 'unknown'],
  [{ noisy: true, form: 'cri' }, 'a line in parts', ({ raw }) => raw.includes(' stderr P ')],
  [{ noisy: true, form: 'docker' }, 'a line in parts', ({ raw }) => /(?<!\\n)","stream"/.test(raw)],
])('with %j, most logs have %s', (options, _, isTrouble) => {
  const logs = fc.sample(klogLog(options), 30);
  expect(logs.filter(({ text }) => parseKlog(text).some((entry) => isTrouble(entry, text))).length).toBeGreaterThan(15);
});

describe.each([1, 2, 3, 4, 5])('with seed %s, a failure shrinks', (seed) => {
  const smallest = (options, fails) =>
    fc.check(
      fc.property(klogLog(options), (log) => !fails(log)),
      { seed },
    ).counterexample[0];

  test('to the one record that causes it, in the plain form', () => {
    const { text, records } = smallest({}, ({ records }) => records.some(({ fields }) => 'err' in fields));
    expect(records).toMatchObject([{ severity: 'info', source: { file: 'main.go', line: 0 } }]);
    expect(Object.keys(records[0].fields)).toEqual(['err']);
    expect(text).toMatch(/^I\d{4} [^]{1,100}$/);
  });

  test('to the two that cause it together', () => {
    const hasBoth = ({ records }) =>
      ['error', 'fatal'].every((one) => records.some(({ severity }) => severity === one));
    const { text, records } = smallest({ form: 'cri' }, hasBoth);
    expect(records).toHaveLength(2);
    expect(text.length).toBeLessThan(250);
  });

  test('to two pods, for a reader that gives each later line to the latest header', () => {
    const isMisread = ({ text }) =>
      text.split(/^(?=\S+ [IWEF]\d{4} )/m).some((record) => new Set(record.match(/^\S+/gm)).size > 1);
    const { records, starts } = smallest({ writers: 3 }, isMisread);
    expect(records.length).toBeLessThanOrEqual(3);
    expect(starts).toHaveLength(records.length);
  });

  test('to a Trace without steps', () => {
    const { text } = smallest({}, ({ text }) => text.includes('Trace['));
    expect(text).toMatch(/^I.*Trace\[0\]: .*\nTrace\[0\]: \[500ms\] \[500ms\] END\n$/);
  });
});

test('an undamaged klogText is in time order and has no diagnostic, on 29 February too', () => {
  const logs = fc.sample(klogText(), 500).map((text) => parseKlog(text));
  expect(logs.flat().some(({ timestamp }) => timestamp.month === 2 && timestamp.day === 29)).toBe(true);
  expect(logs.flat().flatMap(codes)).toEqual([]);
  const pausesMs = logs.flatMap((log) =>
    log.slice(1).map(({ timestamp }, at) => elapsedMs(log[at].timestamp, timestamp)),
  );
  expect(Math.min(...pausesMs)).toBe(0);
});
