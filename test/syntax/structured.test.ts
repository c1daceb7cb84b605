import { expect, test } from 'vitest';
import { codes, parseBody } from '../helpers.js';

test.each([
  ['a=1.10 b=2.5e-07 c=007 d=-0 e=1e999', { a: '1.10', b: 2.5e-7, c: '007', d: 0, e: '1e999' }],
  [
    'n=9007199254740993 o={"n":[9007199254740993,1.10,-0]}',
    { n: '9007199254740993', o: { n: ['9007199254740993', 1.1, 0] } },
  ],
  ['primary ipFamily="IPv4" n=1', { 'primary ipFamily': 'IPv4', n: 1 }],
  ['/proc/swaps contents=<\n\ta\n\tb\n >', { '/proc/swaps contents': 'a\nb' }],
  ['o={"a":1} node name="x"', { o: { a: 1 }, 'node name': 'x' }],
  ['o={"a": [1, 2]} p=[a b]', { o: { a: [1, 2] }, p: '[a b]' }],
  ['s="\\xe2\\x82\\xac\\xe2\\x82 \\U0001f680"', { s: '€\ufffd 🚀' }],
  ['b=<\n    four\n      spaces\n >', { b: 'four\n  spaces' }],
  ['a="padded by a terminal"   ', { a: 'padded by a terminal' }],
])('reads the fields of %j', (pairs, fields) => {
  expect(parseBody(`"m" ${pairs}`)).toMatchObject({ format: 'structured', diagnostics: [] });
  expect(parseBody(`"m" ${pairs}`).fields).toEqual(fields);
});

test('__proto__ and integers are own keys', () => {
  const { fields } = parseBody('"m" __proto__={"polluted":true} 1073741824=1 1000=2');
  expect(JSON.stringify(fields)).toBe('{"1000":2,"1073741824":1,"__proto__":{"polluted":true}}');
  expect(fields.polluted).toBeUndefined();
});

test.each([
  '"a" is not b',
  '"job" failed: code=5',
  '"job" failed: err="x"',
  '"a" k="v", retrying',
  '"bad \\q" a=1',
  '"a" = "b"',
  '"cut sho',
])('keeps %j whole as a printf message', (body) =>
  expect(parseBody(body)).toMatchObject({ format: 'printf', message: body, diagnostics: [] }),
);

const DEEP = '['.repeat(65) + ']'.repeat(65);

test.each([
  ['a=1 a=2', { a: 2 }, 'duplicate-key'],
  ['a="cut\\tsho', { a: 'cut\tsho' }, 'unterminated-value'],
  ['a="cut\\u00', { a: 'cut\\u00' }, 'unterminated-value'],
  ['a={"cut":[1,', { a: '{"cut":[1,' }, 'unterminated-value'],
  ['a=:( b=1', { a: ':(', b: 1 }, 'unterminated-value'],
  ['a=<\n\tone\n\ttwo', { a: 'one\ntwo' }, 'unterminated-value'],
  [`a=${DEEP}`, { a: DEEP }, 'nesting-too-deep'],
])('reads what it can of %j', (pairs, fields, code) => {
  const record = parseBody(`"m" ${pairs}`);
  expect([record.format, record.fields, codes(record)]).toEqual(['structured', fields, [code]]);
});

test('64 levels of JSON are parsed', () =>
  expect(parseBody(`"m" a=${DEEP.slice(1, -1)}`).fields.a).toBeInstanceOf(Array));

test("klogr's older form is structured, with its name in `logger`", () => {
  expect(parseBody('shop/orders "level"=0 "msg"="synced"  "ids"=[1,2] ')).toMatchObject({
    message: 'synced',
    fields: { logger: 'shop/orders', level: 0, ids: [1, 2] },
  });
  expect(parseBody('comparing "a"="b"').format).toBe('printf');
});
