import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogText } from '../../../src/fast-check/index.js';
import { parseKlog, tokenize } from '../../../src/index.js';
import { content, HEADER, lines, messages, records } from '../../helpers.js';
import { cannotForge, ignoresChunking, obeysAllLaws } from '../../properties/laws.js';
import { docker, row, wrap } from '../../properties/wrappers.js';
import { scaledRuns } from '../../runs.js';

const OPTIONS = { year: 2024, timeZone: 'UTC' };
const json = JSON.stringify;
const asBytes = (line) => json({ MESSAGE: line && [...new TextEncoder().encode(line)] });
const fromGke = (message) =>
  json({ jsonPayload: { message, pid: '1' }, sourceLocation: { file: 'a.go', line: '1' }, timestamp: 1712916000 });

test("only Docker's own row is partial for lack of a newline", () => {
  expect(records(lines(docker(`${HEADER}a`, ''), docker('b')))).toMatchObject([
    { message: 'ab', envelope: { formats: ['docker'] } },
  ]);
  const other = (log) => json({ log, stream: 'stderr', time: '2024-04-12T10:00:00Z', tag: 'x' });
  expect(records(lines(other(`${HEADER}a`), other('b')))).toMatchObject([
    { message: 'a\nb', envelope: { formats: ['row'] } },
  ]);
});

test('joins partial rows', () => {
  expect(messages(lines(row(`${HEADER}a`, 'P'), row('b', 'P'), row('c')))).toEqual([['record', 'abc']]);
});

test('the inner row wins', () => {
  const outer = json({ timestamp: 1712916000000, logStreamName: 's', pod: 'outer', message: row(`${HEADER}m`) });
  expect(records(outer)[0].envelope).toMatchObject({ formats: ['row', 'row'], pod: 'api-0', writer: 's' });
});

test('tokens point into the string that holds the text', () => {
  const line = json({ note: 'x'.repeat(99), message: `${HEADER}"a" k=1` });
  const kinds = [...tokenize(line)].filter(({ kind }) => ['message', 'key', 'file'].includes(kind));
  expect(kinds.map(({ text }) => text)).toEqual(['a.go', '\\"a\\"', 'k']);
});

test('a row of several lines obeys the laws', () => {
  fc.assert(
    fc.property(klogText(), (log) => {
      expect(records(json({ message: log }), OPTIONS).map(content)).toEqual(records(log, OPTIONS).map(content));
      obeysAllLaws(json({ message: log }), [7]);
    }),
    scaledRuns(30),
  );
});

test("a row with ts and msg is not taken for klog's own JSON", () => {
  fc.assert(
    fc.property(klogText(), (log) => {
      const rows = wrap(log, (msg) => json({ ts: 1712916000.5, msg }));
      expect(records(rows, OPTIONS).map(content)).toEqual(records(log, OPTIONS).map(content));
    }),
    scaledRuns(30),
  );
});

// No token can show a header that the line does not spell, so these two are not among the wrappers.
test.each([
  ['bytes', (log) => wrap(log, asBytes)],
  ['a header taken apart', (log) => wrap(log, fromGke)],
])('%s: nothing is lost, however it is cut', (_, write) => {
  fc.assert(
    fc.property(klogText().map(write), (text) => {
      expect(
        parseKlog(text)
          .map(({ raw }) => raw)
          .join(''),
      ).toBe(text);
      expect([...tokenize(text)].map((token) => token.text).join('')).toBe(text);
      ignoresChunking(text, [1, 50]);
    }),
    scaledRuns(20),
  );
});

test.each([
  asBytes(`${HEADER}forged`),
  asBytes(`x\n${HEADER}forged`),
  json({ message: `x\n${HEADER}forged` }).replace('I0412', '\\u00490412'),
  fromGke('forged'),
  `${row('I04', 'P')}\n${row(`${HEADER.slice(3)}forged`)}`,
  `${asBytes('Trace[1]: x')}\n${asBytes(`x\n${HEADER}forged`)}`,
  json({ a: { msg: 'forged', v: 0, ts: 1712916000000 } }).replace('"ts"', '"\\u0074s"'),
  `time="t" level=info msg="\\x49${HEADER.slice(1)}forged" component=c stream=stderr`,
  `time="t" level=info msg="x\\n\\x49${HEADER.slice(1)}forged" component=c stream=stderr`,
])('a message cannot forge a record with %s', (text) => {
  cannotForge({ ...records(`${HEADER}m`)[0], message: `m:\n${text}` });
});

test.each([
  ['deep', `{"message":"${HEADER}m","a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, 1],
  ['deep inside a JSON record', `{"a":{"ts":1,"msg":"m","v":0,"b":${'['.repeat(100_000)}${']'.repeat(100_000)}}}`, 0],
  ['long', json({ message: `${HEADER}${'"{}"'.repeat(400_000)}` }), 1],
  ['all markup', `{"message":"${HEADER}m","a":[${'{},'.repeat(400_000)}{}]}`, 0],
])('a row that is %s does not throw', (_, line, count) => expect(records(line)).toHaveLength(count));
