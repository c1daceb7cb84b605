import { expect, test } from 'vitest';
import { parseKlog, toIsoString } from '../../src/index.js';
import { HEADER, lines, messages, records } from '../helpers.js';
import { awsEvents, k0s, row } from '../properties/wrappers.js';

const LINE = `${HEADER}m`;
const [IN_UTC, TWO_HOURS_EAST] = ['2024-04-12T10:00:00.000001Z', '2024-04-12T08:00:00.000001Z'];

test.each([
  [`Fri 2024-04-12 10:00:00 UTC h k[7]: ${LINE}`, IN_UTC, 'envelope', { formats: ['journald'], host: 'h' }],
  [`Fri 2024-04-12 10:00:00 CEST h k[7]: ${LINE}`, IN_UTC, 'assumed', { time: 'Fri 2024-04-12 10:00:00 CEST' }],
  [`1712908800.000123 h k[7]: ${LINE}`, TWO_HOURS_EAST, 'envelope', { time: '2024-04-12T08:00:00.000123Z' }],
  [`<30>1 2024-04-12T08:00:00Z h k 7 - - ${LINE}`, TWO_HOURS_EAST, 'envelope', { formats: ['syslog'], program: 'k' }],
  [`<30>1 - - - - - [a b="\\]\\""][c] \ufeff${LINE}`, null, null, { time: null, host: null, program: null }],
  [k0s(LINE), IN_UTC, 'assumed', { formats: ['k0s'], program: 'kubelet', stream: 'stderr' }],
  [k0s(LINE).replace(' stream=stderr', ''), IN_UTC, 'assumed', { program: 'kubelet', stream: null }],
  [awsEvents(LINE), IN_UTC, 'envelope', { formats: ['aws-events'], writer: 'api-0' }],
  [`EVENTS\t1712916003000\t${LINE}\t1712908800000`, TWO_HOURS_EAST, 'envelope', { writer: null }],
  [`EVENTS\t1\t1712916003000\ts\t${LINE}`, null, null, { time: null, writer: 's' }],
  [`2024-04-12T08:00:00 ${LINE}`, IN_UTC, 'assumed', { formats: ['timestamp'] }],
  [`2024-04-12 08:00:00.000\t${LINE}`, IN_UTC, 'assumed', { formats: ['timestamp'] }],
  [`1712908800000\t2024-04-12T08:00:00.000Z\t${LINE}`, TWO_HOURS_EAST, 'envelope', { formats: ['timestamp'] }],
  [`2024-04-12T08:00:00Z tag {"log":"${LINE}"}`, TWO_HOURS_EAST, 'envelope', { formats: ['row'], writer: 'tag' }],
  [`2024-04-12T08:00:00Z\ttag\t${row(LINE)}`, IN_UTC, 'envelope', { pod: 'api-0', writer: 'tag' }],
  [`2024-04-12T08:00:00Z {node_name="b", pod="a"}  ${LINE}`, TWO_HOURS_EAST, 'envelope', { pod: 'a', host: 'b' }],
  [`2024-04-12T08:00:00Z {} ${LINE}`, TWO_HOURS_EAST, 'envelope', { formats: ['timestamp', 'logcli'] }],
])('reads %j', (line, time, zoneFrom, envelope) => {
  const [record] = parseKlog(line);
  expect(record).toMatchObject({ message: 'm', envelope, timestamp: { zoneFrom } });
  expect(toIsoString(record.timestamp)).toBe(time);
});

test.each(['', ' '])('syslog closes a block with %j added before the text', (added) => {
  const block = [`${HEADER}"m" a=<`, '\tx', ' > b=1'].map((line) => `<30>1 - h k 7 - - ${added}${line}`);
  expect(records(lines(...block))[0].fields).toEqual({ a: 'x\n', b: 1 });
});

test('k0s writes a plain word without quotes, and an empty line without msg', () => {
  const rest = [k0s('word').replace('"word"', 'word'), k0s('').replace(' msg=""', ''), k0s('end')];
  expect(messages(lines(k0s(`${HEADER}m:`), ...rest))).toEqual([['record', 'm:\nword\n\nend']]);
});

test.each([
  '2024-04-12T10:00:00.000Z\tINFO\tsetup\tstarting\t{"a": 1}',
  `2024-04-12T10:00:00.000Z\tinfo\tklog\t${LINE}`,
  '2024-04-12T10:00:00 starting',
  '2024-04-12 10:00:00.000\tstarting',
  'time="2024-04-12 10:00:00" level=info msg="Starting" component=kubelet',
  `{"level":"info","msg":"${LINE}"}`,
  '{"level":"info","ts":1712916000.5,"msg":"starting"}',
])("another logger's line keeps its text: %j", (line) => {
  expect(messages(lines(line, LINE))[0]).toEqual(['text', line]);
});

test("zap's lines do not continue a record whose time stands before a tab", () => {
  const zap = '2024-04-12T10:00:00.000Z\tINFO\tstarting';
  expect(messages(lines(`2024-04-12T10:00:00.000Z\t${LINE}`, zap))).toEqual([
    ['record', 'm'],
    ['text', zap],
  ]);
});

test.each(['reply: {"message":"no"}', 'reply {"message":"no"}', '{} is empty', '{a="b"} 3'])(
  'behind a bare timestamp, %j is the text',
  (text) => {
    const stamped = [`${HEADER}got:`, text].map((line) => `2024-04-12T10:00:00.000100000Z ${line}`);
    expect(messages(lines(...stamped))).toEqual([['record', `got:\n${text}`]]);
  },
);

test.each([
  ['<30>1 - - - - - ', '[a]'],
  ['<30>1 - - - - - [', '\\]'],
  ['2024-04-12T10:00:00Z {', 'a="b", '],
  ['2024-04-12T10:00:00Z {a="', '\\"'],
  ['2024-04-12T10:00:00Z ', 'a'],
  ['2024-04-12T10:00:00.', '1'],
  ['time="t" level=info msg="', '\\"'],
  ['time="t" level=info msg=a', ' component='],
  ['EVENTS\t1\t1712916003000\t', '\t'],
  ['{"', 'a.'],
])('%j and megabytes of %j lose nothing', (front, unit) => {
  const line = front + unit.repeat(2e6 / unit.length);
  expect(parseKlog(line).map(({ raw }) => raw.length)).toEqual([line.length]);
});
