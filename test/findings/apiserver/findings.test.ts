import { describe, expect, test } from 'vitest';
import {
  inventory,
  slowRequest,
  slowRequests,
  stalls,
  startups,
  webhookFailure,
  webhookFailures,
} from '../../../src/findings/apiserver/index.js';
import { parseKlog, run, toIsoString } from '../../../src/index.js';
import { fixture, HEADER, lines } from '../../helpers.js';

const CAPTURES = Object.entries(JSON.parse(fixture('captures/truth.json')));
const entriesOf = (name) => parseKlog(fixture(`captures/${name}`), { year: 2026 });

describe.each(CAPTURES.filter(([, truth]) => truth.webhooks))('the faults induced in %s', (name, truth) => {
  const entries = entriesOf(name);

  test('each traced pause of etcd is one stall, and the others are webhooks', () => {
    const { episodes } = run(entries, stalls());
    const pauseOf = ({ start, end }) =>
      truth.etcdPauses.findIndex(({ stop, cont }) => toIsoString(start) < cont && toIsoString(end) > stop);
    const found = episodes.map((stall) => [stall.cause, pauseOf(stall)]);
    const expected = [['webhook', -1], ['webhook', -1], ...truth.etcdPauses.map((_, index) => ['etcd', index])];
    expect(found).toEqual(truth.traces === 0 ? [] : expected);
  });

  test('each failing webhook has its count and cause, and those that rejected requests come first', () => {
    const found = run(entries, webhookFailures());
    expect(
      found
        .map((hook) => [hook.webhook, hook.failedOpen + hook.failedClosed, hook.failedClosed, hook.causes[0].key])
        .sort(),
    ).toEqual(
      truth.webhooks
        .filter(({ failures }) => failures)
        .map((hook) => [hook.name, hook.failures, hook.requestsRejected, hook.cause])
        .sort(),
    );
    const rejected = found.map(({ failedClosed }) => failedClosed);
    expect(rejected).toEqual([...rejected].sort((a, b) => b - a));
    expect(found[0].sample.url).toMatch(/^https:\/\/127\.0\.0\.1:\d+\/.*timeout=\d+s$/);
  });

  test('each service has its address, except in 1.21, which logs none', () => {
    expect(
      run(entries, inventory())
        .services.slice(1)
        .map(({ service, ips }) => ({ service, clusterIP: ips[0] })),
    ).toEqual(truth.version.startsWith('v1.21') ? [] : truth.services);
  });
});

test.each(CAPTURES)('%s has one start, and a restart makes two', (name, truth) => {
  const once = run(entriesOf(name), startups());
  expect(once).toMatchObject([{ version: truth.version, servingMs: expect.any(Number) }]);
  expect(run([...entriesOf(name), ...entriesOf(name)], startups())).toEqual([...once, ...once]);
});

function traced(endClock, totalMs, head, ...steps) {
  const block = [
    `${head} (12-Apr-2024 10:00:00.000) (total time: ${totalMs}ms):`,
    ...steps,
    `[${totalMs}ms] [${totalMs}ms] END`,
  ];
  return `I0412 ${endClock}.000000       1 t.go:1] ${lines(...block.map((line) => `Trace[1]: ${line}`))}`;
}

test('slowRequest reads the first line, and fills in from the URL', () => {
  const [entry] = parseKlog(
    traced(
      '10:00:01',
      1000,
      '"Update" url:/apis/apps/v1/namespaces/shop/deployments/web,user-agent:helm/3 (x),client:::1',
    ),
  );
  expect(slowRequest(entry)).toMatchObject({
    operation: 'Update',
    verb: null,
    resource: 'deployments',
    namespace: 'shop',
    client: 'helm',
    clientAddress: '::1',
    cause: 'unknown',
  });
  expect(
    slowRequest(parseKlog(traced('10:00:01', 1000, '"List" url:/api/v1/watch/namespaces/a/pods'))[0]).resource,
  ).toBe('pods');
  expect(slowRequest(parseKlog(HEADER)[0])).toBeNull();
});

