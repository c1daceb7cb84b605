// Needs the libraries of examples/libraries: `npm run test:libraries`.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { klogLog } from '../../src/fast-check/index.js';
import { runExample } from '../examples/run.js';
import { HEADER, lines } from '../helpers.js';

const require = createRequire(resolve('examples/libraries/package.json'));
// Later versions of this package no longer hold the code that is generated from OTLP's .proto files.
const { proto } = require('@opentelemetry/otlp-transformer/build/src/generated/root.js').opentelemetry;
const conventions = require('@opentelemetry/semantic-conventions/incubating');

const SICK = 'test/fixtures/captures/kube-apiserver-1.34-v2.log';
const ID_BYTES = { traceId: 16, spanId: 8, parentSpanId: 8 };

/** Takes a request through protobuf and back. A member that OTLP lacks, or of a wrong type, does not survive that. */
function decode(line) {
  const withBase64Ids = JSON.parse(line, (key, value) => {
    if (!Object.hasOwn(ID_BYTES, key)) return value;
    expect(value).toMatch(new RegExp(`^[\\da-f]{${ID_BYTES[key] * 2}}$`));
    return Buffer.from(value, 'hex').toString('base64');
  });
  const type = withBase64Ids.resourceLogs
    ? proto.collector.logs.v1.ExportLogsServiceRequest
    : proto.collector.trace.v1.ExportTraceServiceRequest;
  const wire = type.encode(type.fromObject(withBase64Ids)).finish();
  const decoded = type.toObject(type.decode(wire), { longs: String, bytes: String });
  const withoutEmptyLists = (request) =>
    JSON.parse(JSON.stringify(request), (_, value) => (value?.length === 0 && value !== '' ? undefined : value));
  expect(withoutEmptyLists(decoded)).toEqual(withoutEmptyLists(withBase64Ids));
  return decoded;
}

function toValue({ arrayValue, kvlistValue, intValue, ...scalar }) {
  if (arrayValue) return (arrayValue.values ?? []).map(toValue);
  if (kvlistValue) return toObject(kvlistValue.values);
  return intValue === undefined ? (Object.values(scalar)[0] ?? null) : Number(intValue);
}
const toObject = (pairs = []) => Object.fromEntries(pairs.map(({ key, value }) => [key, toValue(value)]));

function itemsOf(requests) {
  const flatten = (resources, scopes, items) =>
    requests
      .map(decode)
      .flatMap((request) => request[resources] ?? [])
      .flatMap((group) =>
        group[scopes]
          .flatMap((scope) => scope[items])
          .map((item) => ({
            ...item,
            attributes: toObject(item.attributes),
            resource: toObject(group.resource.attributes),
          })),
      );
  return {
    logs: flatten('resourceLogs', 'scopeLogs', 'logRecords'),
    spans: flatten('resourceSpans', 'scopeSpans', 'spans'),
  };
}

async function convert(args, input = '') {
  const { stdout, stderr, status } = await runExample('otlp', args, input);
  expect(status, stderr).toBe(0);
  const requests = stdout.split('\n').slice(0, -1);
  return { requests, stderr, ...itemsOf(requests) };
}

const nanos = (iso, extraNanos = 0) => String(BigInt(Date.parse(iso)) * 1_000_000n + BigInt(extraNanos));

