import { expect, test } from 'vitest';
import { parseKlog, parseKlogExport, toLogLine } from '../../../src/index.js';
import { codes, HEADER, lines } from '../../helpers.js';
import { cri } from '../../properties/wrappers.js';

const at = (second, message) => HEADER.replace(':00.', `:0${second}.`) + message;
const messages = (entries) => entries.map(({ message }) => message);

test.each([
  ['pods one after another', [3, 2, 1].flatMap((pod) => [`[pod/p${pod}/c] ${at(pod, 'm')}`, `[pod/p${pod}/c] more`])],
  ['two streams a moment out of order', [cri(at(0, 'a')), cri(at(0, 'b'), 'F', 'stdout').replace('.0001', '.0000')]],
  ["a journal over a month's end", [`Apr 30 23:59:59 n k[1]: ${at(0, 'a')}`, `May 01 00:00:01 n k[1]: ${at(1, 'b')}`]],
  [
    'two threads in one second of a journal',
    [at(2, 'a:'), 'more', at(1, 'b')].map((line) => `Apr 12 10:00:02 n k[1]: ${line}`),
  ],
  ['the tails of several files', [3, 2, 1].flatMap((second) => [`==> ${second}.log <==`, at(second, 'm')])],
  [
    'the stamped tails of several files',
    [3, 2, 1].flatMap((second) => [`==> ${second}.log <==`, `Apr 12 10:00:0${second} n k[1]: ${at(second, 'm')}`]),
  ],
])('%s stay as they are', (_, log) => expect(parseKlogExport(lines(...log))).toEqual(parseKlog(lines(...log))));

test.each([
  ['turned round too', ['v', at(1, 'm:')]],
  ['left as written', [at(1, 'm:'), 'v']],
])('a newest-first reply is read with its ties %s', (_, tie) => {
  const row = (second, message) => ({ timestamp: `2024-04-12T10:00:0${second}Z`, message });
  const rows = [row(2, at(2, 'b')), ...tie.map((text) => row(1, text)), row(0, at(0, 'a'))];
  expect(messages(parseKlogExport(rows))).toEqual(['a', 'm:\nv', 'b']);
});

test.each([{ message: 'hello' }, { message: '' }, { error: { message: 'x' } }])(
  'klog in `log` wins over %j',
  (more) => {
    expect(parseKlog(JSON.stringify({ ...more, log: at(0, 'hello') }))).toMatchObject([
      { kind: 'record', message: 'hello' },
    ]);
  },
);

test("a pod's rows before its first record are text, not klog's JSON errors", () => {
  const rows = ['Flag --x has been deprecated', at(0, 'up')].map((msg) =>
    JSON.stringify({ ts: 1712916000, pod: 'a', msg }),
  );
  expect(parseKlog(lines(...rows)).map(({ severity }) => severity)).toEqual([null, 'info']);
});

test.each([
  ['2024-04-12 10:00:00+00', '2024-04-12 10:00:00+00'],
  ['2024-04-12 10:00:00 GMT', '2024-04-12 10:00:00Z'],
  ['2024-04-12 10:00:00.5 +0200 CEST', '2024-04-12 10:00:00.5+0200'],
])('the time %s is read', (dt, time) => expect(toLogLine({ dt, message: 'a' }).time).toBe(time));

const row = (message, more = {}) => ({ timestamp: '2024-04-12T10:00:01Z', message, ...more });

test("the headers' clocks decide which way ties run, whichever line a tie starts with", () => {
  const tie = ['Flag --x has been deprecated', at(1, 'a'), at(1, 'b').replace('000001', '000002')];
  const later = row(at(2, 'c'), { timestamp: '2024-04-12T10:00:02Z' });
  for (const texts of [tie, tie.toReversed()]) {
    const rows = texts.map((text) => row(text));
    for (const exported of [
      [...rows, later],
      [later, ...rows],
    ]) {
      expect(messages(parseKlogExport(exported))).toEqual([tie[0], 'a', 'b', 'c']);
    }
  }
});

test('one record that is stored newest first within one time is put together', () => {
  const rows = [' >', '\tb', '\ta', at(1, '"m" k=<')].map((text) => row(text));
  expect(parseKlogExport(rows).map(({ fields }) => fields)).toEqual([{ k: 'a\nb' }]);
});

test('ties go by log.offset', () => {
  const rows = [
    row('c', { log: { offset: 30 } }),
    row(at(1, 'a:'), { log: { offset: 10 } }),
    row('b', { log: { offset: 20 } }),
  ];
  expect(messages(parseKlogExport(rows))).toEqual(['a:\nb\nc']);
});

test('a few stamped lines that run backwards do not reorder a plain log', () => {
  const quoted = [3, 2, 1].map((second) => `2024-04-12T09:00:0${second}Z ${at(0, 'quoted')}`);
  const text = lines(...[1, 2, 3, 4].map((second) => at(second, 'm')), ...quoted);
  expect(parseKlogExport(text)).toEqual(parseKlog(text));
});

test('a row without a header takes the order of day and month from the others', () => {
  const time = (second) => ({ timestamp: `12/4/2024, 10:00:0${second} AM` });
  const rows = [row(at(2, 'b'), time(2)), row('more', time(1)), row(at(1, 'a:'), time(1))];
  expect(messages(parseKlogExport(rows))).toEqual(['a:\nmore', 'b']);
});

