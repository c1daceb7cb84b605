import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fold, parseForeign, parseKlog, run, runAsync } from '../../src/index.js';
import { readLogs } from '../../src/node/index.js';
import { logFindings, mayHoldFinding } from '../../src/triage/findings/reducers.js';
import { formatTriage, isEvidence, triage } from '../../src/triage/index.js';
import { CASES, WORDED_ENTRIES } from '../findings/wordings.js';
import { at, clockAt, every, failing, inOrder, named, panic, podFailing, refused, repeated } from './logs.js';
import { titlesOf, triageOf, zap } from './logs.js';

const OUTAGES = 'test/fixtures/outages';
const ANSWERS = JSON.parse(readFileSync(`${OUTAGES}/answers.json`, 'utf8'));

const REFUSED = refused('10.0.0.9:443');
const CANNOT_REACH = 'Cannot reach 10.0.0.9:443: connection refused';
const LATER = at(9000, 'all is well');
const PANIC = panic();
const apiCall = (error) => `Get "https://10.0.0.5:6443/api/v1/pods": ${error}`;

test.each(ANSWERS)('$id: $what', async ({ id, healthy, subject, reason, onset }) => {
  const result = await runAsync(readLogs(`${OUTAGES}/${id}`), triage());
  const report = formatTriage(result);
  expect(report.split('\n').length).toBeLessThanOrEqual(60);
  if (healthy) return expect([result.problems, report]).toEqual([[], expect.stringContaining('not mean healthy')]);
  const [{ title, episodes, sample }] = result.problems;
  expect(title).toMatch(new RegExp(`(?=.*(?:${subject}))(?=.*(?:${reason}))`, 'i'));
  const { hour, minute, second } = episodes[0].start;
  expect(
    Math.abs(Date.UTC(1970, 0, 1, hour, minute, second) - Date.parse(`1970-01-01T${onset.slice(6)}Z`)),
  ).toBeLessThan(5000);
  expect(report.split('\n')[2]).toBe(`1. ${title}`);
  expect(report).toContain(`${sample.file}:${sample.line}`);
});

