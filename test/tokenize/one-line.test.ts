import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogRecord } from '../../src/fast-check/index.js';
import { matchKlog, parseKlog, tokenize, tokenizeLine } from '../../src/index.js';
import { HEADER } from '../helpers.js';
import { FRAGMENTS, splice } from '../properties/mutations.js';
import { scaledRuns } from '../runs.js';

const firstLine = (text) => text.split('\n')[0];
const intactLine = klogRecord().map(({ raw }) => firstLine(raw));
const damagedLine = fc
  .tuple(intactLine, fc.nat(), fc.nat(20), fc.constantFrom(...FRAGMENTS))
  .map(([line, at, length, insert]) => firstLine(splice(line, at, length, insert)));
const collapsedLine = klogRecord().map(({ raw }) => raw.replace(/\s+/g, ' ').trimEnd());
const testLine = intactLine.map((line) => line.replace(/(?<=\.\d{6}) .*?:\d+\]/, ']'));
const anyLine = fc
  .tuple(fc.oneof(intactLine, damagedLine, collapsedLine, testLine), fc.constantFrom('', '\n', '\r\n'))
  .map((parts) => parts.join(''));
const kindsAndTexts = (line) => tokenizeLine(line).map(({ kind, text }) => [kind, text]);

test('a bare record of one line reads as in parseKlog and tokenize', () => {
  fc.assert(
    fc.property(anyLine, (line) => {
      const entries = parseKlog(line);
      fc.pre(entries.length === 1 && entries[0].kind === 'record');
      const [{ format, severity, timestamp, pid, source, message, fields, trace, envelope }] = entries;
      fc.pre(trace === null && envelope === null);
      const { month, day, hour, minute, second, microsecond } = timestamp;
      const clock = { month, day, hour, minute, second, microsecond };
      expect(matchKlog(line)).toEqual({ format, severity, clock, pid, source, message, fields, start: 0 });
      expect(tokenizeLine(line)).toEqual([...tokenize(line)]);
    }),
    scaledRuns(600),
  );
});

test('a prefix is one token, and changes only the start', () => {
  const prefixes = fc.constantFrom('2026-04-12T10:00:00.1Z ', '[pod/cart-0/app] ', 'job\tstep\t', '  ', '\ufeff');
  fc.assert(
    fc.property(prefixes, intactLine, (prefix, line) => {
      expect(matchKlog(prefix + line)).toEqual({ ...matchKlog(line), start: prefix.length });
      expect(kindsAndTexts(prefix + line)).toEqual([['envelope', prefix], ...kindsAndTexts(line)]);
    }),
  );
});

test('the tokens of any text cover it, and none is empty', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(anyLine, fc.string()), { maxLength: 3 }), fc.nat(), (parts, cut) => {
      const whole = parts.join('');
      const text = whole.slice(0, cut % (whole.length + 1));
      const tokens = tokenizeLine(text);
      expect(tokens.map((token) => token.text).join('')).toBe(text);
      expect(tokens.filter(({ start, end }) => start >= end)).toEqual([]);
    }),
  );
});

test.each([
  'plain words',
  'Trace[1]: [1.2s] END',
  'I1332 10:00:00.000001       1 a.go:1] up',
  '{"ts":1776000000000.1,"caller":"a.go:1","msg":"up","v":0}',
  `x${HEADER}up`,
  `{"log":"${HEADER}up"}`,
  `{"log":"it said ${HEADER}up"}`,
  `level=info msg="it said ${HEADER}up"`,
])('%s is no match, and one token', (line) => {
  expect(matchKlog(line)).toBeNull();
  expect(kindsAndTexts(line)).toEqual([['text', line]]);
});

test("a web page's no-break spaces are spaces", () => {
  expect(matchKlog(`${HEADER}"Up" port=443`.replaceAll(' ', '\u00a0'))).toEqual(matchKlog(`${HEADER}"Up" port=443`));
});

test("a colour code behind the header's bracket is not part of the message", () => {
  expect(matchKlog(`${HEADER.trimEnd()}\x1b[0m "Up" port=443`)).toMatchObject({ message: 'Up', fields: { port: 443 } });
});

test('only the first line is read', () => {
  expect(matchKlog(`${HEADER}one\r\n${HEADER}two`).message).toBe('one');
  expect(matchKlog(`title\n${HEADER}two`)).toBeNull();
  expect(kindsAndTexts(`${HEADER}one\r\ntwo\n`).slice(-3)).toEqual([
    ['message', 'one'],
    ['newline', '\r\n'],
    ['text', 'two\n'],
  ]);
});

test("a Trace's first line is a message", () => {
  const message = 'Trace[7]: "Get" url:/api (12-Apr-2026 09:59:59.000) (total time: 1000ms):';
  expect(matchKlog(HEADER + message)).toMatchObject({ format: 'printf', message, fields: {} });
  expect(kindsAndTexts(HEADER + message).at(-1)).toEqual(['message', message]);
});

test("ktesting's call site comes from the prefix", () => {
  expect(matchKlog('    sync_test.go:41: I0412 10:00:00.000001] Synced pods=3')).toMatchObject({
    pid: null,
    source: { file: 'sync_test.go', line: 41 },
    message: 'Synced',
    fields: { pods: 3 },
  });
});

test.each([matchKlog, tokenizeLine])('function %# rejects bytes', (read) => {
  expect(() => read(new Uint8Array(1))).toThrow('line must be a string, but got [object Uint8Array].');
});
