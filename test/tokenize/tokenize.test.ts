import { expect, test } from 'vitest';
import { tokenize } from '../../src/index.js';
import { fixture, HEADER, lines } from '../helpers.js';
import { tokensCover } from '../properties/laws.js';
import { cri, docker } from '../properties/wrappers.js';

const texts = (input, ...kinds) =>
  [...tokenize(input)].filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text);

test('names every part of a structured record', () => {
  expect([...tokenize(`${HEADER}"m" k="a\\n"\r\n`)].map(({ kind, text }) => `${kind}(${text})`).join('')).toBe(
    'severity(I)date(0412)whitespace( )time(10:00:00.000001)whitespace(       )pid(1)whitespace( )file(a.go)punctuation(:)line(1)' +
      'punctuation(])whitespace( )message("m")whitespace( )key(k)punctuation(=)value("a\\n")newline(\r\n)',
  );
});

test('marks the parts of a Trace', () => {
  const block = lines(
    `${HEADER}Trace[7]: "t" a:b (12-Apr-2024 09:59:59.000) (total time: 9ms):`,
    'Trace[7]: ---"s" 8ms (09:59:59.008)',
    'Trace[7]: [9ms] [9ms] END',
  );
  expect(texts(block, 'trace-id', 'trace-name', 'key', 'duration').join(' ')).toBe('7 "t" a 9ms 7 "s" 8ms 7 9ms 9ms');
});

test('follows a value through partial lines, with another stream between them', () => {
  const input = lines(cri(`${HEADER}"m" k="a`, 'P'), cri('other', 'F', 'stdout'), cri('b"'));
  expect(texts(input, 'value', 'text')).toEqual(['"a', 'other', 'b"']);
  expect(texts(input, 'envelope')).toEqual([cri('', 'P'), cri('', 'F', 'stdout'), cri('')]);
});

test("keeps Docker's escapes inside the tokens", () => {
  expect(texts(docker(`${HEADER}"a<b" k=1`), 'message', 'key', 'value')).toEqual(['\\"a\\u003cb\\"', 'k', '1']);
});

test('gives the JSON format a key for each field', () => {
  expect(texts('{"ts":5,"caller":"a.go:1","msg":"m","v":0,"k":[1]}', 'time', 'message', 'key', 'value')).toEqual([
    '5',
    '"m"',
    '"k"',
    '[1]',
  ]);
});

test('covers a whole capture, intact or collapsed', () => {
  const log = fixture('captures/kube-apiserver-1.34-v2.log');
  for (const input of [log, log.replace(/\s+/g, ' ')]) tokensCover(input);
});

test('takes only strings', () => expect(() => tokenize(Buffer.from('x'))).toThrow(/TextDecoder/));