test.each([
  [
    'a fast webhook before a slow write',
    ['["Call mutating webhook" 999ms (10:00:00.001)]', '["Create etcd3" 990ms (10:00:00.010)]'],
    'etcd',
  ],
  [
    'a slow webhook before a fast write',
    ['["Call mutating webhook" 999ms (10:00:00.001)]', '["Create etcd3" 9ms (10:00:00.991)]'],
    'webhook',
  ],
  [
    'a webhook inside an update',
    ['["GuaranteedUpdate etcd3" 999ms (10:00:00.001)', ' ["Call validating webhook" 998ms (10:00:00.002)]]'],
    'webhook',
  ],
  ['a webhook that takes just over half', ['["Call mutating webhook" 501ms (10:00:00.499)]'], 'webhook'],
  ['a webhook that takes half', ['["Call mutating webhook" 500ms (10:00:00.500)]'], 'unknown'],
  ['a write that takes just over half', ['["Create etcd3" 501ms (10:00:00.499)]'], 'etcd'],
  ['a write that takes half', ['["Create etcd3" 500ms (10:00:00.500)]'], 'unknown'],
  ['a step that says nothing', ['---"Object stored in database" 999ms (10:00:00.999)'], 'unknown'],
])('%s', (_, steps, cause) =>
  expect(slowRequest(parseKlog(traced('10:00:01', 1000, '"Create"', ...steps))[0]).cause).toBe(cause),
);

describe('overlapping traces', () => {
  const lease = '"Update" url:/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/sched,verb:PUT';
  const entries = parseKlog(
    traced('10:00:09', 1000, lease) +
      traced('10:00:03', 2000, '"List etcd3"') +
      traced('10:00:02', 2500, '"Call mutating webhook"'),
  );

  test('make one stall, whose time is not their sum', () => {
    const { totalMs, episodes } = run(entries, stalls());
    expect(totalMs).toBe(4500);
    expect(
      episodes.map(({ start, durationMs, cause, leases }) => [toIsoString(start), durationMs, cause, leases]),
    ).toEqual([
      ['2024-04-12T09:59:59.500000Z', 3500, 'mixed', []],
      ['2024-04-12T10:00:08.000000Z', 1000, 'unknown', ['kube-system/sched']],
    ]);
    expect(run(entries, stalls({ gapMs: 5000 })).episodes).toHaveLength(1);
  });

  test('are joined in the same way without a year', () => {
    const undated = entries.map((entry) => ({
      ...entry,
      timestamp: { ...entry.timestamp, year: null, epochMicros: null },
    }));
    expect(run(undated, stalls())).toMatchObject({
      totalMs: 4500,
      episodes: [{ start: { year: null, minute: 59, microsecond: 500_000 } }, {}],
    });
  });

  test('are grouped with those that lack the key under null', () => {
    expect(run(entries, slowRequests('verb')).groups.map(({ key, value }) => [key, value.count, value.max])).toEqual([
      [null, 2, 2500],
      ['PUT', 1, 1000],
    ]);
  });
});

const entriesWith = (...bodies) => parseKlog(lines(...bodies.map((body) => HEADER + body)));

test("a URL's timeout parameter is not a timeout", () => {
  const [entry] = entriesWith(
    'Failed calling webhook, failing closed a.io: Post "https://a.svc/m?timeout=10s": service "a" not found',
  );
  expect(webhookFailure(entry)).toMatchObject({
    webhook: 'a.io',
    failedOpen: false,
    cause: 'service-not-found',
    url: 'https://a.svc/m?timeout=10s',
  });
});

test('a rotated log has no version, and a cache that never synced has no wait', () => {
  const entries = entriesWith(
    'Waiting for caches to sync for a',
    'Waiting for caches to sync for a',
    'Serving securely on :443',
    'Caches are synced for a ',
  );
  expect(run(entries, startups())).toMatchObject([
    {
      version: null,
      servingMs: null,
      caches: [
        { name: 'a', waitMs: 0 },
        { name: 'a', waitMs: null },
      ],
    },
  ]);
});

test('inventory lists each thing once, in its phase', () => {
  const entries = entriesWith(
    'Adding GroupVersion  v1 to ResourceManager',
    'Skipping API a/v1beta1 because it has no resources.',
    'Serving securely on :443',
    'Adding GroupVersion v1 to ResourceManager',
    'Adding GroupVersion shop.io v2 to ResourceManager',
    ...Array(2).fill('quota admission added evaluator for: pods'),
    '"allocated clusterIPs" service="a/b" clusterIPs=map[IPv4:10.96.0.1 IPv6:fd00::1]',
  );
  expect(run(entries, inventory())).toMatchObject({
    services: [{ service: 'a/b', ips: ['10.96.0.1', 'fd00::1'] }],
    apis: [
      { groupVersion: 'v1', phase: 'startup' },
      { groupVersion: 'shop.io/v2', phase: 'later' },
    ],
    skippedApis: ['a/v1beta1'],
    quotaEvaluators: ['pods'],
  });
});

test('a wrong argument says how to fix it', () => {
  expect(() => stalls({ gapMs: -1 })).toThrow(/0 or more/);
  expect(() => stalls(1000)).toThrow(/gapMs: 1000/);
  expect(() => slowRequests('user')).toThrow(/userAgent/);
});
