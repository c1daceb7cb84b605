import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { klogText } from '../../../src/fast-check/index.js';
import { isRecord, parseKlog, parseKlogExport } from '../../../src/index.js';
import { codes, content, fixture, HEADER, lines, records } from '../../helpers.js';
import { mutatedText } from '../../properties/mutations.js';
import { docker, linesOf } from '../../properties/wrappers.js';
import { scaledRuns } from '../../runs.js';

const OPTIONS = { year: 2024, timeZone: 'UTC' };
const json = JSON.stringify;
const EPOCH_MS = 1712916000000;
const at = (second, message = `m${second}`) => `I0412 10:00:0${second}.000000       1 a.go:1] ${message}`;
const event = (second) => ({ timestamp: EPOCH_MS + second * 1000, message: at(second) });
const said = (exported, options?) => parseKlogExport(exported, options).map(({ message }) => message);
const found = (exported) => parseKlogExport(exported).flatMap(codes);

const [A, B] = [at(1), at(2)];
const [TIME_A, TIME_B] = ['2024-04-12T10:00:01Z', '2024-04-12T10:00:02Z'];

describe('stores that have no case of their own', () => {
  const table = [
    [TIME_B, 'h', B],
    [TIME_A, 'h', A],
  ];
  const names = ['@timestamp', 'host', 'message'];
  const each = (write) =>
    table.map(([time, host, text]) => write({ time, host, text, seconds: Date.parse(time) / 1000 }));
  const inLines = (write) => lines(...each(write).map((row) => json(row)));

  test.each([
    ['Splunk HEC', each(({ seconds, host, text }) => json({ time: seconds, host, event: text })).join('')],
    [
      'Splunk HEC with an object',
      inLines(({ seconds, host, text }) => ({ time: seconds, host, event: { log: text } })),
    ],
    [
      'a Splunk search',
      inLines(({ time, host, text }) => ({ preview: false, result: { _raw: text, _time: time, host } })),
    ],
    ['GELF', inLines(({ seconds, host, text }) => ({ version: '1.1', host, short_message: text, timestamp: seconds }))],
    [
      'a Graylog search',
      { messages: each(({ time, host, text }) => ({ message: { message: text, timestamp: time, host } })) },
    ],
    [
      'Datadog',
      {
        data: each(({ time, host, text }) => ({ attributes: { message: text, host, timestamp: time, tags: ['a:b'] } })),
      },
    ],
    ['New Relic', [{ common: { attributes: { hostname: 'h' } }, logs: [event(2), event(1)] }]],
    [
      'Logstash',
      inLines(({ time, host, text }) => ({
        '@timestamp': time,
        host: { name: host },
        message: text,
        event: { original: text },
      })),
    ],
    [
      'VictoriaLogs',
      inLines(({ time, host, text }) => ({ _time: time, _stream: '{a="b"}', _msg: text, 'kubernetes.host': host })),
    ],
    [
      "Loki's push format",
      {
        streams: [
          { stream: { log: 'x' }, values: each(({ seconds, host, text }) => [`${seconds}000000000`, text, { host }]) },
        ],
      },
    ],
    [
      'AzureDiagnostics',
      each(({ time, host, text }) => ({ TimeGenerated: new Date(time), Computer: host, log_s: text })),
    ],
    ["Azure's REST tables", { tables: [{ columns: names.map((name) => ({ name })), rows: table }] }],
    ['OpenSearch SQL', { schema: names.map((name) => ({ name })), datarows: table }],
    ['CSV cells under a header', [names, ...table]],
    [
      'Firehose',
      [2, 1].map((second) => json({ messageType: 'DATA_MESSAGE', host: 'h', logEvents: [event(second)] })).join(''),
    ],
    ["jq's output", each(({ time, host, text }) => json({ time, host, log: text }, null, 2)).join('\n')],
    ['a reply with a message of its own', { status: { message: 'OK' }, host: 'h', data: [event(2), event(1)] }],
  ])('%s', (_, exported) => {
    const entries = parseKlogExport(exported);
    expect(entries.map(({ message, timestamp, envelope }) => [message, timestamp?.year, envelope?.host])).toEqual([
      ['m1', 2024, 'h'],
      ['m2', 2024, 'h'],
    ]);
    // Given the text, `parseKlog` finds both records, or names the call that does.
    const direct = parseKlog(typeof exported === 'string' ? exported : json(exported));
    expect(direct.filter(isRecord).length === 2 || codes(direct[0]).includes('export-file')).toBe(true);
  });

  test.each([
    ['under their ids', { a: event(2), b: event(1) }],
    ['under their ids in a reply', { total: 2, rows: { a: event(2), b: event(1) } }],
    ['from an iterator', [event(2), event(1)].values()],
  ])('rows %s', (_, exported) => expect(said(exported)).toEqual(['m1', 'm2']));

  test.each([
    ['an unknown name', [{ payload_string: A }]],
    ['cells without names', { rows: table }],
    [
      'columns of values',
      {
        data: {
          values: [
            [EPOCH_MS, EPOCH_MS],
            [1, 2],
          ],
        },
      },
    ],
    ['lines without text', lines('{"count":3}', '{"count":4}')],
  ])('%s gets no-log-text', (_, exported) => expect(parseKlogExport(exported).map(codes)).toEqual([['no-log-text']]));
});

