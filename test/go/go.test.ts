import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findGoValues, parseGoValue } from '../../src/go/index.js';
import { jsonLines } from '../helpers.js';

const find = (message) =>
  findGoValues(message).map(({ start, end, type, value }) => ({ text: message.slice(start, end), type, value }));
const nest = (open, close, depth) => `${open.repeat(depth)}1${close.repeat(depth)}`;

describe('parseGoValue', () => {
  test.each(jsonLines('go-values.jsonl'))('reads $id', ({ input, expect: value }) => {
    expect(parseGoValue(input)).toEqual(value);
  });

  test.each([
    ['{A:80 B:true C:nil D:null E:1.10 F:007}', { A: 80, B: true, C: null, D: 'null', E: '1.10', F: '007' }],
    ['{Verbs:[get list] Args:[--a=1 --b=2]}', { Verbs: '[get list]', Args: ['--a=1', '--b=2'] }],
    ['{TypeMeta:{ } Names:[ ] Versions:[1.10]}', { TypeMeta: '{ }', Names: '[ ]', Versions: ['1.10'] }],
    ['{Size:5" Note:a) b Größe:2}', { Size: '5"', Note: 'a) b', Größe: 2 }],
    ['{A:{B:1 B:2} C:3}', { A: '{B:1 B:2}', C: 3 }],
    ['map[image:app:1]', { image: 'app:1' }],
    ['map["a b":"c"]', { 'a b': 'c' }],
    ['{"id":9007199254740993,"a":1,"a":2}', { id: '9007199254740993', a: 2 }],
    ['v1.Names{}', {}],
    ['&T{A:*-1,B:*Always,C:*0755,}', { A: -1, B: '*Always', C: '*0755' }],
    ['ResourceList{fd00::9: a,b: ,}', { 'fd00::9': 'a', b: '' }],
    // As Go printed them.
    ['main.Pair[string,[]net/url.URL]{Key:"a", Value:[]url.URL(nil)}', { Key: 'a', Value: null }],
    ['main.Odd{F:(func(int) error)(nil), Z:(0+0i), N:+Inf}', { F: null, Z: '(0+0i)', N: '+Inf' }],
    ['map[main.Ref]int{main.Ref{Name:"a", N:1}:2}', { 'main.Ref{Name:"a", N:1}': 2 }],
    ['struct { A int "json:\\"a\\""; B struct { C int } }{A:0, B:struct { C int }{C:1}}', { A: 0, B: { C: 1 } }],
  ])('reads %s', (text, value) => expect(parseGoValue(text)).toEqual(value));

  test.each([
    ...['', '3', '"a"', 'nil', '{A:1} ', '{A:1}{B:2}', '{A:1', '{A:"1}', '{A:1 A:2}', '{web 2}', '{A:x, B:y}'],
    ...['{localhost:80 x}', '{Err:user system:a}', '[a1, b1]', '[a1  b1]', 'map[a:two words]', 'map[fd00::1:up]'],
    ...['v1.Ref{a b}', 'status{Phase:Running}', 'map[string]int{1, 2}', 'T{a,}', '{Addr: "a", 2}'],
  ])('leaves %j as text', (text) => expect(parseGoValue(text)).toBeNull());

  test.each(['map[__proto__:{A:1}]', 'T{"__proto__":T{A:1}}', 'T{__proto__: {A:1},}'])('%s has an own key', (text) => {
    expect(Object.entries(parseGoValue(text))).toEqual([['__proto__', { A: 1 }]]);
  });

  test.each([
    ['{A:', '}'],
    ['map[A:', ']'],
    ['v1.T{A:', '}'],
    ['&T{A:', ',}'],
    ['{"A":', '}'],
  ])('reads 64 levels of %s, and no more', (open, close) => {
    expect(parseGoValue(nest(open, close, 64))).toEqual(JSON.parse(nest('{"A":', '}', 64)));
    expect(parseGoValue(nest(open, close, 65))).toBeNull();
  });

  test('reads back whatever %#v quoted', () => {
    const print = (value) => {
      if (Array.isArray(value)) return `[]interface {}{${value.map(print).join(', ')}}`;
      if (value === null) return 'interface {}(nil)';
      if (typeof value !== 'object') return JSON.stringify(value);
      const members = Object.entries(value).map(([key, member]) => `${print(key)}:${print(member)}`);
      return `map[string]interface {}{${members.join(', ')}}`;
    };
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 3 }, fc.string(), fc.integer(), fc.boolean(), fc.constant(null), tie('composite')),
      composite: fc.oneof(fc.array(tie('value')), fc.dictionary(fc.string(), tie('value'))),
    }));
    fc.assert(fc.property(fc.array(value), (items) => void expect(parseGoValue(print(items))).toEqual(items)));
  });
});

describe('findGoValues', () => {
  test.each(jsonLines('go-messages.jsonl'))('searches $id', ({ input, expect: found }) => {
    expect(find(input)).toEqual(found);
  });

  test('finds, in order, only what parseGoValue reads', () => {
    const piece = fc.constantFrom(...'{}[]()", :&1', '{A:1}', 'map[', 'v1.T{', 'A:', ',}', '["a"]', '[]', '\\');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
        const message = pieces.join('');
        let previousEnd = 0;
        for (const { start, end, value } of findGoValues(message)) {
          expect(start).toBeGreaterThanOrEqual(previousEnd);
          expect(value).not.toBeNull();
          expect(parseGoValue(message.slice(start, end))).toEqual(value);
          previousEnd = end;
        }
      }),
    );
  });

  // A quadratic search would outlast the test.
  test.each(['{', 'map[', '&T{A:', '"', '[]', 'a.', 'a', 'a.b[', 'struct { '])(
    'finds nothing in 1 MB of %s',
    (piece) => {
      expect(findGoValues(piece.repeat(1e6 / piece.length))).toEqual([]);
    },
  );
});

test.each([parseGoValue, findGoValues])('%o says what it takes', (read) => {
  expect(() => read(undefined)).toThrow(`${read.name} takes a string`);
});