describe('what is established', () => {
  const death = (second, error) => at(second, error, 'F');
  const START = at(0, 'Version: v1.34.3');

  test.each([
    ['a minute of errors', { a: [...repeated(REFUSED, 0, 60), LATER] }, true],
    ['less than a minute', { a: [at(0, 'up'), ...repeated(REFUSED, 100, 155), LATER] }, false],
    ['20 seconds that still go on', { a: [at(0, 'up'), ...repeated(REFUSED, 100, 120)] }, true],
    ['the same of no known kind', { a: [at(0, 'up'), ...repeated('no shelf', 100, 120)] }, false],
    ['the same right after a start', { a: [START, ...repeated(REFUSED, 1, 40)] }, false],
    ['the same as it shuts down', { a: [at(99, 'Shutting down workers'), ...repeated(REFUSED, 100, 120)] }, false],
    ['the first minutes after a start', { a: [START, ...repeated(REFUSED, 1, 200), LATER] }, false],
    ['four records', { a: repeated(REFUSED, 0, 300, 100) }, false],
    ['the errors of two starts', { a: [...repeated(REFUSED, 0, 5, 1), ...repeated(REFUSED, 200, 205, 1)] }, false],
    ['errors further apart than any back-off', { a: repeated(REFUSED, 0, 40_000, 2000) }, false],
    ['a harmless error that never ends', { a: repeated('Nameserver limits were exceeded', 0, 9000, 30) }, false],
    ['a warning of no known kind', { a: every(5, 0, 900, (second) => at(second, 'shelf: low', 'W')) }, false],
    [
      'an info record that reads like one',
      { a: every(5, 0, 900, (second) => at(second, `failed: ${REFUSED}`)) },
      false,
    ],
    ["another logger's error", { a: every(5, 0, 90, (second) => zap(second, 'error', 'm', { error: 'full' })) }, true],
    ['a death that the program came back from', { a: [death(0, 'no shelf'), LATER] }, false],
    ['a death that ends its log', { a: [at(0, 'up'), death(1, 'no shelf')], b: [at(0, 'up'), LATER] }, true],
    ["another logger's death", { a: ['level=fatal msg="no shelf"'] }, true],
    ['a crash loop that ended', { a: [death(0, REFUSED), death(40, REFUSED), LATER] }, true],
    ['one death in each of two runs', { 'a/0.log': [death(0, REFUSED)], 'a/1.log': [death(40, REFUSED), LATER] }, true],
    ['a death whose next run goes on', { 'a/0.log': [death(0, 'no shelf')], 'a/1.log': [LATER] }, false],
    ['a program that starts before its API server', { a: [at(0, 'up'), death(30, apiCall(REFUSED))] }, false],
    ['a program that cannot reach anything else', { a: [at(0, 'up'), death(30, REFUSED)] }, true],
    [
      'a slow crash loop',
      { a: every(1000, 0, 9000, (second) => [at(second, 'up'), death(second + 30, apiCall(REFUSED))]).flat() },
      true,
    ],
    [
      'an error line that plain lines follow',
      {
        a: [zap(0, 'info', 'up'), 'Error: no coupon', 'GET /cart 200'].map(
          (line, index) => `2026-04-12T${clockAt(600 * index)}Z stdout F ${line}`,
        ),
      },
      false,
    ],
    [
      'an error that says what it skips',
      { a: every(5, 0, 90, (second) => at(second, '"Skipping sync" err="runtime is down"', 'E')) },
      true,
    ],
    [
      'a name that sounds harmless',
      { a: repeated('sync "shop/fallback-api" failed with exceeded quota: cpu', 0, 90) },
      true,
    ],
    [
      'an error that is joined with a routine one',
      { a: repeated('[write /a: no space left on device, context canceled]', 0, 90) },
      true,
    ],
    [
      'an error that an operator retries for hours',
      { a: repeated('x509: certificate has expired', 0, 30_000, 1000) },
      true,
    ],
    [
      'a rollout whose pods each fail one probe',
      {
        a: every(300, 0, 1500, (second) =>
          at(second, `"Probe failed" probeType="Readiness" pod="shop/cart-${second}"`),
        ),
      },
      false,
    ],
    [
      'evictions',
      {
        a: every(10, 0, 90, (second) =>
          at(second, '"Eviction manager: must evict pod(s) to reclaim" resourceName="memory"'),
        ),
      },
      true,
    ],
    ['a panic', { a: [at(0, 'up'), ...PANIC] }, true],
    ['a lease that is given up at a stop', { a: [at(0, 'Shutting down'), death(1, 'leaderelection lost')] }, false],
    [
      'orderly shutdowns',
      { a: every(60, 0, 120, (second) => at(second, '"command failed" err="finished without leader elect"', 'E')) },
      false,
    ],
    ['a warning that ends a command', { a: [at(0, 'X Exiting due to NO_SHELF: exit status 1', 'W')] }, true],
    ["a script's line with no record around it", { a: ['Error: no shelf', 'trying again'] }, false],
  ])('%s', (_, logs, isProblem) => expect(triageOf(logs).problems).toHaveLength(Number(isProblem)));
});

