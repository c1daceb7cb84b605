import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toLogLine } from '../../../src/index.js';
import { HEADER } from '../../helpers.js';

test.each([
  ['an earlier name', { log: 'no', a: { message: 'yes' } }, { text: 'yes' }],
  ['a path through kubernetes', { log: '', host: 'no', kubernetes: { host: 'yes' } }, { text: '', host: 'yes' }],
  [
    'no label as the text or the time',
    { log: 't', date: 1e9, kubernetes: { labels: { message: 'no', time: 2e9 } } },
    { text: 't', time: '2001-09-09T01:46:40.000Z' },
  ],
  ["AzureDiagnostics' columns", { Message: '', log_s: 't', pod_s: 'a', logs: 'no' }, { text: 't', pod: 'a' }],
  ['the shorter path', { a: { log: 'no' }, log: 'yes' }, { text: 'yes' }],
  ['two parts joined', { log: 't', 'k8s.pod.name': 'a', Host: { Name: 'b' } }, { pod: 'a', host: 'b' }],
  ['a value that is not empty', { log: 't', pod_name: '', pod: 7 }, { pod: '7' }],
  ['a stream that is one', { log: 't', stream: 'audit', iostream: 'stdout' }, { stream: 'stdout' }],
  ['bytes', { MESSAGE: [99, 195, 169] }, { text: 'cé' }],
  [
    'a Buffer and a Date',
    { body: Buffer.from('é'), time: new Date(1e12) },
    { text: 'é', time: '2001-09-09T01:46:40.000Z' },
  ],
  [
    'pairs',
    [
      { field: '@message', value: 't' },
      { key: 'pod', value: { stringValue: 'a' } },
    ],
    { text: 't', pod: 'a' },
  ],
  ['a list of one', { fields: { message: ['t'] } }, { text: 't' }],
  ['four objects deep', { a: { b: { c: { log: 'yes', d: { message: 'no' } } } } }, { text: 'yes' }],
  ['a log stream and the journal pid', { log: 't', logStream: 's', _PID: '8', pid: 9 }, { writer: 's 8' }],
  ['a partial line', { log: 't', _p: 'P' }, { partial: true }],
  ["Docker's partial line", { log: 't', stream: 'stderr', time: 'x', attrs: {} }, { partial: true }],
  ['a whole line without a newline', { log: 't', stream: 'stderr', time: 'x', tag: 'a' }, { partial: false }],
  ['a lone log member', { log: 't' }, { partial: false }],
  [
    'a JSON record that the collector parsed',
    { jsonPayload: { ts: 1.5, msg: 'm', v: 0, pod: 'no' }, pod: 'yes' },
    { text: '{"ts":1.5,"msg":"m","v":0,"pod":"no"}', pod: 'yes' },
  ],
])('reads %s', (_, row, line) => expect(toLogLine(row)).toMatchObject(line));

test.each([
  [{ time: 1712916000 }, '2024-04-12T10:00:00.000Z'],
  [{ time: 1712916000.25 }, '2024-04-12T10:00:00.250Z'],
  [{ time: 1712916000123 }, '2024-04-12T10:00:00.123Z'],
  [{ time: '1712916000123456' }, '2024-04-12T10:00:00.123456Z'],
  [{ time: 1712916000123456789n }, '2024-04-12T10:00:00.123456789Z'],
  [{ time: 99_999_999_999 }, '5138-11-16T09:46:39.000Z'],
  [{ time: 1e11 }, '1973-03-03T09:46:40.000Z'],
  [{ timeUnixNano: '0', observedTimeUnixNano: '1712916000000000001' }, '2024-04-12T10:00:00.000000001Z'],
  [{ timestamp: 'yesterday', date: '2024-04-12 10:00:00.5' }, '2024-04-12 10:00:00.5'],
  [{ time: '2024-04-12 10:00:00 +0200' }, '2024-04-12 10:00:00+0200'],
  [{ time: '2024-04-12 10:00:00 UTC' }, '2024-04-12 10:00:00Z'],
  [{ TimeGenerated: '3/7/2024, 12:09:58.120 AM' }, '2024-03-07T00:09:58.120'],
  [{ 'TimeGenerated [UTC]': '3/7/2024, 12:09:58 PM' }, '2024-03-07T12:09:58Z'],
  [{ 'TimeGenerated [UTC]': '2024-03-07T12:09:58+01:00' }, '2024-03-07T12:09:58+01:00'],
  [{ time: '7/3/2024, 21:59:58' }, null],
  [{ time: 1e300 }, null],
  [{ time: new Date(NaN) }, null],
])('reads the time %o', (members, time) => expect(toLogLine({ log: 't', ...members }).time).toBe(time));

test('gives back the header that GKE took apart, in UTC', () => {
  const row = (message) => ({
    jsonPayload: { message, pid: '11' },
    sourceLocation: { file: 'a.go', line: '7' },
    severity: 'CRITICAL',
    timestamp: '2024-01-01T00:30:00.25+01:00',
  });
  expect(toLogLine(row('m')).text).toBe('F1231 23:30:00.250000      11 a.go:7] m');
  expect(toLogLine(row(`${HEADER}m`)).text).toBe(`${HEADER}m`);
});

test.each([null, 'text', 7, [], { log: 7 }, { log: [] }, { log: [300] }, { rows: [{ log: 't' }] }])(
  '%j has no text of its own',
  (row) => expect(toLogLine(row)).toBeNull(),
);

test('a row may hold itself', () => {
  const row = { log: 't', attributes: [] };
  row.attributes.push({ key: 'self', value: row });
  expect(toLogLine(row).text).toBe('t');
});

test('what earlier rows left in the cache changes nothing', () => {
  const key = fc.constantFrom(
    'log',
    'message',
    'pod',
    'name',
    'pod.name',
    'kubernetes',
    'stream',
    '',
    '.',
    '__proto__',
  );
  const { row } = fc.letrec((tie) => ({
    row: fc.dictionary(key, fc.oneof(fc.string(), fc.string(), tie('row')), { maxKeys: 3 }),
  }));
  const flood = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`k${index}`, 0]));
  fc.assert(
    fc.property(row, (value) => {
      const before = toLogLine(value);
      expect(toLogLine({ ...flood, ...value })).toEqual(before);
      expect(toLogLine(value)).toEqual(before);
    }),
    { numRuns: 15 },
  );
});