describe('order', () => {
  test('any shuffle of rows with distinct times gives the records of the log', () => {
    const shuffled = klogText().chain((log) => {
      const rows = linesOf(log).map((message, index) => ({
        message,
        timestamp: `${EPOCH_MS}${String(index).padStart(6, '0')}`,
      }));
      return fc.tuple(fc.constant(log), fc.shuffledSubarray(rows, { minLength: rows.length }));
    });
    fc.assert(
      fc.property(shuffled, ([log, rows]) => {
        for (const exported of [rows, json({ rows }), lines(...rows.map((row) => json(row)))]) {
          expect(parseKlogExport(exported, OPTIONS).filter(isRecord).map(content)).toEqual(
            records(log, OPTIONS).map(content),
          );
        }
      }),
      scaledRuns(40),
    );
  });

  test('a line without a time stays behind the line before it, and notes stay first', () => {
    const text = ['note', `${TIME_B} ${B}`, 'after 2', `${TIME_A} ${A}`].join('\n');
    expect(said(text)).toEqual(['note', 'm1', 'm2', 'after 2']);
    expect(said([{ message: 'note' }, event(2), { message: 'after' }, event(1)])).toEqual(['note', 'm1', 'm2\nafter']);
  });

  test('bare lines are turned round by their headers, but not for one fall', () => {
    expect(said(lines(at(3), 'more', B, A))).toEqual(['m1', 'm2\nmore', 'm3']);
    expect(said([at(3), 'more', B, A])).toEqual(['m1', 'm2\nmore', 'm3']);
    expect(said(lines(B, A))).toEqual(['m2', 'm1']);
  });

  test("text lines and Docker's rows are never sorted", () => {
    const seconds = [1, 2, 4, 3, 5];
    const rows = seconds.map((second) => ({
      log: `${at(second)}\n`,
      stream: 'stderr',
      time: `2024-04-12T10:00:0${second}Z`,
    }));
    const stamped = rows.map(({ time, log }) => `${time} ${log}`).join('');
    for (const exported of [rows, lines(...rows.map((row) => json(row))), stamped]) {
      expect(said(exported)).toEqual(seconds.map((second) => `m${second}`));
    }
  });

  test("a collector's row inside a store's row is sorted by its own time", () => {
    const inner = (micros) =>
      json({ time: `2024-04-12T10:00:00.00000${micros}Z`, stream: 'stderr', _p: 'F', log: at(0, `m${micros}`) });
    expect(said([2, 3, 1].map((micros) => ({ timestamp: EPOCH_MS, message: inner(micros) })))).toEqual([
      'm1',
      'm2',
      'm3',
    ]);
  });
});

describe('a plain log gives what parseKlog gives', () => {
  test.each([
    ['a capture', fixture('captures/kube-apiserver-1.34-v2.log')],
    ['nothing', ''],
    ['one JSON record', '{"ts":1712916000000.5,"caller":"a.go:1","msg":"m","v":0}\n'],
    ["Docker's file", lines(docker(A, ''), docker('rest'))],
    [
      "another logger's JSON",
      lines('{"level":"info","ts":1712916002,"msg":"b"}', '{"level":"info","ts":1712916001,"msg":"a"}'),
    ],
    ["another logger's JSON before klog", lines('{"time":1712916002,"msg":"b"}', '{"time":1712916001,"msg":"a"}', A)],
    ['a line in brackets', lines('[INFO] starting', A)],
    ['JSON in a message', lines(`${HEADER}got:`, '{', '  "items": [{"message": "x"}]', '}')],
  ])('%s', (_, text) => expect(parseKlogExport(text)).toEqual(parseKlog(text)));

  test('any generated log', () => {
    fc.assert(fc.property(klogText(), (log) => void expect(parseKlogExport(log)).toEqual(parseKlog(log))));
  });

  test('a log behind a JSON document, without the advice to call parseKlogExport', () => {
    const text = lines('{', '  "items": [{"message": "x"}]', '}', '==== START logs ====', A);
    expect([parseKlogExport(text).filter(isRecord).length, found(text)]).toEqual([1, []]);
  });
});