describe('one problem', () => {
  test('spans logs and episodes, and counts a copy once', () => {
    const first = [...repeated(REFUSED, 0, 100), ...repeated(REFUSED, 3600, 3700), LATER];
    const logs = { a: first, copy: first, tail: first.slice(-9), b: [...repeated(REFUSED, 11, 91), LATER] };
    expect(triageOf(logs).problems).toMatchObject([
      { title: CANNOT_REACH, count: 59, episodes: [{ durationMs: 100_000 }, { durationMs: 100_000 }], ongoing: false },
    ]);
  });

  test('counts the stray record of a start but begins after it, and goes on if its log ends with it', () => {
    const [problem] = triageOf({ a: [failing(0, REFUSED), ...repeated(REFUSED, 1000, 1100)] }).problems;
    expect(problem).toMatchObject({ count: 22, ongoing: true, first: { log: 'a', file: null, line: 2 } });
  });

  test('starts another episode where the clock goes back', () => {
    const [problem] = triageOf({ a: [...repeated(REFUSED, 2000, 2100), ...repeated(REFUSED, 0, 100)] }).problems;
    expect(problem.episodes).toMatchObject([{ durationMs: 100_000 }, { durationMs: 100_000 }]);
  });

  test('goes on if its log ends within a doubled back-off', () => {
    const isOngoing = (end) => triageOf({ a: [...repeated(REFUSED, 0, 200, 40), at(end, 'up')] }).problems[0].ongoing;
    expect([isOngoing(270), isOngoing(290)]).toEqual([true, false]);
  });

  test('does not last longer for being merged from parts', () => {
    const reducer = triage();
    const entries = named({ a: [...repeated(REFUSED, 0, 5, 1), ...repeated(REFUSED, 200, 205, 1)] });
    const merged = entries.map((entry) => fold([entry], reducer)).reduce(reducer.merge);
    expect(reducer.finish(merged).problems).toEqual([]);
  });

  test('was under way when its log began, unless the log shows a time without it', () => {
    const sinceStart = (...before) =>
      triageOf({ a: [...before, ...repeated(REFUSED, 100, 300)] }).problems[0].sinceStart;
    expect([sinceStart(), sinceStart(at(0, 'up')), sinceStart(at(99, 'Version: v1.34.3'))]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('stands for many objects that fail for one reason, and says how many', () => {
    const logs = { a: inOrder(...['a', 'b', 'c', 'd'].map((name) => repeated(`secret "${name}" not found`, 0, 100))) };
    expect(triageOf(logs).problems).toMatchObject([
      { title: 'Sync failed: secret "a" not found (and 3 more like it)', count: 84, foldedIds: { length: 4 } },
    ]);
  });

  test('takes in the layers that repeat its error', () => {
    const denied = 'pull access denied for the cart';
    const pulls = every(10, 0, 90, (second) => podFailing(second, 'shop/cart-0', 'ErrImagePull', denied));
    expect(triageOf({ a: inOrder(pulls, repeated(denied, 0, 90, 10)) }).problems).toMatchObject([
      { kind: 'pod', count: 20 },
    ]);
  });

  test('is one panic only with one origin, and each has its own evidence', () => {
    const { problems } = triageOf({
      a: [0, 20, 40, 60].flatMap((second) => [at(second, 'up'), ...panic(second < 40 ? 'main.a' : 'main.b')]),
    });
    expect(problems.map(({ title, first }) => [title, first.line])).toEqual([
      ['a died 2 times: panic: no shelf (in main.a)', 2],
      ['a died 2 times: panic: no shelf (in main.b)', 12],
    ]);
  });

  test("lines up klog's local clock with another logger's UTC in one log", () => {
    const both = (second) => [failing(7200 + second, REFUSED), zap(second, 'error', 'm', { error: REFUSED })];
    expect(triageOf({ a: every(5, 0, 100, both).flat() }).problems).toMatchObject([
      { count: 42, episodes: [{ durationMs: 100_000 }] },
    ]);
  });

  test('is not parted by a year that was guessed', () => {
    const guessed = named({ a: repeated(REFUSED, 0, 50) }, { referenceDate: Date.UTC(2031, 5) });
    const known = named({ b: repeated(REFUSED, 51, 101) }, { year: 2024 });
    expect(run([...guessed, ...known], triage()).problems).toMatchObject([{ episodes: [{ durationMs: 101_000 }] }]);
  });
});

describe('causes and order', () => {
  const PULL = `Get "https://images.example/v2/": ${REFUSED}`;
  const pod = (name, reason, text, from = 0, to = 900) =>
    every(10, from, to, (second) => podFailing(second, name, reason, text));
  const crashLoop = (name) => pod(name, 'CrashLoopBackOff', 'back-off container=app');

  test.each([
    ['a known kind', { a: repeated('vague', 0, 150), b: repeated(REFUSED, 1, 101) }, ['Cannot reach', 'vague']],
    ['what goes on', { a: [...repeated('over', 0, 120), LATER], b: repeated('now', 8900, 9000) }, ['now', 'over']],
    [
      'a crash loop',
      { a: repeated(REFUSED, 0, 300), b: every(30, 240, 300, (second) => at(second, 'no shelf', 'F')) },
      ['b died 3 times', 'Cannot reach'],
    ],
    [
      'what keeps a node from registering',
      { a: inOrder(repeated('node "n1" not found', 2, 150, 0.5), repeated(REFUSED, 1, 151, 30)) },
      ['Cannot reach', '> Sync failed: node "n1"'],
    ],
    [
      'what a pod waits for',
      {
        a: [
          ...pod('shop/cart-0', 'ErrImagePull', PULL, 0, 20),
          ...pod('shop/cart-0', 'ImagePullBackOff', 'Back-off', 30),
        ],
      },
      ['(images.example)', '> Pod shop/cart-0'],
    ],
    [
      'the pod that would make a missing secret',
      {
        a: pod('shop/certs-create-x7k2p', 'ErrImagePull', 'denied', 0, 10),
        b: repeated('secret "certs" not found', 0, 900),
      },
      ['Pod shop/certs-create', '> Sync failed: secret "certs"'],
    ],
    [
      "a pod's own panic",
      { kubelet: crashLoop('shop/cart-0'), 'cart-0/previous.log': [at(700, 'up'), ...PANIC] },
      ['cart-0 died: panic', '> Pod shop/cart-0'],
    ],
    [
      'etcd, though it is logged later',
      { a: repeated(apiCall('context deadline exceeded'), 0, 150, 1), b: repeated('etcdserver: no leader', 20, 120) },
      ['etcd: no leader', '> Cannot reach'],
    ],
    [
      'etcd, with the death that it caused',
      { a: repeated('etcdserver: no leader', 0, 120), b: [at(10, '"leaderelection lost"', 'E'), LATER] },
      ['etcd: no leader', '> b died'],
    ],
    [
      "the control plane's pods, from the bottom up",
      {
        a: inOrder(
          crashLoop('kube-system/kube-apiserver-n1'),
          pod('kube-system/etcd-n1', 'CrashLoopBackOff', '', 0, 890),
        ),
        b: repeated(apiCall(refused('10.0.0.5:6443')), 0, 900, 1),
      },
      ['etcd-n1', '> Pod kube-system/kube-apiserver-n1', '> Cannot reach'],
    ],
    [
      'the certificate that makes a client unauthorized',
      { a: repeated('x509: certificate has expired', 0, 90, 10), b: repeated('list: Unauthorized', 0, 90, 1) },
      ['x509', '> Sync failed: list: Unauthorized'],
    ],
  ])('puts first %s', (_, logs, titles) => {
    const { problems } = triageOf(logs);
    expect(problems.map(({ title, causedBy }) => (causedBy === null ? title : `> ${title}`))).toEqual(
      titles.map((title) => expect.stringContaining(title)),
    );
    expect(problems.filter(({ causedBy }) => causedBy !== null)).toHaveLength(
      titles.filter((title) => title[0] === '>').length,
    );
  });
});

test.each([
  [
    'two workloads with one first name',
    {
      a: inOrder(
        ...['frontend', 'database'].map((name) =>
          every(10, 0, 90, (second) => podFailing(second, `shop/pay-${name}-0`, 'CrashLoopBackOff', '')),
        ),
      ),
    },
  ],
  [
    'etcd and a timeout of something else',
    { a: repeated('etcdserver: no leader', 0, 90), b: repeated('dial tcp 203.0.113.5:443: i/o timeout', 0, 90) },
  ],
  [
    'a request that etcd refuses and its lost leader',
    { a: inOrder(repeated('etcdserver: request is too large', 0, 90), repeated('etcdserver: no leader', 0, 90)) },
  ],
  [
    'a death and a host that is gone, on the same port',
    {
      a: [at(0, 'Serving securely on [::]:10250'), at(1, 'no shelf', 'F')],
      b: repeated('dial tcp 10.0.0.3:10250: connect: no route to host', 2, 90),
    },
  ],
  [
    'a pod and a secret that is missing in another namespace',
    {
      a: every(10, 0, 90, (second) => podFailing(second, 'one/db-backup-0', 'CrashLoopBackOff', '')),
      b: every(10, 0, 90, (second) =>
        podFailing(second, 'two/web-0', 'CreateContainerConfigError', 'secret "db" not found'),
      ),
    },
  ],
  [
    'a pod and the death of a program that it is named like',
    {
      'app.log': [at(0, 'no shelf', 'F')],
      b: every(10, 0, 90, (second) => podFailing(second, 'shop/app-gateway-0', 'CrashLoopBackOff', '')),
    },
  ],
])('%s stand side by side', (_, logs) => {
  expect(triageOf(logs).problems.map(({ causedBy }) => causedBy)).toEqual([null, null]);
});

test('many objects have one id only if they are the same objects', () => {
  const idOf = (...names) =>
    triageOf({ a: inOrder(...names.map((name) => repeated(`secret "${name}" not found`, 0, 90))) }).problems[0].id;
  expect(idOf('a', 'b', 'c')).toBe(idOf('c', 'b', 'a'));
  expect(idOf('a', 'b', 'c')).not.toBe(idOf('x', 'y', 'z'));
});

test('a report does not give the episodes that were kept for all of them', () => {
  const report = formatTriage(
    triageOf({ a: every(2000, 0, 50_000, (from) => repeated(REFUSED, from, from + 120, 20)).flat() }),
  );
  expect(report).toMatch(/in 20 or more episodes[^]*lasted at least 40 min/);
});

test("a pod's title is cut around the end of its error", () => {
  const error = `${'a step that failed: '.repeat(20)}executable file not found`;
  const [title] = titlesOf({
    a: every(10, 0, 90, (second) => podFailing(second, 'shop/a-0', 'RunContainerError', error)),
  });
  expect(title).toMatch(/^Pod shop\/a-0: RunContainerError: .* \.\.\. .*executable file not found$/);
});

describe('suspects', () => {
  test.each([
    ['an error', [at(0, 'no rule was named', 'W'), failing(1, REFUSED)], CANNOT_REACH],
    ['an info record', [at(0, 'Failed to join: the token has expired')], 'Failed to join: the token has expired'],
    [
      'a line with no header',
      [at(0, 'up'), 'open /sys/a: read-only file system'],
      'open /sys/a: read-only file system',
    ],
    ['a node', [at(0, `"Node hasn't been updated" node="n1"`)], "Node n1: hasn't been updated"],
    [
      "kubectl's refusal",
      ['The connection to the server localhost:8080 was refused'],
      'Cannot reach localhost:8080: refused',
    ],
    ['an empty error', [at(0, '', 'E')], '(no message)'],
    ['nothing harmless', [at(0, 'v1 Shelf is deprecated', 'W')], undefined],
    ['nothing routine', [at(0, '"Error syncing" err="the object has been modified"')], undefined],
  ])('may be %s', (_, texts, title) => {
    const { problems, suspects } = triageOf({ a: texts });
    expect([problems, suspects[0]?.title]).toEqual([[], title]);
  });
});

test('coverage counts each line once, whether or not the caller has run parseForeign', () => {
  const inputs = named({
    a: [at(0, '"up" ok=true'), zap(1, 'info', 'up'), '', 'plain words', 'level=info msg=up', ...PANIC],
  });
  const parsed = inputs.map(({ log, entry }) => ({ log, entry: parseForeign(entry) }));
  for (const entries of [inputs, parsed]) {
    expect(run(entries, triage()).coverage).toEqual({ klogRecords: 1, foreignRecords: 2, unreadLines: 1 });
  }
});

test.each([
  ['dial tcp: lookup db.shop on 10.96.0.10:53: no such host', 'Cannot look up db.shop: no such host'],
  [
    'Get "https://db:5/": x509: certificate signed by unknown authority',
    'TLS fails with db:5: certificate signed by unknown authority',
  ],
  ['open C:\\k\\new: Access is denied.', 'Sync failed: open C:\\k\\new: Access is denied.'],
  [`an error on the server ("${REFUSED}\\n") has prevented it`, CANNOT_REACH],
  [
    'v1.prices.example failed with: Get "https://10.0.0.1/": i/o timeout',
    'API prices.example/v1 is unavailable: i/o timeout',
  ],
  ['lookup db on [fd00::a]:53: read udp [fd00::5]:4000->[fd00::a]:53: i/o timeout', 'Cannot look up db: i/o timeout'],
  [
    'Get "https://db/": x509: certificate has expired or is not yet valid: current time 2026-04-12T08:00:00Z is before 2026-04-13T00:00:00Z',
    expect.stringMatching(/^TLS fails with db: .* is before 2026-04-13T00:00:00Z$/),
  ],
  ['open /etc/shelf7: permission denied', 'Sync failed: open /etc/shelf7: permission denied'],
  [
    `${'shelf: '.repeat(90)}it is full; ${'try again '.repeat(40)}`,
    expect.stringMatching(/^Sync failed: (?:shelf: )+\.\.\. (?:shelf: )+it is full \.\.\.$/),
  ],
  ['the \x1b[2Jscreen', 'Sync failed: the \\u001b[2Jscreen'],
])('the title for %j', (error, title) => expect(titlesOf({ a: repeated(error, 0, 60) })).toEqual([title]));

test('the report says why an image does not pull, and shows the pods of a workload once', () => {
  const pod = (name) => [
    podFailing(0, name, 'ErrImagePull', 'pull access denied for cart'),
    ...every(10, 10, 90, (second) => podFailing(second, name, 'ImagePullBackOff', 'Back-off')),
  ];
  expect(
    formatTriage(
      triageOf({ a: inOrder(pod('shop/cart-7bd455fb8d-22pbn'), pod('shop/cart-7bd455fb8d-78nhr')) }),
    ).replace(/pod-[\da-f]{8}/, 'pod-ID'),
  ).toBe(
    [
      '20 klog records in 1 log, 04-12 08:00:00 to 08:01:30',
      '',
      '1. Pod shop/cart-7bd455fb8d-22pbn: ErrImagePull: pull access denied for cart (and 1 more like it)',
      `   ${'▇'.repeat(20)}  since before 08:00:00, last at 08:01:30, until its log ends`,
      '   lasted 90 s; 20 records',
      '   a:1  [pod-ID]',
      '   > error at a.go:1: Error syncing pod, skipping err="failed to "StartContainer" for "app" with ErrImagePull: "pull access denied for cart"" pod="shop/cart-7bd455fb8d-22pbn"',
      '   Next: Run `kubectl describe pod`, and `kubectl logs --previous` if its container has started.',
    ].join('\n'),
  );
});

test('a report with every section full has at most 60 lines, and no control character', () => {
  const worded = CASES.flatMap(({ input }) => input.trimEnd().split('\n'));
  const inputs = [0, 1, 2, 3, 4].flatMap((index) => [
    ...named({ [`log\x1b${index}`]: worded.map((line) => line.replace(/\.\d{6} /, `.00000${index} `)) }),
    ...parseKlog(new Uint8Array([0x1f, 0x8b, 8, 0])).map((entry) => ({ log: `${index}.gz`, entry })),
  ]);
  const report = formatTriage(run(inputs, triage()));
  expect(report).toMatch(/^3\. [^]*^Also in the logs:[^]* webhook [^]*^And 2 more/m);
  expect(report.split('\n').length).toBeLessThanOrEqual(60);
  expect(report).not.toContain('\x1b');
});

test('a mistake says how to fix it', () => {
  expect(() => run(parseKlog(LATER), triage())).toThrow(/takes \{ log, entry \}/);
  expect(() => isEvidence(parseKlog(LATER)[0], 'pod-1')).toThrow(/one of triage's problems/);
  expect(() => formatTriage(triage())).toThrow(/the result of run/);
  expect(() => formatTriage(run([], triage()), { top: 0 })).toThrow(RangeError);
});

test('the test that spares the findings most records changes none of them, flags aside', () => {
  const captures = ['kube-apiserver-1.34-v2.log', 'kube-apiserver-1.34-json.log', 'kube-scheduler-1.34-v2.log'];
  const records = [
    ...WORDED_ENTRIES,
    ...captures.flatMap((name) => parseKlog(readFileSync(`test/fixtures/captures/${name}`))),
  ].filter(({ kind, message }) => kind === 'record' && !message.startsWith('FLAG: '));
  expect(run(records.filter(mayHoldFinding), logFindings())).toEqual(run(records, logFindings()));
});

describe('memory', () => {
  const sizeOf = (state) => JSON.stringify(state).length;

  test('the longest stall outlives a flood of stalls in many logs', () => {
    const stall = (second, ms) =>
      at(
        second,
        `Trace[1]: "Get" url:/api/v1/pods,user-agent:a (12-Apr-2026 ${clockAt(second)}) (total time: ${ms}ms):\nTrace[1]: [${ms}ms] [${ms}ms] END`,
      );
    const logs = every(1, 1, 20, (index) => [
      `log ${index}`,
      every(10, 10, 10_000, (second) => stall(second, index === 1 && second === 50 ? 900 : 600)),
    ]);
    const reducer = triage();
    const state = fold(named(Object.fromEntries(logs)), reducer);
    expect(sizeOf(state)).toBeLessThan(15e6);
    expect(reducer.finish(state).findings.stalls[0]).toMatchObject({ log: 'log 1', range: { durationMs: 900 } });
  });
});