test.each(['namespace', 'pod', 'container', 'host', 'logStream', '_PID', 'instance', 'container_id'])(
  'rows that differ only in %s have two writers',
  (name) => {
    const rows = [at(1, 'a:'), at(1, 'b:'), 'of a', 'of b'].map((text, index) =>
      row(text, { [name]: `w${index % 2}` }),
    );
    for (const entries of [parseKlogExport(rows), parseKlog(lines(...rows.map((each) => JSON.stringify(each))))]) {
      expect(messages(entries)).toEqual(['a:\nof a', 'b:\nof b']);
    }
  },
);

test('New Year is no fall', () => {
  const log = ['1231 23:59:59', '0101 00:00:00'].flatMap((time) =>
    ['a', 'b'].map((pod) => `[pod/${pod}/c] ${HEADER.replace('0412 10:00:00', time)}m`),
  );
  for (const given of [log, log.toReversed()])
    expect(parseKlogExport(lines(...given))).toEqual(parseKlog(lines(...log)));
});

test('a newest-first journal is reversed although each process wrote one line', () => {
  const log = [3, 2, 1].map((second) => `Apr 12 10:00:0${second} n kubelet[${second}]: ${at(second, `m${second}`)}`);
  expect(messages(parseKlogExport(lines(...log)))).toEqual(['m1', 'm2', 'm3']);
});

const micros = (count, message) => at(1, message).replace('000001', String(count).padStart(6, '0'));
const asLines = (rows) => lines(...rows.map((each) => JSON.stringify(each)));

test.each([
  ['no times', [micros(200, 'a'), 'more', micros(100, 'b')], { timestamp: undefined }, ['a\nmore', 'b']],
  ['no times, and a later line last', [at(2, 'a'), at(1, 'b'), 'more'], { timestamp: undefined }, ['a', 'b\nmore']],
  ['one time', [micros(200, 'a:'), 'more', micros(100, 'b')], {}, ['a:\nmore', 'b']],
])('two threads out of turn do not reverse rows with %s', (_, texts, more, expected) => {
  const rows = texts.map((text) => row(text, { podName: 'a', ...more }));
  expect(messages(parseKlogExport(asLines(rows)))).toEqual(expected);
});

test.each([
  ['whole seconds', (all) => lines(...all.map(({ second, text }) => `2024-04-12T10:00:0${second}Z ${text}`))],
  [
    'one pod in both',
    (all) => all.map(({ second, index, text }) => ({ pod: index === 0 ? 'both' : `p${second}-${index}`, text })),
  ],
])('two queries with the later on top are not reversed by their one fall: %s', (_, write) => {
  const all = [5, 0].flatMap((second) =>
    Array.from({ length: 9 }, (_, index) => ({
      second,
      index,
      text: at(second, `${second}.${index}`).replace('000001', `00000${index}`),
    })),
  );
  expect(messages(parseKlogExport(write(all)))).toEqual(all.map(({ second, index }) => `${second}.${index}`));
});

test('two stamped records of two lines, with the later on top, keep their lines', () => {
  const log = [5, 0].flatMap((second) =>
    [at(second, 'a'), `of ${second}`].map((text) => `2024-04-12T10:00:0${second}Z ${text}`),
  );
  expect(messages(parseKlogExport(lines(...log)))).toEqual(['a\nof 5', 'a\nof 0']);
});

const timed = (ms, message) => row(message, { timestamp: Date.UTC(2024, 3, 12, 10) + ms });
const SORTED = [0, 1, 2].flatMap((second) => [
  timed(1000 * second, at(second, `${second}:`)),
  timed(1000 * second + 1, `of ${second}`),
]);
const WHOLE = ['0:\nof 0', '1:\nof 1', '2:\nof 2'];

function* permutations(items) {
  if (items.length === 0) yield [];
  for (const [index, item] of items.entries())
    for (const rest of permutations(items.toSpliced(index, 1))) yield [item, ...rest];
}

test('rows in any order give parseKlog whole records, or export-file', () => {
  for (const rows of permutations(SORTED)) {
    const entries = parseKlog(asLines(rows));
    if (!entries.flatMap(codes).includes('export-file')) expect(messages(entries).sort(), asLines(rows)).toEqual(WHOLE);
    expect(messages(parseKlogExport(asLines(rows)))).toEqual(WHOLE);
  }
});

test('records of one row each may come in any order without a diagnostic', () => {
  expect(parseKlog(asLines([0, 4, 2].map((index) => SORTED[index]))).flatMap(codes)).toEqual([]);
});

test("rows behind Fluentd's time and tag are sorted", () => {
  const text = lines(
    ...[0, 2, 1, 3, 4, 5].map((index) => `2024-04-12T10:00:09Z\tkube\t${JSON.stringify(SORTED[index])}`),
  );
  expect(parseKlog(text).flatMap(codes)).toEqual(['export-file']);
  expect(messages(parseKlogExport(text))).toEqual(WHOLE);
});

test.each([
  ['a second apart', [4, 3, 2, 1].map((second) => at(second, 'm')), ['export-file']],
  [
    'within a second',
    [1, 2, 3, 5, 4, ...Array.from({ length: 30 }, (_, n) => n + 6)].map((n) => micros(99 - n, 'm')),
    ['export-file'],
  ],
  [
    "in klog's JSON format",
    [4, 3, 2, 1].map((n) => JSON.stringify({ ts: 1712916000000.5 + n * 1000, msg: 'm', v: 0 })),
    ['export-file'],
  ],
  ['four threads out of turn', [4, 3, 2, 1, 5].map((count) => micros(count, 'm')), []],
  ['the tails of files', [4, 3, 2, 1].flatMap((second) => [`==> ${second}.log <==`, at(second, 'm')]), []],
])('parseKlog judges bare headers whose clocks fall: %s', (_, log, expected) => {
  expect(parseKlog(lines(...log)).flatMap(codes)).toEqual(expected);
});
