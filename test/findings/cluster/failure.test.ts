import { expect, test } from 'vitest';
import { crashes, failure, leaderElections, watchFailures } from '../../../src/findings/cluster/index.js';
import { comparePatterns, parseKlog, patterns, run } from '../../../src/index.js';
import { HEADER, lines } from '../../helpers.js';
import { jsonLines } from '../../read-fixtures.js';

const ERROR = `E${HEADER.slice(1)}`;
const failing = (error) => `${ERROR}"Sync failed" err=${JSON.stringify(error)}`;

test.each([
  [
    `W${HEADER.slice(1)}grpc: failed to connect to {\n  "Addr": "db:2379"\n}. Err: desc = "dial tcp 10.0.0.1:2379: connect: connection refused"`,
    { kind: 'unreachable', subject: '10.0.0.1:2379', reason: 'connection refused' },
  ],
  [failing('Get https://10.0.0.1:6443/api?limit=5: EOF'), { subject: '10.0.0.1:6443', reason: 'EOF' }],
  [
    failing('pull: "Get \\"https://images.example/v2/\\": context deadline exceeded"'),
    { reason: 'context deadline exceeded' },
  ],
  [failing('dial tcp [::1]:5000: connect: connection refused'), { subject: '[::1]:5000' }],
  [failing('User "eve" cannot list resource "pods" in API group ""'), { subject: 'eve', reason: 'cannot list pods' }],
  [
    failing('OpenAPI spec for "v1.prices.example" failed with: Body: service unavailable'),
    { subject: 'prices.example/v1', reason: 'service unavailable' },
  ],
  [failing('container "pods" not found in metrics'), { kind: 'other' }],
  [
    `${ERROR}error retrieving resource lock shop/cart: Unauthorized`,
    { kind: 'unauthorized', affected: 'lease shop/cart' },
  ],
  [failing('Post "https://hook.svc/x": service "hook" not found'), { kind: 'not-found', subject: 'service hook' }],
  [
    failing('lookup db on 10.96.0.10:53: read udp 10.1.0.4:4000->10.96.0.10:53: i/o timeout'),
    { kind: 'dns', subject: 'db', reason: 'i/o timeout' },
  ],
  [
    failing("ValidatingAdmissionPolicy 'replicas' with binding 'all' denied request: too many"),
    { kind: 'rejected', subject: 'replicas', reason: 'too many' },
  ],
  [
    failing('the server could not find the requested resource (get shelves.shop.example)'),
    { kind: 'missing-kind', subject: 'shelves.shop.example' },
  ],
  [`${HEADER}node n1 hasn't been updated for 40s`, { kind: 'node', subject: 'n1' }],
  [
    `${HEADER}"Event occurred" object="shop/cart" kind="Job" type="Warning" reason="FailedCreate" message="no: way"`,
    { kind: 'other', reason: 'way', affected: 'job shop/cart' },
  ],
  [
    `${ERROR}"Reconciler error" err="full" controllerKind="Shelf" namespace="shop" name="top"`,
    { kind: 'other', affected: 'shelf shop/top' },
  ],
  [`${ERROR}"Not ready" reason="open /etc/a: permission denied"`, { kind: 'file', subject: '/etc/a' }],
  [
    `${HEADER}Readiness probe for "cart-0_shop(1):cart" failed (failure): dial tcp 10.1.0.4:80: connect: connection refused`,
    { kind: 'pod', subject: 'shop/cart-0', reason: 'ProbeFailed' },
  ],
])('the failure in %j', (line, expected) => expect(failure(parseKlog(line)[0])).toMatchObject(expected));

test.each(jsonLines('kinds.jsonl'))('$id', ({ input, death, notKind, kind, subject, reason, affects }) => {
  const entries = parseKlog(input);
  if (death !== undefined) {
    const messages = run(entries, crashes()).map(({ message }) => message);
    return expect(messages).toEqual(death === null ? [] : [expect.stringContaining(death)]);
  }
  const found = failure(entries[0]);
  if (notKind !== undefined) return expect(found.kind).not.toBe(notKind);
  expect(found).toMatchObject({
    kind,
    ...(subject && { subject }),
    ...(reason && { reason: expect.stringMatching(reason) }),
    ...(affects && { affected: expect.stringContaining(affects) }),
  });
});

test('lastLost is the latest loss', () => {
  const loss = (minute) => `I0412 10:${minute}:00.000000 1 a.go:1] failed to renew lease shop/cart: timed out`;
  expect(run(parseKlog(lines(loss(10), loss(30), loss(20))), leaderElections())).toMatchObject([
    { lost: 3, lastLost: { minute: 30 } },
  ]);
});

const distinctWord = (index) => String(index).replace(/\d/g, (digit) => 'abcdefghij'[digit]);
const manyCauses = (write) =>
  parseKlog(lines(...Array.from({ length: 1500 }, (_, index) => write(distinctWord(index)))));

test.each([
  ['a pattern', patterns(), failing, 'causes'],
  ['a watch', watchFailures(), (word) => `${ERROR}informer: Failed to watch *v1.Pod: ${word}`, 'causes'],
  ['a lease', leaderElections(), (word) => `${ERROR}error retrieving resource lock a/b: ${word}`, 'errors'],
])('%s lists 1,000 causes, and counts the rest together', (_, reducer, write, member) => {
  const causes = run(manyCauses(write), reducer)[0][member];
  expect([causes.length, causes[0]]).toEqual([1001, { key: '<other>', count: 500 }]);
});

test('a cause is new only if the good run could list all of its own', () => {
  const [few, bad] = [['busy'], ['busy', 'disk full']].map((errors) =>
    run(parseKlog(lines(...errors.map(failing))), patterns()),
  );
  expect(comparePatterns(few, bad).addedCauses).toEqual([
    { pattern: bad[0], causes: [{ key: 'disk full', count: 1 }] },
  ]);
  expect(comparePatterns(run(manyCauses(failing), patterns()), bad).addedCauses).toEqual([]);
});

test('a pattern has one id in text and in JSON, which keeps the directory', () => {
  const idOf = (text) => run(parseKlog(text), patterns())[0].id;
  expect(idOf('{"ts":1700000000123.25,"caller":"app/a.go:1","msg":"Sync failed"}')).toBe(
    idOf('E0412 10:00:00.000000 1 a.go:1] "Sync failed"'),
  );
});

test('a cause that is listed goes on counting once the list is full', () => {
  const entries = manyCauses(failing);
  const [{ causes }] = run([...entries, entries[0]], patterns());
  expect(causes.slice(0, 2).map(({ count }) => count)).toEqual([500, 2]);
});

test('a routine error is a failure if the process dies of it', () => {
  const [error, fatal] = parseKlog(
    lines(...['E', 'F'].map((letter) => `${letter}${ERROR.slice(1)}sync: context canceled`)),
  );
  expect([failure(error), failure(fatal)?.reason]).toEqual([null, 'context canceled']);
});