describe('nothing is dropped in silence', () => {
  test('a row without text is a text entry, and ends no record', () => {
    const lost = { __REALTIME_TIMESTAMP: `${EPOCH_MS + 1500}000`, MESSAGE: null };
    const entries = parseKlogExport([event(1), { count: 3 }, lost, { ...event(2), message: 'more' }]);
    expect(entries.map((entry) => [entry.message, codes(entry)])).toEqual([
      ['m1\nmore', []],
      ['{"count":3}', []],
      [json(lost), ['no-log-text']],
    ]);
  });

  test('a row with a BigInt keeps its members', () => {
    expect(said([event(1), { count: 3n }])).toEqual(['m1', '{"count":"3"}']);
  });

  test('an export with no known column is kept whole', () => {
    const rows = Array.from({ length: 50 }, () => ({ payload_string: A }));
    expect(said(rows)).toEqual([json(rows)]);
  });

  test.each([
    [[]],
    [{}],
    [{ events: [], searchedLogStreams: [{ logStreamName: 'a', searchedCompletely: true }] }],
    [{ status: 'success', data: { resultType: 'streams', result: [] } }],
    [{ tables: [{ columns: [{ name: 'count' }], rows: [] }] }],
  ])('the empty reply %j gives no entries', (reply) => {
    for (const exported of [reply, json(reply), json(reply, null, 2)]) expect(parseKlogExport(exported)).toEqual([]);
  });

  test('rows with only a panic are read one to a line too', () => {
    const rows = ['panic: boom', 'goroutine 1 [running]:'].map((log) => json({ log, pod: 'a' }));
    expect(said(lines(...rows))).toEqual(['panic: boom', 'goroutine 1 [running]:']);
  });

  test('a list of stamped lines is read as text too', () => expect(said(json([`${TIME_A} ${A}`]))).toEqual(['m1']));

  test('a long label costs its length once', () => {
    const values = Array.from({ length: 2000 }, (_, index) => [`${EPOCH_MS + index}000000`, A]);
    const before = process.memoryUsage().heapUsed;
    expect(parseKlogExport({ stream: { pod: 'p'.repeat(200_000) }, values })).toHaveLength(2000);
    expect(process.memoryUsage().heapUsed - before).toBeLessThan(100e6);
  });

  test.each([0, 2])('a document that is cut off anywhere says so (indent %i)', (indent) => {
    const text = json({ events: [event(1), event(2)] }, null, indent);
    for (let end = 1; end < text.length; end++) {
      expect(found(text.slice(0, end)), text.slice(0, end)).toContain('unterminated-value');
    }
  });

  test('a damaged line costs only itself', () => {
    const text = lines(json(event(2)), json(event(3)).slice(0, -9), json(event(1)));
    const entries = parseKlogExport(text);
    expect(entries.filter(isRecord).map(({ message }) => message)).toEqual(['m1', 'm2']);
    expect(entries.flatMap(codes)).toEqual(['unterminated-value']);
  });

  test('a prompt before a document is a text entry', () => {
    expect(said(`$ fetch-logs\n${json([event(2), event(1)], null, 2)}\n$ `)).toEqual([
      '$ fetch-logs',
      '$ ',
      'm1',
      'm2',
    ]);
  });

  test('CSV text gets export-file, in whichever order', () => {
    expect(found(`time,message\n1,${A}\n`)).toEqual(['export-file']);
    expect(found(lines('My export', 'time,message', `3,${at(3)}`, `2,${B}`, `1,${A}`))).toEqual(['export-file']);
  });

  test('`where` keeps what has a diagnostic', () => {
    const text = lines(json(event(1)), json(event(2)), '{"message":');
    expect(said(text, { where: ({ timestamp }) => timestamp.second === 2 })).toEqual(['{"message":', 'm2']);
  });

  test('a document past the depth limit keeps the rows above it', () => {
    const nested = (depth) => `[${json(event(1))},${'['.repeat(depth)}${json(event(2))}${']'.repeat(depth)}]`;
    expect([said(nested(60)), found(nested(60))]).toEqual([['m1', 'm2'], []]);
    expect([said(nested(200_000)), found(nested(200_000))]).toEqual([['m1', ''], ['nesting-too-deep']]);
  });

  test('a web of cycles is read once', () => {
    const nodes = Array.from({ length: 30 }, () => ({ links: [] }));
    for (const node of nodes) node.links.push(...nodes);
    const reply = { events: [event(1)], nodes };
    expect([said(reply), found(reply)]).toEqual([['m1', ''], ['nesting-too-deep']]);
  });

  test('no value and no text makes it throw', () => {
    const key = fc.constantFrom(
      'message',
      'log',
      'time',
      'key',
      'value',
      'columns',
      'rows',
      'stream',
      'ts',
      'msg',
      'v',
    );
    const values = [fc.constantFrom(A, TIME_A, 'message', EPOCH_MS, null, -1n, NaN), fc.string()];
    const value = fc.object({
      key,
      values,
      withDate: true,
      withTypedArray: true,
      withSparseArray: true,
      withNullPrototype: true,
    });
    fc.assert(
      fc.property(fc.oneof(value, fc.array(value), mutatedText, fc.json()), (exported) =>
        Array.isArray(parseKlogExport(exported)),
      ),
      scaledRuns(400),
    );
  });
});

test.each([null, undefined, 7, Promise.resolve([]), new ArrayBuffer(1), new Blob([]), new Uint16Array(1)])(
  '%o is a mistake',
  (exported) => expect(() => parseKlogExport(exported)).toThrow(TypeError),
);
