import { expect, test } from 'vitest';
import { httpRequest, httpRequests, slowRequest, startups } from '../../src/findings/apiserver/index.js';
import {
  clusterEvent,
  leaderElections,
  objectRefs,
  podProblem,
  watchFailures,
} from '../../src/findings/cluster/index.js';
import { errorCause, parseKlog, run } from '../../src/index.js';
import { HEADER, lines, parseBody } from '../helpers.js';

const UID = '3e7c1a52-90bd-4f06-8a44-c1d2e5f67a89';
const entriesWith = (...bodies) => parseKlog(lines(...bodies.map((body) => HEADER + body)));

test.each([
  ['a: first\nb: second', 'first'],
  ['shelf "a; b" is full; try later', 'shelf <*> is full'],
  ['gave up (after 3 tries (of 5))', 'gave up'],
  ['no method Close()', 'no method Close()'],
  ['[a: gone, [b: bad index [i]]]', 'bad index [i]'],
  ['Get \\"https://a\\": connection refused', 'connection refused'],
  [
    'list: an error on the server ("") has prevented the request',
    'an error on the server <*> has prevented the request',
  ],
  ['bad address: "10.0.0.1"', 'bad address'],
  ['status: 503: null', 'status'],
  ['読み込み: 失敗', '失敗'],
  ['404', null],
])('the cause of %j is %j', (err, cause) =>
  expect(errorCause(parseBody(`"m" err=${JSON.stringify(err)}`))).toBe(cause),
);

test.each([
  ['pods=[shop/a shop/b]', ['Pod shop a', 'Pod shop b']],
  ['pods=[{"name":"a","namespace":"shop"},null] Node={"name":"n"}', ['Pod shop a', 'Node null n']],
  [`pod="a_shop(${UID})"`, ['Pod shop a']],
  ['object="system:reader"', ['null null system:reader']],
  ['pod="shop/a" POD="shop/a" service="shop/a"', ['Pod shop a', 'Service shop a']],
  ['secret="/etc/tls" configMap="a/b/c" pv="./disk" pods=3 node=<nil> constructor="a"', []],
  ['pod="&Pod{ObjectMeta:{a shop}}" node={"name":"n","spec":{}} pods=[{Name:a Namespace:shop UID:1}]', []],
])('the objects of %s are %j', (fields, expected) => {
  const found = objectRefs(parseBody(`"m" ${fields}`));
  expect(found.map(({ kind, namespace, name }) => `${kind} ${namespace} ${name}`)).toEqual(expected);
});

test('an event of no object has a null kind, and refers to nothing', () => {
  const record = parseBody(
    `Event(v1.ObjectReference{Kind:"", Namespace:"", Name:"", UID:""}): type: 'Normal' reason: 'Up'`,
  );
  expect(clusterEvent(record)).toMatchObject({
    object: { kind: null, namespace: null, name: '' },
    reason: 'Up',
    message: '',
  });
  expect(objectRefs(record)).toEqual([]);
});

test('a probe without output has a trimmed detail, and an error without a reason still names its container', () => {
  expect(
    podProblem(parseBody('"Probe failed" probeType="Startup" pod="a/b" containerName="" output=""')),
  ).toMatchObject({
    container: null,
    detail: 'Startup probe failed:',
  });
  const err = JSON.stringify('failed to "KillContainer" for "app" with rpc error: gone');
  expect(podProblem(parseBody(`"Error syncing pod, skipping" err=${err} pod="a/b"`))).toMatchObject({
    container: 'app',
    reason: 'FailedSync',
  });
});

test("the kubelet's node lease is no leader election", () => {
  const err = JSON.stringify('Put "https://a/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/n": EOF');
  expect(run(entriesWith(`"Failed to update lease" err=${err}`), leaderElections())).toEqual([]);
});

test('the oldest wordings of an election name less', () => {
  const entries = entriesWith('attempting to acquire leader lease...', 'failed to renew lease kube-system/a.b');
  expect(run(entries, leaderElections())).toMatchObject([{ lease: 'kube-system/a.b', lost: 1, errors: [] }]);
});

test("a failed watch that another program quotes is not this one's", () => {
  const failure = 'object-"shop"/"login": Failed to watch *v1.Secret: unknown (get secrets)';
  expect(run(entriesWith(`Found kubelet problem: ${failure}`, failure), watchFailures())).toMatchObject([
    { type: '*v1.Secret', count: 1, causes: [{ key: 'unknown', count: 1 }] },
  ]);
});

test.each([
  ['[[kubectl/v1.5.2 (linux/amd64)] 10.0.0.1:5]', 'kubectl/v1.5.2 (linux/amd64)'],
  ['[ 10.0.0.1:5]', null],
  ['[app [beta] [::1]:5]\nanother line', 'app [beta]'],
  ['[cut sho', null],
])('the agent in %j is %j', (caller, userAgent) => {
  expect(httpRequest(parseBody(`GET /api/v1/pods?watch=false: (1ms) 200 ${caller}`))).toMatchObject({
    userAgent,
    longRunning: false,
  });
});

test('httpRequests names the keys that it takes', () => expect(() => httpRequests('code')).toThrow(/status/));

test.each(['RealFIFO Pop Process', 'processorListener handler', 'Scheduling shop/a'])(
  'the trace %s is no request',
  (name) => {
    const record = parseBody(
      `Trace[1]: "${name}" (12-Apr-2024 09:59:59.000) (total time: 5ms):\nTrace[1]: [5ms] [5ms] END`,
    );
    expect([record.trace.name, slowRequest(record)]).toEqual([name, null]);
  },
);

test('a wait that timed out never synced, and a wait for something else is no cache', () => {
  const entries = entriesWith('"Waiting" for="caches"', '"Waiting" for="volumes"', '"Timed out waiting" for="caches"');
  expect(run(entries, startups())[0].caches).toEqual([{ name: 'caches', waitMs: null }]);
});
