import { describe, expect, test } from 'vitest';
import { createParser, parseKlog } from '../../src/index.js';
import { HEADER, lines, messages, records } from '../helpers.js';
import { ignoresChunking, tokensCover } from '../properties/laws.js';
import { cri, docker } from '../properties/wrappers.js';

const header = (pid) => `I0412 10:00:00.000001 ${pid} a.go:1]`;

describe('collapsed logs', () => {
  test('are cut at headers that lost their padding, without waiting for a newline', () => {
    const parser = createParser();
    const entries = parser.push(`title ${header(1)} ${header(1)} "m" k=< a b > n=1 ${header(1)} last `);
    expect(entries.map(({ kind, message, fields }) => [kind, message, fields])).toEqual([
      ['text', 'title', {}],
      ['record', '', {}],
      ['record', 'm', { k: 'a b', n: 1 }],
    ]);
    expect(parser.end()).toMatchObject([{ message: 'last', raw: `${header(1)} last `, lineNumber: 1 }]);
  });

  test('a coloured start of the line continues the record before it, without the records after it', () => {
    const text = `${header(1)} a\n\x1b[36mmore ${header(1)} b ${header(1)} c`;
    expect(records(text).map(({ message }) => message)).toEqual(['a\n\x1b[36mmore', 'b', 'c']);
    tokensCover(text);
  });

  test.each([
    ['a padded header quoting one without', `${HEADER}${header(1)} b`, undefined, 1],
    ['the reverse', `${header(1)} ${HEADER}b`, undefined, 1],
    ['a repeated seven-digit pid', `${header(1234567)} a ${header(1234567)} b`, undefined, 2],
    ['another seven-digit pid', `${header(1234567)} a ${header(7654321)} b`, undefined, 1],
    [
      'a restart, once the line is known to be collapsed',
      `${header(1234567)} a ${header(1234567)} b ${header(7654321)} c`,
      undefined,
      3,
    ],
    ['collapsed: true', `${HEADER}a ${HEADER}b`, true, 2],
    ['collapsed: false', `${header(1)} a ${header(1)} b`, false, 1],
  ])('%s', (_, text, collapsed, count) => expect(records(text, { collapsed })).toHaveLength(count));
});

describe('a line is not cut at the headers that it quotes', () => {
  const quoting = `${header(1234567)} saw ${header(1234567)} b`;

  test.each([
    ["another logger's JSON", JSON.stringify({ level: 'info', result: quoting }), 'text', null],
    ['logfmt', `level=info result="${quoting}"`, 'text', null],
    ["Docker's row", docker(quoting), 'record', `saw ${header(1234567)} b`],
    ["Docker's row behind another envelope", `[pod/a/c] ${docker(quoting)}`, 'record', `saw ${header(1234567)} b`],
    [
      'go test without a time',
      JSON.stringify({ Action: 'output', Output: `${quoting}\n` }),
      'record',
      `saw ${header(1234567)} b`,
    ],
  ])('%s', (_, line, kind, message) => {
    expect(messages(lines(line))).toEqual([[kind, message ?? line]]);
    ignoresChunking(lines(line), [7]);
  });

  test.each([HEADER, `${header(1234567)} `, cri(HEADER)])('a block under %j', (start) => {
    const prefix = start.slice(0, start.indexOf('I0412'));
    const block = lines(`${start}"m" k=<`, `${prefix}\t${quoting}`, `${prefix}\tend`, `${prefix} >`);
    expect(parseKlog(block).map(({ fields }) => fields)).toEqual([{ k: `${quoting}\nend` }]);
  });
});

test('a collapsed line with a title is cut after an intact record too', () => {
  expect(messages(lines(`${HEADER}"intact"`, `title ${header(1)} a ${header(1)} b `)).map(([, text]) => text)).toEqual([
    'intact',
    'title',
    'a',
    'b',
  ]);
});

test("zap's and logrus's lines end a collapsed record, unless it quotes them", () => {
  const zap = '{"level":"warn","ts":"2024-04-12T10:00:00Z","msg":"z"}';
  const logrus = 'time="2024-04-12T10:00:00Z" level=info msg="l"';
  const text = `${header(1)} a ${zap} ${logrus} ${header(1)} "m" q=${JSON.stringify(` ${zap}`)} k=< ${logrus} > ${zap}`;
  expect(parseKlog(text).map(({ message, fields }) => [message, fields])).toEqual([
    ['a', {}],
    [zap, {}],
    [logrus, {}],
    ['m', { q: ` ${zap}`, k: logrus }],
    [zap, {}],
  ]);
  ignoresChunking(text, [3]);
  tokensCover(text);
});

test('fields that are named time and level stay in their collapsed record', () => {
  const [{ fields }] = parseKlog(`${header(1)} "m" time="2024-04-12" level=3 ${header(1)} b`);
  expect(fields).toEqual({ time: '2024-04-12', level: 3 });
});

test('a step of a Trace without an id is not cut at the headers that it quotes', () => {
  const step = `saw ${header(1)} a ${header(1)} b`;
  const text = lines(
    `${HEADER}Trace "t" (started 2017-10-01 11:11:19 +0000 UTC):`,
    `[1ms] [1ms] ${step}`,
    '[1s] [1s] END',
  );
  expect(parseKlog(text).map(({ trace }) => trace.steps[0].name)).toEqual([step]);
});

test.each([
  ['a=< if x > y=1 then > n=2', { a: 'if x > y=1 then', n: 2 }],
  ['a=< x > b="y > z=1" c=["y > z=1"] d=< y >', { a: 'x', b: 'y > z=1', c: ['y > z=1'], d: 'y' }],
])('a collapsed block ends at the last `>` that could close it: %s', (pairs, fields) => {
  expect(parseKlog(`I0412 10:00:00.000001 1 a.go:1] "m" ${pairs}`)[0].fields).toEqual(fields);
});
