import { expect, test } from 'vitest';
import { findForm } from '../../src/envelope/form.js';

const signOf = (text) => ['document', 'csv'].find((form) => form === findForm(text).form) ?? null;

const LINE = 'I0412 10:00:00.000001       1 a.go:1] up';
const json = JSON.stringify;

test.each([
  '[',
  '\ufeff{\r',
  '[{',
  json([{ line: 'hello' }]),
  json([LINE]),
  json({ events: [{ message: LINE }] }),
  json({ message: 'OK', data: [{ log: LINE }] }),
  json({ results: [[{ field: '@message', value: LINE }]] }),
  json({ streams: [{ values: [['1712916000000001000', ' > a=1']] }] }),
  json({ logRecords: [{ body: { stringValue: 'hello' } }] }),
  json({ payload_string: LINE }),
  json({ events: [{ message: LINE }] }).slice(0, -9),
])('%s starts a document', (line) => expect(signOf(line)).toBe('document'));

test.each([
  '@timestamp,@message',
  '\ufeffTimeGenerated [UTC],Category,Message\r',
  '"Date","Host","Content"',
  '_time;_raw',
  'time\tmessage\thost',
  ',time,log',
  '@message',
])('%s is a CSV header', (line) => expect(signOf(line)).toBe('csv'));

test.each([
  '',
  LINE,
  `${LINE},message`,
  'Log',
  'first, message',
  'name,age',
  '[pod/a/b] {',
  '[INFO] "message": "x"',
  '[]',
  '{}',
  json({ ts: 1712916000000.5, caller: 'a.go:1', msg: 'm', v: 0, conditions: [{ message: LINE }] }),
  json({ level: 'info', msg: 'm', causes: [{ message: 'x' }] }),
  json({ tags: ['a'], message: LINE }),
  json({ log: `${LINE}\n`, stream: 'stderr' }),
  json({ log: `${LINE}\n`, stream: 'stderr' }).slice(0, -9),
  json({ Time: '2024-04-12T10:00:00Z', Action: 'output', Output: `${LINE}\n` }),
])('%s is no sign', (line) => expect(signOf(line)).toBeNull());

test('a line of 16 MB is judged by its start', () => {
  expect(signOf(`{"events":[${`{"message":"${LINE}"},`.repeat(300_000)}{}]}`)).toBe('document');
  expect(signOf(`{"a":[${'{},'.repeat(5_000_000)}{}]}`)).toBeNull();
  expect(signOf('a,'.repeat(8_000_000))).toBeNull();
});
