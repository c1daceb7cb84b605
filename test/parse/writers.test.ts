import { describe, expect, test } from 'vitest';
import { createParser, parseKlog, toIsoString } from '../../src/index.js';
import { codes, HEADER, lines, messages, records } from '../helpers.js';
import { cri } from '../properties/wrappers.js';

const inPod = (pod, text) => `[pod/${pod}/c] ${text}`;
const on = (day, clock = '10:00:00') => `${HEADER.replace('0412 10:00:00', `${day} ${clock}`)}m`;
const traceOn = (day, start) => `${on(day).slice(0, -1)}Trace[1]: "t" (${start} 09:59:59.000) (total time: 1000ms):`;
const years = (text, options?) => records(text, options).map(({ timestamp }) => timestamp.year);
const NO_BREAK = HEADER.replace('       ', '\u00a0'.repeat(7));

describe("one writer's lines do not change how another's are read", () => {
  test('the zone', () => {
    const line = (pod, collected, clock) => inPod(pod, `2024-04-12T${collected}Z ${on('0412', clock)}`);
    const text = lines(
      line('tokyo', '01:00:00', '10:00:00'),
      line('utc', '01:00:01', '01:00:01'),
      line('tokyo', '01:03:10', '10:00:05'),
      on('0412', '01:05:00'),
    );
    expect(
      records(text).map(({ timestamp }) => `${toIsoString(timestamp).slice(11, 19)} ${timestamp.zoneFrom}`),
    ).toEqual(['01:00:00 envelope', '01:00:01 envelope', '01:00:05 envelope', '01:05:00 assumed']);
  });

  test('the year', () => {
    const round = lines(...['0101', '0501', '0901'].map((day) => inPod(day, on(day))));
    expect(years(round.repeat(3), { year: 2024 })).toEqual(Array(9).fill(2024));
  });

  test("the year of the records before a writer's own evidence", () => {
    const text = lines(
      inPod('a', traceOn('0412', '12-Apr-2024')),
      inPod('b', on('0411')),
      inPod('b', traceOn('0412', '12-Apr-2021')),
    );
    expect(years(text)).toEqual([2024, 2021, 2021]);
  });

  test.each([
    ['an envelope', inPod],
    ['a prefix', (name, text) => `${name} | ${text}`],
  ])('no-break spaces behind %s', (_, wrap) => {
    const text = lines(wrap('a', `${NO_BREAK}pasted`), wrap('b', `${HEADER}"m" price="1\u00a0000"`));
    expect(records(text).map(({ message, fields }) => [message, fields])).toEqual([
      ['pasted', {}],
      ['m', { price: '1\u00a0000' }],
    ]);
  });

  test('a panic', () => {
    const text = lines(
      inPod('a', 'panic: boom'),
      inPod('b', '{"level":"info"}'),
      inPod('b', 'x'),
      inPod('a', 'goroutine 1'),
    );
    expect(parseKlog(text).map(({ format }) => format)).toEqual(['go-panic', 'unknown', 'unknown', 'go-panic']);
  });
});

test('a writer with no evidence takes the year of the record before its first, or else after its last', () => {
  const text = lines(inPod('a', on('1231')), inPod('b', traceOn('0101', '01-Jan-2025')), inPod('c', on('1230')));
  expect(years(text)).toEqual([2024, 2025, 2024]);
});

test('900 prefixes, of 300 lengths, each keep their open block', () => {
  const pods = Array.from({ length: 900 }, (_, index) => `pod-${'x'.repeat(index % 300)}${index} `);
  const text = [() => `${HEADER}"m" k=<`, (pod) => `\t${pod}`, () => '\tb', () => ' >']
    .map((line) => lines(...pods.map((pod) => pod + line(pod))))
    .join('');
  expect(parseKlog(text).map(({ fields }) => fields.k)).toEqual(pods.map((pod) => `${pod}\nb`));
});

test('a busy writer is remembered while 30,000 others come and go', () => {
  const others = (round) => Array.from({ length: 500 }, (_, index) => inPod(`${round}-${index}`, 'x'));
  const busy = (collected) => inPod('busy', `2024-04-12T${collected}Z ${on('0412')}`);
  // Only its first line is prompt enough to show its zone.
  const rounds = Array.from({ length: 60 }, (_, round) => lines(...others(round), busy('01:21:00')));
  const stamped = lines(busy('01:00:00')) + rounds.join('');
  expect(new Set(records(stamped).map(({ timestamp }) => toIsoString(timestamp)))).toEqual(
    new Set(['2024-04-12T01:00:00.000001Z']),
  );
});

describe('a prefix or a bare time may be part of a message', () => {
  test('a record behind one ends the message, so the lines keep their order', () => {
    expect(messages(lines(`${HEADER}failed:`, `stderr: ${HEADER}inner`, 'last line'))).toEqual([
      ['record', 'failed:'],
      ['record', 'inner'],
      ['text', 'last line'],
    ]);
  });

  test('a record without one ends the message behind it', () => {
    expect(messages(lines(`stderr: ${HEADER}inner`, `${HEADER}"m"`, 'stderr: later'))).toEqual([
      ['record', 'inner'],
      ['record', 'm'],
      ['text', 'later'],
    ]);
  });

  test('a message that quotes output keeps such lines', () => {
    const message = 'failed:\nstderr: no route\n2024-04-12T10:00:00Z giving up\ndone';
    expect(messages(lines(`stderr: ${HEADER}"inner"`, HEADER + message)).at(-1)).toEqual(['record', message]);
  });

  test('a finished message does not, and takes no line after them', () => {
    expect(messages(lines(`${HEADER}m`, '2024-04-12T10:00:00Z other', 'more')).map(([kind]) => kind)).toEqual([
      'record',
      'text',
      'text',
    ]);
  });

  test('a header that is indented under a prefixed record is quoted', () => {
    expect(messages(lines(`api | ${HEADER}m`, `api |   ${HEADER}quoted`))).toEqual([
      ['record', `m\n  ${HEADER}quoted`],
    ]);
  });

  test('an envelope behind a prefix is found though the first header is indented', () => {
    const text = lines(`job\t${cri(`\t${HEADER}"quoted"`)}`, `job\t${cri(`${HEADER}m`)}`);
    expect(records(text)[1].envelope).toMatchObject({ formats: ['prefix', 'cri'], prefix: 'job\t' });
  });
});

test("a Trace line without its record's prefix joins it only straight after it", () => {
  const head = `glog: ${traceOn('0412', '12-Apr-2024')}`;
  const end = 'Trace[1]: [1s] [1s] END';
  expect(parseKlog(lines(head, end)).map(codes)).toEqual([[]]);
  expect(parseKlog(lines(head, 'other', end)).map(({ format }) => format)).toEqual([
    'printf',
    'unknown',
    'trace-fragment',
  ]);
});

test('records share a source that cannot be changed', () => {
  const [first] = createParser().push(lines(`${HEADER}"a"`));
  expect(() => (first.source.line = 2)).toThrow(TypeError);
  expect(records(HEADER)[0].source).toEqual({ file: 'a.go', line: 1 });
});

test("a Trace line of another pod stays that pod's, whatever its id", () => {
  const text = lines(inPod('a', traceOn('0412', '12-Apr-2024')), inPod('b', 'Trace[1]: [1s] [1s] END'));
  expect(parseKlog(text).map(({ format }) => format)).toEqual(['printf', 'trace-fragment']);
});
