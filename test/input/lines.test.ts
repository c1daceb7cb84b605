import { describe, expect, test } from 'vitest';
import { createLineParser, parseKlog, parseKlogLines, toIsoString } from '../../src/index.js';
import { codes, fixture, HEADER, lines } from '../helpers.js';
import { cri, docker } from '../properties/wrappers.js';

test('positions count the items, and their texts in a row', () => {
  const entries = parseKlogLines([
    `${HEADER}a\nmore\n${HEADER}b\n`,
    { text: `${HEADER}c \r`, partial: true },
    { text: '', partial: true },
    { text: 'd' },
  ]);
  expect(entries.map(({ message, lineNumber, offset, raw }) => [message, lineNumber, offset, raw])).toEqual([
    ['a\nmore', 1, 0, `${HEADER}a\nmore\n`],
    ['b', 1, 45, `${HEADER}b\n`],
    ['c \rd', 2, 85, `${HEADER}c \rd\n`],
  ]);
});

test('only the last line of a partial item goes on', () => {
  const entries = parseKlogLines([{ text: `${HEADER}a\n${HEADER}b`, partial: true }, { text: 'c' }]);
  expect(entries.map(({ message }) => message)).toEqual(['a', 'bc']);
});

test("a line's facts become its envelope, under any of its own", () => {
  const facts = { namespace: 'shop', pod: 'a', container: 'c', host: 'n', program: 'p', writer: 'w' };
  const [{ envelope }] = parseKlogLines([{ ...facts, stream: 'stdout', time: 0, text: cri(`${HEADER}m`) }]);
  const time = '2024-04-12T10:00:00.000100000Z';
  expect(envelope).toEqual({ ...facts, formats: ['line', 'cri'], stream: 'stderr', time, prefix: null });
});

test.each(['namespace', 'pod', 'container', 'host', 'program', 'writer'])('%s tells writers apart', (name) => {
  const items = [`${HEADER}a`, `${HEADER}b`, 'of a'].map((text, index) => ({ text, [name]: `w${index % 2}` }));
  expect(parseKlogLines(items).map(({ message }) => message)).toEqual(['a\nof a', 'b']);
});

test.each([
  ['2024-04-12T01:00:00.2Z', '2024-04-12T01:00:00.000001Z', 'envelope'],
  ['2024-04-12 03:00:00+0200', '2024-04-12T01:00:00.000001Z', 'envelope'],
  [Date.UTC(2024, 3, 12, 1), '2024-04-12T01:00:00.000001Z', 'envelope'],
  [new Date(Date.UTC(2024, 3, 12, 1)), '2024-04-12T01:00:00.000001Z', 'envelope'],
  ['2024-04-12 01:00:00', '2024-04-12T10:00:00.000001Z', 'assumed'],
  ['yesterday', null, null],
  [1e18, null, null],
])('the time %j gives %s', (time, instant, zoneFrom) => {
  const [{ timestamp }] = parseKlogLines([{ text: `${HEADER}m`, time }]);
  expect([toIsoString(timestamp), timestamp.zoneFrom]).toEqual([instant, zoneFrom]);
});

test('the push parser returns a structured record with its last line', () => {
  const { push, flush, end } = createLineParser();
  expect([`${HEADER}"a"`, `${HEADER}b`].map((line) => push(line).length)).toEqual([1, 0]);
  expect([flush().length, end().length]).toEqual([1, 0]);
  expect(() => push('x')).toThrow(/new parser/);
});

test.each([
  ['one string', /use parseKlog/],
  [(async function* () {})(), /parseKlogLineStream/],
  [[7], /must be a string/],
  [[{ log: 'a row' }], /toLogLine/],
  [[{ text: 'a', pod: { name: 'a' } }], /must be strings/],
])('parseKlogLines(%j) says how to fix the call', (input, advice) => {
  expect(() => parseKlogLines(input)).toThrow(TypeError);
  expect(() => parseKlogLines(input)).toThrow(advice);
});

describe('the wrong call is named', () => {
  const captured = (name) => fixture(`captures/${name}.log`).split('\n').slice(0, 20);
  const plain = captured('kube-scheduler-1.34-v2');

  test.each([
    ['bare lines', plain],
    ['JSON records', captured('kube-apiserver-1.34-json')],
    ['CRI lines', plain.map((line) => cri(line))],
    ["Docker's rows", plain.map((line) => docker(line))],
  ])('for %s that were joined with nothing between them', (_, pieces) => {
    expect(parseKlog(pieces.join(''))[0].diagnostics).toContainEqual({
      code: 'joined-lines',
      message: expect.stringContaining('parseKlogLines'),
    });
  });

  test.each([
    ['printf records', plain],
    ['structured records', Array(4).fill(`${HEADER}"Said \\"hi\\"" pod="a/b"`)],
    ['JSON records', captured('kube-apiserver-1.34-json')],
    ['CRI lines', plain.map((line) => cri(line))],
  ])('for %s whose newlines became spaces, anywhere in a log', (_, pieces) => {
    expect(parseKlog(pieces.join(' ')).flatMap(codes)).toContain('joined-lines');
    expect(parseKlog(lines(`${HEADER}first`, pieces.join(' '))).flatMap(codes)).toContain('joined-lines');
  });

  test('whose advice tells such records apart', () => {
    expect(parseKlog(plain.join(' '))[0].diagnostics[0].message).toContain('collapsed: true');
    expect(parseKlog(plain.join(' '), { collapsed: true })).toHaveLength(plain.length);
  });

  test('but not for a string that holds a log', () => {
    expect(parseKlog(lines(`${HEADER}"Failed" out="a \\"b ${`${HEADER}m `.repeat(4)}"`)).flatMap(codes)).toEqual([]);
  });

  test.each(['"', '\\n'])('but not for a message that quotes headers after %j', (before) => {
    expect(parseKlog(lines(`${HEADER}saw${`${before}${HEADER}m`.repeat(4)}`)).flatMap(codes)).toEqual([]);
  });

  const stamped = (seconds) => lines(...seconds.map((second) => `2024-04-12T10:00:0${second}Z ${HEADER}m`));

  test('once, for a log whose times have fallen three times and never risen', () => {
    expect(parseKlog(stamped([9, 8, 8, 7, 6, 5, 4])).map((entry) => codes(entry).join())).toEqual([
      ...Array(4).fill(''),
      'export-file',
      '',
      '',
    ]);
    expect(parseKlog(stamped([8, 9, 7, 6, 5, 4])).flatMap(codes)).toEqual([]);
  });

  test.each(['\n[\n  {"message":"a"}\n]\n', '@timestamp,@message\n1,a\n'])('for the export %j', (text) => {
    expect(parseKlog(text).flatMap(({ diagnostics }) => diagnostics)).toEqual([
      { code: 'export-file', message: expect.stringContaining('parseKlogExport') },
    ]);
  });
});