describe('a real log', async () => {
  const { logs, spans, requests } = await convert(['--time-zone', 'UTC', SICK]);

  test('gives a log record for each record, and a trace for each Trace block, in requests of bounded size', () => {
    expect(logs.filter(({ severityNumber }) => severityNumber)).toHaveLength(993);
    expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(29);
    expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(spans.length);
    expect(Math.max(...requests.map(({ length }) => length))).toBeLessThan(510_000);
  });

  test('ends no span before its start, or after its parent', () => {
    const endOf = (id) => BigInt(spans.find(({ spanId }) => spanId === id).endTimeUnixNano);
    for (const { spanId, parentSpanId = spanId, startTimeUnixNano } of spans) {
      expect(endOf(spanId)).toBeGreaterThanOrEqual(BigInt(startTimeUnixNano));
      expect(endOf(spanId)).toBeLessThanOrEqual(endOf(parentSpanId));
    }
  });

  test('gives a slow request as a tree of spans, which its log record links to', () => {
    const [root, etcd, txn] = spans.slice(
      spans.findIndex(({ attributes }) => attributes['klog.trace_id'] === '474357303'),
    );
    expect(root).toMatchObject({
      name: 'Create configmaps',
      kind: proto.trace.v1.Span.SpanKind.SPAN_KIND_SERVER,
      startTimeUnixNano: nanos('2026-12-25T05:40:22.550Z'),
      endTimeUnixNano: nanos('2026-12-25T05:40:23.846Z', 30_000),
      attributes: {
        'url.path': '/api/v1/namespaces/shop/configmaps',
        'client.address': '127.0.0.1',
        'klog.cause': 'etcd',
        verb: 'POST',
      },
      resource: { 'service.name': 'kube-apiserver-1.34-v2' },
    });
    expect(etcd).toMatchObject({
      name: 'Create etcd3',
      parentSpanId: root.spanId,
      attributes: { 'klog.duration_is_upper_bound': true },
    });
    expect(txn).toMatchObject({
      name: 'Txn call succeeded',
      parentSpanId: etcd.spanId,
      startTimeUnixNano: nanos('2026-12-25T05:40:22.551Z'),
    });
    expect(logs.filter(({ traceId }) => traceId === root.traceId)).toMatchObject([{ spanId: root.spanId }]);
  });
});

test('a record has its time, severity and fields, under the names of the semantic conventions', async () => {
  const body = '"Sync failed" err="no\\u001b" n=2 share=0.5 o={"a":[true,null]} process.pid="theirs"';
  const { logs } = await convert(
    [],
    `[pod/api-0/server] 2024-04-12T08:00:00.000001Z stderr F E${HEADER.slice(1)}${body}\n`,
  );
  expect(logs).toMatchObject([
    {
      timeUnixNano: nanos('2024-04-12T08:00:00Z', 1000),
      severityNumber: proto.logs.v1.SeverityNumber.SEVERITY_NUMBER_ERROR,
      body: { stringValue: 'Sync failed' },
    },
  ]);
  expect(logs[0].resource).toEqual({
    [conventions.ATTR_SERVICE_NAME]: 'server',
    [conventions.ATTR_K8S_POD_NAME]: 'api-0',
    [conventions.ATTR_K8S_CONTAINER_NAME]: 'server',
  });
  expect(logs[0].attributes).toEqual({
    [conventions.ATTR_CODE_FILE_PATH]: 'a.go',
    [conventions.ATTR_CODE_LINE_NUMBER]: 1,
    [conventions.ATTR_PROCESS_PID]: 1,
    [conventions.ATTR_LOG_IOSTREAM]: 'stderr',
    [conventions.ATTR_EXCEPTION_MESSAGE]: 'no\x1b',
    'klog.format': 'structured',
    'klog.field.process.pid': 'theirs',
    ...{ err: 'no\x1b', n: 2, share: 0.5, o: { a: [true, null] } },
  });
});

test('every name with a dot that the example adds is its own or a convention', async () => {
  const log = lines(
    `Apr 12 10:00:00 node-a api[1]: ${HEADER}Trace[1]: "Get" url:/api/v1/pods?a=1,user-agent:k,client:::1 (12-Apr-2024 09:59:59.000) (total time: 900ms):`,
  );
  const { logs, spans } = await convert([], log);
  const names = [...logs, ...spans].flatMap(({ attributes, resource }) => Object.keys({ ...attributes, ...resource }));
  expect(names).toEqual(
    expect.arrayContaining(['host.name', 'url.query', 'user_agent.original', 'log.record.original']),
  );
  expect(Object.values(conventions)).toEqual(
    expect.arrayContaining(names.filter((name) => /^(?!klog\.).*\./.test(name))),
  );
});

