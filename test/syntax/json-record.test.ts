import { expect, test } from 'vitest';
import { parseKlog, toIsoString } from '../../src/index.js';
import { codes, records } from '../helpers.js';

test('reads a JSON record', () => {
  const [record] = parseKlog(
    '{"ts":1700000000123.250,"caller":"app/a.go:41","msg":"Up\\n","v":2,"err":"x","n":9007199254740993,"v":"mine"}',
  );
  expect(record).toMatchObject({
    format: 'json',
    severity: 'info',
    verbosity: 2,
    pid: null,
    source: { file: 'app/a.go', line: 41 },
    message: 'Up',
  });
  expect(record.fields).toEqual({ err: 'x', n: '9007199254740993', v: 'mine' });
  expect(toIsoString(record.timestamp)).toBe('2023-11-14T22:13:20.123250Z');
});

test('one without `v` is an error, and one without `caller` has an unknown source', () => {
  expect(parseKlog('{ "msg": "m", "ts": 5 }')).toMatchObject([
    { severity: 'error', verbosity: null, source: { file: '???', line: 1 } },
  ]);
});

test('a Trace in `msg` prints local time, and its start is still the right instant', () => {
  const msg = 'Trace[7]: "Get" (14-Nov-2023 23:13:19.000) (total time: 1000ms):\nTrace[7]: [1s] [1s] END\n';
  const [record] = parseKlog(JSON.stringify({ ts: 1700000000000, msg, v: 2 }));
  expect([record.message, toIsoString(record.trace.start), codes(record)]).toEqual([
    msg.split('\n')[0],
    '2023-11-14T22:13:19.000000Z',
    [],
  ]);
});

test.each([
  '{"level":"info","ts":1,"msg":"zap"}',
  '{"level":"error","ts":1,"msg":"zapr","v":0}',
  '{"ts":1,"level":"warn","caller":"a.go:1","msg":"m","err":"x"}',
  '{"ts":1,"caller":"a.go:1","msg":"m","level":"info"}',
  '{"ts":"2024-01-01","msg":"m"}',
  '{"ts":1,"msg":5}',
  '{"ts":1e300,"msg":"m"}',
  '{"ts":1,"msg":"cut',
  '{}',
])('%s is text', (line) => expect(parseKlog(line)).toMatchObject([{ kind: 'text', message: line }]));

test.each([
  ['"ts":1712916000.5,"v":2.0', 1712916000500000, 2],
  ['"ts":1712916000500.250,"v":0', 1712916000500250, 0],
])('reads %s', (members, epochMicros, verbosity) => {
  expect(records(`{${members},"msg":"m"}`)).toMatchObject([
    { severity: 'info', verbosity, timestamp: { epochMicros } },
  ]);
});

test.each([
  ['"v":0,"level":"info"', 'info', { level: 'info' }],
  ['"err":"bad","level":"debug"', 'error', { err: 'bad', level: 'debug' }],
  ['"level":"baseline"', 'error', { level: 'baseline' }],
])('`level` is a field in a record with %s', (members, severity, fields) => {
  expect(records(`{"ts":1,"caller":"a.go:1","msg":"m",${members}}`)).toMatchObject([{ severity, fields }]);
});
