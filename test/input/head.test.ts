import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { inspectHead } from '../../src/input/head.js';
import { HEADER, lines } from '../helpers.js';

const at = (second, message = 'm') => HEADER.replace(':00.', `:0${second}.`) + message;
const LOG = lines(at(1), at(2), at(3));
const ROW = JSON.stringify({
  log: `${at(1, 'saw {Name:cart} in ["a"]')}\n`,
  stream: 'stderr',
  time: '2024-04-12T10:00:01Z',
});
const DOCUMENT = JSON.stringify({ events: [{ message: at(1) }] });

test.each([
  ['a log', LOG, {}],
  ['UTF-8 with a byte order mark', Buffer.from(`\ufeff${LOG}`), {}],
  ['a row', ROW, {}],
  ["another logger's line that quotes klog", lines(JSON.stringify({ level: 'info', msg: at(1) })), {}],
  [
    'JSON records after a printed object',
    lines('{', '  "a": 1', '}', ...[1, 2].map((n) => `{"ts":171291600${n}000.5,"msg":"m","v":0}`)),
    {},
  ],
  ['UTF-16', Buffer.from(`\ufeff${LOG}`, 'utf16le'), { encoding: 'utf-16' }],
  ['UTF-16 without a byte order mark', Buffer.from(LOG, 'utf16le'), { encoding: 'utf-16' }],
  ['gzip', gzipSync(LOG), { encoding: 'compressed' }],
  ['a document', DOCUMENT, { form: 'document' }],
  ['CSV', lines('time,message', `1,${at(1)}`), { form: 'csv' }],
  ['a log without newlines', LOG.replace(/\s+/g, ' '), { form: 'collapsed-log' }],
  ['a log that is newest first', lines(at(4), at(3), at(2), at(1)), { order: 'newest-first' }],
])('tells %s, whether or not more may follow', (_, head, expected) => {
  for (const isWhole of [true, false]) {
    expect(inspectHead(head, isWhole)).toMatchObject({
      encoding: 'utf-8',
      form: 'log',
      order: 'oldest-first',
      ...expected,
    });
  }
});

test.each([ROW, DOCUMENT, at(1)])('any start of the line %s is too little', (line) => {
  for (let end = 0; end < line.length; end++) expect(inspectHead(line.slice(0, end), false)).toBeNull();
});

test('two falls do not make a young log newest first', () => {
  const text = lines(at(3), at(2), at(1));
  expect([false, true].map((isWhole) => inspectHead(text, isWhole).order)).toEqual(['oldest-first', 'newest-first']);
});

test('the first time has the year that the head shows later', () => {
  const trace = [`${HEADER}Trace[1]: "Get" (12-Apr-2019 09:59:59.000) (total time: 900ms):`, 'Trace[1]: [1s] [1s] END'];
  expect(inspectHead(lines(at(0), ...trace, at(1)), false).firstTime).toMatchObject({ year: 2019, second: 0 });
});