test('verbosity lowers the severity, and a panic keeps its place in time', async () => {
  const { logs } = await convert([], lines('{"ts":1712916000000,"msg":"m","v":4}', 'panic: boom'));
  expect(logs[0].severityNumber).toBe(proto.logs.v1.SeverityNumber.SEVERITY_NUMBER_DEBUG);
  expect(logs[1]).toMatchObject({ body: { stringValue: 'panic: boom' }, observedTimeUnixNano: logs[0].timeUnixNano });
  expect(logs[1].timeUnixNano).toBeUndefined();
});

test('generated logs arrive as their answer keys', async () => {
  const generated = fc.sample(klogLog({ form: 'plain', maxRecords: 20 }), 20);
  const { logs } = await convert(['--only', 'logs', '--year', '2024'], generated.map(({ text }) => text).join(''));
  const fieldsOf = ({ attributes }) =>
    Object.fromEntries(
      Object.entries(attributes).filter(([key]) => !/^(?:code|process|log|klog|exception)\./.test(key)),
    );
  expect(logs.map((log) => [log.body.stringValue, fieldsOf(log)])).toEqual(
    generated.flatMap(({ records }) => records.map(({ message, fields }) => [message, fields])),
  );
});

test('a record without a year gets no invented time', async () => {
  const { logs, stderr } = await convert([], `${HEADER}m\n`);
  expect(logs[0].timeUnixNano).toBeUndefined();
  expect(stderr).toContain('Give --year');
  expect((await convert(['--year', '2024'], `${HEADER}m\n`)).logs[0].timeUnixNano).toBe(
    nanos('2024-04-12T10:00:00Z', 1000),
  );
});

describe('--endpoint', () => {
  async function sendTo(status, answer, args, headers = {}, paths = [SICK]) {
    const received = [];
    const server = createServer(async (request, response) => {
      received.push({
        url: request.url,
        type: request.headers['content-type'],
        body: Buffer.concat(await request.toArray()).toString(),
      });
      response.writeHead(status, headers).end(answer);
    });
    onTestFinished(() => server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return {
      received,
      ...(await runExample('otlp', [...args, '--endpoint', `http://127.0.0.1:${server.address().port}/`, ...paths])),
    };
  }

  test("posts to the signal's path", async () => {
    const { received, status } = await sendTo(200, '{"partialSuccess":{}}', ['--only', 'traces']);
    expect({ received, status }).toMatchObject({
      received: [{ url: '/v1/traces', type: 'application/json' }],
      status: 0,
    });
    expect(itemsOf([received[0].body]).spans.filter(({ parentSpanId }) => !parentSpanId)).toHaveLength(29);
  });

  test.each([
    [404, 'not found', 'give --only traces'],
    [200, '<!doctype html><title>Sign in</title>', 'is no OTLP receiver'],
    [200, 'Welcome', 'is no OTLP receiver'],
    [200, '{"partialSuccess":{"rejectedLogRecords":"3","errorMessage":"too old"}}', 'too old'],
  ])('fails on the answer %s %s', async (code, answer, message) => {
    expect(await sendTo(code, answer, [])).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });

  test.each([302, 307])('fails on a %i redirect, and does not follow it', async (code) => {
    expect(await sendTo(code, '', [], { location: '/login' })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('redirects to /login'),
      received: [{ url: '/v1/logs' }],
    });
  });

  test('sends all that it could read when an input fails', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'klog-otlp-test-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const [cut, missing] = [join(folder, 'cut.log.gz'), join(folder, 'missing.log')];
    writeFileSync(cut, gzipSync(readFileSync(SICK)).subarray(0, -8));
    const { received, status } = await sendTo(204, '', [], {}, [cut, missing]);
    const { logs, spans } = itemsOf(received.map(({ body }) => body));
    expect(status).toBe(1);
    expect(logs).toHaveLength((await convert(['--only', 'logs', SICK])).logs.length);
    expect(spans.filter(({ parentSpanId }) => !parentSpanId)).toHaveLength(29);
  });
});
