import { expect, test } from 'vitest';
import { parseKlog, parseKlogExport } from '../../src/index.js';
import { codes, HEADER, lines, messages, records } from '../helpers.js';
import { ignoresChunking, obeysAllLaws } from '../properties/laws.js';
import { docker } from '../properties/wrappers.js';

const LINE = `${HEADER}up`;

function expectCodes(text, expected) {
  for (const parse of [parseKlog, parseKlogExport]) {
    for (const options of [{}, { where: () => false }]) expect(parse(text, options).flatMap(codes)).toEqual(expected);
  }
  ignoresChunking(text, [1, 13]);
}

test.each([
  ['a Python dict', `{'log': '${LINE}', 'n': 1}`],
  ['Python bytes', `value=b'2024-04-12T10:00:00Z stderr F ${LINE}'`],
  ['a Ruby hash', `{:log=>"${LINE}"}`],
  ['logfmt', `level=info msg="${LINE}"`],
  ["YAML's plain text", `---\ntextPayload: ${LINE}`],
  ['CSV with no known column', `a,b\n1,"${LINE}"`],
])('klog in %s gets unknown-wrapper once, and gives no record', (_, text) => {
  expectCodes(lines(text, text), ['unknown-wrapper']);
  expect(records(text)).toEqual([]);
});

test.each([
  ['before its first record', [`level=info msg="${LINE}"`, 'other', LINE]],
  ['after it', [LINE, `level=info msg="${LINE}"`]],
])('a log that quotes a header %s gets no diagnostic', (_, log) => expectCodes(lines(...log), []));

test.each(['tag:env', 'count(*)', 'Größe', '"a, b"'])(
  'CSV with the column %s is named, under a title too',
  (column) => {
    for (const title of ['', 'Saved on Friday\n'])
      expectCodes(`${title}time,message,${column}\n1,"${LINE}",2\n`, ['export-file']);
  },
);

test("an empty list is a command's output, and dots are a reader's", () => {
  expect(messages(lines(`${HEADER}a`, '[]', `${HEADER}b`, '[...]')).flat()).toEqual([
    'record',
    'a\n[]',
    'record',
    'b',
    'text',
    '[...]',
  ]);
});

test('cluster-info dump is a log, however long its JSON', () => {
  const events = { kind: 'EventList', items: Array.from({ length: 400 }, () => ({ message: 'Started' })) };
  expectCodes(lines(JSON.stringify(events, null, 4), LINE), []);
});

test("Docker's short rows that lost their newlines are whole lines", () => {
  const text = lines(...[`${HEADER}a`, `${HEADER}"b" k=<`, '\tv', ' >'].map((line) => docker(line, '')));
  expect(records(text).map(({ message, fields }) => [message, fields])).toEqual([
    ['a', {}],
    ['b', { k: 'v\n' }],
  ]);
  obeysAllLaws(text, [1]);
});

test("Docker's part of 16 KiB goes on, even with a header", () => {
  expect(records(lines(docker(`${HEADER}${'é'.repeat(8192)} `, ''), docker(LINE)))).toHaveLength(1);
});

test("rsyslog's tabs are restored, except in a structured record, which has none", () => {
  const text = lines(...[`${HEADER}a#011b`, `${HEADER}"see #0112"`].map((line) => `Apr 12 10:00:00 n k[1]: ${line}`));
  expect(messages(text)).toEqual([
    ['record', 'a\tb'],
    ['record', 'see #0112'],
  ]);
  obeysAllLaws(text, [1]);
});

test('isForeign gets the line without its envelope, and ends no block', () => {
  const text = lines(
    ...[`${HEADER}said:`, 'TICK', `${HEADER}"m" k=<`, '\tTICK', ' >'].map((line) => `[pod/a/b] ${line}`),
  );
  const isForeign = (line) => line.trim() === 'TICK';
  expect(messages(text, { isForeign })).toEqual([
    ['record', 'said:'],
    ['text', 'TICK'],
    ['record', 'm'],
  ]);
  expect(() => parseKlog(text, { isForeign: /x/ })).toThrow(/isForeign must be a function/);
});

test("a journal's span dates its own writer and those inside it, and no other", () => {
  const span = '-- Logs begin at Mon 2019-04-01 00:00:00 UTC, end at Mon 2019-04-29 00:00:00 UTC. --';
  const yearOf = (...log) => records(lines(...log))[0].timestamp.year;
  expect(yearOf(`[pod/a/c] ${span}`, `[pod/a/c] Apr 12 10:00:00 n k[1]: ${LINE}`)).toBe(2019);
  expect(yearOf(`[pod/a/c] ${span}`, `[pod/b/c] ${LINE}`)).toBeNull();
});

test('where also judges records in the JSON format', () => {
  const text = lines(
    ...['"v":0', '"err":"e"'].map((last) => `{"ts":1712916000000.5,"caller":"a.go:1","msg":"m",${last}}`),
  );
  expect(parseKlog(text, { where: ({ severity }) => severity === 'error' })).toMatchObject([{ lineNumber: 2 }]);
});

test('klog in JSON strings, as from jq without -r, gets unknown-wrapper', () => {
  const quoted = JSON.stringify(`${HEADER}"Failed" pod="a"`);
  expect(parseKlog(lines(quoted, quoted)).flatMap(codes)).toEqual(['unknown-wrapper']);
});

test("an array's last JSON record does not make it a log", () => {
  const record = '{"ts":1712916000000.5,"caller":"a.go:1","msg":"m","v":0}';
  expect(parseKlog(lines('[', `${record},`, record, ']')).flatMap(codes)).toEqual(['export-file']);
});
