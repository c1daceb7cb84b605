import { describe, expect, test } from 'vitest';
import { formatKlog, parseKlog, toIsoString } from '../../src/index.js';
import { HEADER, lines, messages, records } from '../helpers.js';
import { obeysAllLaws } from '../properties/laws.js';

const BLOCK = [`${HEADER}"Plan kept" plan=<`, '\trows: 2', '\tshelves: 9', ' > n=1'];
const BLOCK_FIELDS = { plan: 'rows: 2\nshelves: 9', n: 1 };

function expectRecords(log, expected) {
  expect(records(log)).toMatchObject(expected);
  expect(parseKlog(log).flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
  obeysAllLaws(log, [1]);
}

describe("GitHub Actions' links", () => {
  const link = (number, text = number) =>
    `[${text}](https://github.com/example/shop/runs/97?check_suite_focus=true#step:3:${number})`;

  test.each([
    ['are empty', (line, index) => link(index, '') + line],
    ['are missing from the first line', (line, index) => (index === 0 ? line : link(index) + line)],
    ['stand before a time', (line, index) => `${link(index)}2024-04-12T10:00:00.1Z ${line}`],
    ['stand on lines of their own', (line, index) => `${link(index)}\n${line}`],
  ])('part no record when they %s', (_, write) => {
    const log = lines(...BLOCK.map(write));
    expectRecords(log, [{ fields: BLOCK_FIELDS }]);
    expectRecords(log.replaceAll('\n', '\r\n'), [{ fields: BLOCK_FIELDS }]);
  });

  test('stand for their digits all over a line whose header has one', () => {
    expectRecords(lines(`${link(4)}I0${link(4)}12 10:00:00.000001      ${link(4)}2 a.go:1] took ${link(4)}s`), [
      { timestamp: { month: 4 }, pid: 42, message: 'took 4s' },
    ]);
  });

  test('stay in a message whose header is intact', () => {
    expectRecords(lines(`${HEADER}see ${link(4)}`), [{ message: `see ${link(4)}` }]);
  });
});

describe('ktesting', () => {
  const SHORT = 'I0412 10:00:00.000001] ';

  test("a block and a message's later lines lose the indentation of go test", () => {
    const log = lines(
      `    shelf.go:58: ${SHORT}Plan kept plan=<`,
      ...BLOCK.slice(1).map((line) => `        ${line}`),
      `    shelf.go:60: ${SHORT}stock: one`,
      '        two',
      '    helper.go:7: a plain line',
      `        shelf_test.go:9: ${SHORT}Up`,
    );
    expectRecords(log, [
      { pid: null, source: { file: 'shelf.go', line: 58 }, message: 'Plan kept', fields: BLOCK_FIELDS },
      { source: { line: 60 }, message: 'stock: one\ntwo' },
      { source: { file: 'shelf_test.go', line: 9 }, message: 'Up' },
    ]);
  });

  test('inside the output of go test -json', () => {
    const row = JSON.stringify({ Action: 'output', Test: 'TestA', Output: `    a.go:5: ${SHORT}Up n=1\n` });
    expectRecords(lines(row), [{ source: { file: 'a.go', line: 5 }, message: 'Up', fields: { n: 1 } }]);
  });

  test('without go test, the call site is unknown', () => {
    expectRecords(lines(`${SHORT}Up n=1`, SHORT.trim()), [
      { source: { file: '???', line: 1 }, message: 'Up', fields: { n: 1 } },
      { message: '' },
    ]);
  });
});

describe("a viewer's box", () => {
  test.each(['│ ', '│', '│ app ', '│ 2024-04-12T10:00:00.1Z '])('is no part of a record behind %j', (left) => {
    const boxed = BLOCK.map((line) => `${(left + line.replace('\t', '    ')).padEnd(100)}│`);
    expectRecords(lines('┌─── Logs(shop/cart-0) ───┐', ...boxed, '└───┘'), [{ fields: BLOCK_FIELDS }]);
  });

  test('but a bar that ends a bare line is', () => {
    expectRecords(lines(`${HEADER}│ a │`), [{ message: '│ a │' }]);
  });
});

describe('a date and time in a prefix', () => {
  test.each([
    ['2023-04-12 12:00:00.123 | ', '2023-04-12T10:00:00.000001Z'],
    ['2023-04-12 12:00:00 shop-1  | ', '2023-04-12T10:00:00.000001Z'],
    ['[2023-04-12T08:00:00.507Z] ', '2023-04-12T08:00:00.000001Z'],
  ])('dates the record behind %j', (prefix, time) => {
    const [{ timestamp }] = records(lines(prefix + HEADER));
    expect(new Date(toIsoString(timestamp)).getTime()).toBe(Date.parse(time));
  });

  test('may move past midnight inside a record', () => {
    const log = lines(`2023-04-12 23:59:59 ${HEADER}one:`, '2023-04-13 00:00:00 two');
    expectRecords(log, [{ message: 'one:\ntwo' }]);
  });
});

describe('after a finished message', () => {
  test.each([
    '[snip]',
    '--- SNIP ---',
    '<snipped>',
    '[... 40 lines omitted ...]',
    '(output truncated)',
    '… and so on …',
    'unknown flag: --aisle',
    "unknown shorthand flag: 'x' in -x",
    'flag needs an argument: -v',
    'invalid value "x" for flag -v: parse error',
    'invalid argument "x" for "-v, --v" flag: parse error',
    'Usage of ./shelver:',
    '1.6813128e+09 info boot up',
    '1.6813128000004127e+09  LEVEL(-2)       boot    up',
    'Begin Captured GinkgoWriter Output >>',
    '<< Timeline',
    '< Exit [It] fills a cart - cart.go:9 @ 04/12/23 15:49:59.645 (1s)',
  ])('%j is text', (line) => {
    expect(messages(lines(`${HEADER}done`, line))).toEqual([
      ['record', 'done'],
      ['text', line],
    ]);
  });

  test.each(['... and 3 more', '- skip the cache.', '-skipLimit: 3,', 'invalid plan for shelf-4', '<<EOF'])(
    '%j continues it',
    (line) => expect(messages(lines(`${HEADER}done`, line))).toEqual([['record', `done\n${line}`]]),
  );
});

describe('a header behind one space', () => {
  test('starts a record whose later lines have the space too', () => {
    expectRecords(lines(`${HEADER}up`, ...BLOCK.map((line) => ` ${line}`)), [
      { message: 'up' },
      { fields: BLOCK_FIELDS },
    ]);
  });

  test.each([
    ['has another pid', 'up', HEADER.replace('  1', ' 12')],
    ['is announced', 'it said:', HEADER],
  ])('is text if it %s', (_, message, header) => {
    expectRecords(lines(HEADER + message, ` ${header}x`), [{ message: `${message}\n ${header}x` }]);
  });

  test('cannot be forged', () => {
    const header = HEADER.replace('  1', ' 12');
    const [record] = parseKlog(header);
    expect(parseKlog(formatKlog({ ...record, message: `up\n ${header}x` }))).toHaveLength(1);
  });
});
