import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toLogLine } from '../../../src/index.js';
import { HEADER } from '../../helpers.js';
import { scaledRuns } from '../../runs.js';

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
  ["Docker's partial line", { log: 'é'.repeat(8192), stream: 'stderr', time: 'x', attrs: {} }, { partial: true }],
  ["Docker's short line as whole", { log: 't', stream: 'stderr', time: 'x' }, { partial: false }],
  ['the filled text beside an empty one', { message: '', textPayload: 't' }, { text: 't' }],
  ['an empty text beside a label', { log: '', kubernetes: { labels: { content: 'no' } } }, { text: '' }],
  ['names at the end of a part', { log: 't', k8s_pod_name: 'a', k8s_node_name: 'b' }, { pod: 'a', host: 'b' }],
  ["Alloy's instance", { log: 't', instance: 'n/a:c' }, { namespace: 'n', pod: 'a', container: 'c', writer: null }],
  ["a pod's file", { log: 't', file: '/var/log/pods/n_a_5f/c/0.log' }, { namespace: 'n', pod: 'a', container: 'c' }],
  [
    "a container's file",
    { log: 't', 'log.file.path': '/var/log/containers/a_n_c-d-3b.log' },
    { namespace: 'n', pod: 'a', container: 'c-d' },
  ],
  ['any other file as the writer', { log: 't', filename: '/var/log/kubelet.log' }, { writer: '/var/log/kubelet.log' }],
  ['no call site or URL as the writer', { log: 't', file: '/src/klog/a.go', path: '/healthz' }, { writer: null }],
  ['a container id only without a pod', { log: 't', pod: 'a', container_id: '3b' }, { writer: null }],
  [
    'a JSON record that a collector merged into its row',
    { date: 1e9, stream: 'stderr', ts: 1.5, msg: 'm', v: 0, pod: { name: 'no' }, kubernetes: { pod_name: 'yes' } },
    { text: '{"ts":1.5,"msg":"m","v":0,"pod":{"name":"no"}}', pod: 'yes', stream: 'stderr' },
  ],
  [
    "a JSON record's own stream as its field",
    { ts: 1.5, msg: 'm', v: 0, stream: 'stdout' },
    { text: '{"ts":1.5,"msg":"m","v":0,"stream":"stdout"}', stream: null },
  ],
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
  [{ time: '7/3/2024, 21:59:58' }, '2024-03-07T21:59:58'],
  [{ time: '07.03.2024 21:59' }, '2024-03-07T21:59:00'],
  [{ time: '13/3/2024, 9:59:58 PM' }, '2024-03-13T21:59:58'],
  [{ time: '12/4/2024, 10:00:00 AM', log: `${HEADER}m` }, '2024-04-12T10:00:00'],
  [{ time: '4/12/2024, 10:00:00', log: `${HEADER}m` }, '2024-04-12T10:00:00'],
  [{ time: 'Mar 7, 2024 @ 21:59:58.120' }, '2024-03-07T21:59:58.120'],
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
    scaledRuns(15),
  );
});
