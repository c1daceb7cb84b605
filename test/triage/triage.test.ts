import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fold, parseKlog, run, runAsync } from '../../src/index.js';
import { readLogs } from '../../src/node/index.js';
import { logFindings, mayHoldFinding } from '../../src/triage/findings.js';
import { formatTriage, triage } from '../../src/triage/index.js';
import { CASES, WORDED_ENTRIES } from '../findings/wordings.js';
import { lines } from '../helpers.js';
import { assertReducerLaws } from '../properties/reducer-laws.js';

const OUTAGES = 'test/fixtures/outages';
const ANSWERS = JSON.parse(readFileSync(`${OUTAGES}/answers.json`, 'utf8'));

const clockAt = (second) => new Date(8 * 3600e3 + second * 1000).toISOString().slice(11, 23);
const at = (second, body, severity = 'I', pid = 1) =>
  `${severity}0412 ${clockAt(second)}000 ${String(pid).padStart(7)} a.go:1] ${body}`;
const failing = (second, error) => at(second, `"Sync failed" err=${JSON.stringify(error)}`, 'E');
const every = (step, from, to, write) =>
  Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => write(from + step * index));
const repeated = (error, from, to, step = 5) => every(step, from, to, (second) => failing(second, error));
const podFailing = (second, pod, reason, text) =>
  at(
    second,
    `"Error syncing pod, skipping" err=${JSON.stringify(`failed to "StartContainer" for "app" with ${reason}: ${JSON.stringify(text)}`)} pod="${pod}"`,
    'E',
  );

const named = (logs, options?) =>
  Object.entries(logs).flatMap(([log, texts]) => parseKlog(lines(...texts), options).map((entry) => ({ log, entry })));
const triageOf = (logs) => run(named(logs), triage());
const titlesOf = (logs) => triageOf(logs).problems.map(({ title }) => title);

const REFUSED = 'dial tcp 10.0.0.9:443: connect: connection refused';
const CANNOT_REACH = 'Cannot reach 10.0.0.9:443: connection refused';
const LATER = at(9000, 'all is well');
const PANIC = ['panic: no shelf', '', 'goroutine 1 [running]:', 'main.stock()'];

test.each(ANSWERS)('$id: $what', async ({ id, healthy, subject, reason, onset }) => {
  const result = await runAsync(readLogs(`${OUTAGES}/${id}`), triage());
  const report = formatTriage(result);
  expect(report.split('\n').length).toBeLessThanOrEqual(60);
  if (healthy) return expect([result.problems, report]).toEqual([[], expect.stringContaining('does not mean healthy')]);
  const [{ title, episodes, first }] = result.problems;
  expect(title).toMatch(new RegExp(`(?=.*(?:${subject}))(?=.*(?:${reason}))`, 'i'));
  const { hour, minute, second } = episodes[0].start;
  expect(
    Math.abs(Date.UTC(1970, 0, 1, hour, minute, second) - Date.parse(`1970-01-01T${onset.slice(6)}Z`)),
  ).toBeLessThan(5000);
  expect(report.split('\n')[2]).toBe(`1. ${title}`);
  expect(report).toContain(`${first.file}:${first.line}`);
});

describe('what lasts', () => {
  const burst = (from) => repeated(REFUSED, from, from + 15, 0.25);
  const death = (second, error) => at(second, error, 'F');

  test.each([
    ['a minute of errors', { a: repeated(REFUSED, 0, 60) }, true],
    ['less than a minute', { a: repeated(REFUSED, 0, 55) }, false],
    ['four records', { a: repeated(REFUSED, 0, 300, 100) }, false],
    ['the errors of two starts', { a: [...repeated(REFUSED, 0, 5, 1), ...repeated(REFUSED, 200, 205, 1)] }, false],
    ['errors further apart than a back-off', { a: repeated(REFUSED, 0, 4000, 400) }, false],
    ['a burst in a running process', { a: [at(0, 'up'), ...burst(100)] }, true],
    ['a burst as the log starts', { a: [at(90, 'up'), ...burst(100)] }, false],
    ['a burst after a new version line', { a: [at(0, 'up'), at(90, 'Version: v1.34.3'), ...burst(100)] }, false],
    ['a burst under a new pid', { a: [at(0, 'up', 'I', 7), ...burst(100)] }, false],
    ['a burst as it shuts down', { a: [at(0, 'up'), at(99, 'Shutting down workers'), ...burst(100)] }, false],
    ['one death', { a: [death(0, 'no shelf'), LATER] }, false],
    ['a death that ends the logs', { a: [at(0, 'up'), death(1, 'no shelf')], b: [at(0, 'up')] }, true],
    ['one death in each of two runs', { a: [death(0, REFUSED)], b: [death(40, REFUSED), LATER] }, true],
    [
      'two programs that die of one start',
      { a: [death(0, `a: ${REFUSED}`)], b: [death(1, `b: ${REFUSED}`), LATER] },
      false,
    ],
    ['a panic', { a: [at(0, 'up'), ...PANIC, LATER] }, true],
    ['a panic while another program starts', { a: [at(0, 'up'), `panic: ${REFUSED}`, LATER] }, false],
    [
      'orderly shutdowns',
      { a: every(60, 0, 120, (second) => at(second, '"command failed" err="finished without leader elect"', 'E')) },
      false,
    ],
    ['a warning that ends a command', { a: [at(0, 'X Exiting due to NO_SHELF: exit status 1', 'W')] }, true],
    ['the same in a log that goes on', { a: [at(0, 'Exiting the loop: no shelf', 'W'), LATER] }, false],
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

  test('starts at the first episode that lasted, and goes on if its log ends with it', () => {
    const [problem] = triageOf({ a: [failing(0, REFUSED), ...repeated(REFUSED, 1000, 1100)] }).problems;
    expect(problem).toMatchObject({ count: 21, ongoing: true, first: { log: 'a', file: null, line: 2 } });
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

  test('is not parted by a year that was guessed', () => {
    const guessed = named({ a: repeated(REFUSED, 0, 50) }, { referenceDate: Date.UTC(2031, 5) });
    const known = named({ b: repeated(REFUSED, 51, 101) }, { year: 2024 });
    expect(run([...guessed, ...known], triage()).problems).toMatchObject([{ episodes: [{ durationMs: 101_000 }] }]);
  });
});

describe('the order', () => {
  const PULL = `Get "https://images.example/v2/": ${REFUSED}`;
  const backOff = (from, to) =>
    every(10, from, to, (second) => podFailing(second, 'shop/cart-0', 'ImagePullBackOff', 'Back-off'));
  const crashLoop = every(10, 0, 900, (second) =>
    podFailing(second, 'shop/cart-0', 'CrashLoopBackOff', 'back-off container=app'),
  );

  test.each([
    ['time, not lines', { a: repeated('often', 0, 70, 0.5), b: repeated('long', 0, 600, 10) }, ['long', 'often']],
    ['a named subject', { a: repeated('vague', 0, 150), b: repeated(REFUSED, 1, 101) }, ['Cannot reach', 'vague']],
    [
      'a full disk',
      { a: repeated('vague', 0, 150), b: repeated('no space left on device', 1, 101) },
      ['no space', 'vague'],
    ],
    ['what goes on', { a: [...repeated('over', 0, 150), LATER], b: repeated('now', 500, 600) }, ['now', 'over']],
    [
      'a missing Node',
      { a: repeated('node "n1" not found', 0, 150), b: repeated(REFUSED, 1, 101) },
      ['Cannot reach', 'node n1'],
    ],
    [
      'a crash loop',
      { a: repeated(REFUSED, 0, 900), b: every(30, 500, 530, (second) => at(second, 'no shelf', 'F')) },
      ['Died 2 times', 'Cannot reach'],
    ],
    [
      'what a pod waits for',
      {
        a: [
          ...every(20, 0, 80, (second) => podFailing(second, 'shop/cart-0', 'ErrImagePull', PULL)),
          ...backOff(90, 900),
        ],
      },
      ['(images.example)', 'Pod shop/cart-0'],
    ],
    [
      "a pod's own panic",
      { kubelet: crashLoop, 'cart-0/previous.log': [at(700, 'up'), ...PANIC] },
      ['no shelf', 'Pod shop/cart-0'],
    ],
    [
      'the earlier of two',
      { a: repeated('secret "db" not found', 20, 200), b: repeated(REFUSED, 0, 150) },
      ['Cannot reach', 'secret db'],
    ],
    [
      'etcd, though it is logged later',
      { a: repeated(REFUSED, 0, 150), b: repeated('etcdserver: no leader', 20, 120) },
      ['etcd', 'Cannot reach'],
    ],
    [
      'etcd, though something lighter failed just before',
      { a: repeated(REFUSED, 0, 100), b: repeated('etcdserver: no leader', 20, 170) },
      ['etcd', 'Cannot reach'],
    ],
  ])('puts first %s', (_, logs, titles) => {
    expect(titlesOf(logs)).toEqual(titles.map((title) => expect.stringContaining(title)));
  });
});

test.each([
  ['dial tcp: lookup db.shop on 10.96.0.10:53: no such host', 'Cannot look up db.shop: no such host'],
  [
    'Get "https://db:5/": x509: certificate signed by unknown authority',
    'TLS fails with db:5: certificate signed by unknown authority',
  ],
  ['Post "https://hook.svc/x": service "hook" not found', 'Cannot reach hook.svc: service "hook" not found'],
  [
    'v1.prices.example failed with: Get "https://10.0.0.1/": i/o timeout',
    'API prices.example/v1 is unavailable: i/o timeout',
  ],
  ['open /etc/shelf7: permission denied', 'Sync failed: open /etc/shelf7: permission denied'],
  [
    `shelf ${'x '.repeat(300)}is full`,
    expect.stringMatching(/^Sync failed: shelf [x ]{60,90} \.\.\. [x ]{60,100}is full$/),
  ],
  ['the \x1b[2Jscreen', 'Sync failed: the \\u001b[2Jscreen'],
])('the title for %j', (error, title) => expect(titlesOf({ a: repeated(error, 0, 60) })).toEqual([title]));

test('the report says why an image does not pull, and shows the pods of a workload once', () => {
  const pod = (name) => [
    podFailing(0, name, 'ErrImagePull', 'pull access denied for cart'),
    ...every(10, 10, 90, (second) => podFailing(second, name, 'ImagePullBackOff', 'Back-off')),
  ];
  expect(
    formatTriage(triageOf({ a: [...pod('shop/cart-7bd455fb8d-22pbn'), ...pod('shop/cart-7bd455fb8d-78nhr')] })),
  ).toBe(
    [
      '20 records in 1 log, 04-12 08:00:00 to 08:01:30',
      '',
      '1. Pod shop/cart-7bd455fb8d-22pbn: ImagePullBackOff: pull access denied for cart',
      `   ${'▇'.repeat(20)}  08:00:00 to 08:01:30, until its log ends; 10 records`,
      '   likewise shop/cart-7bd455fb8d-78nhr',
      '   a:1',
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
  expect(report).toMatch(/^3\. [^]*^Crashes[^]*^Lost leases[^]*^Rejected[^]*^API server[^]*^And 2 more/m);
  expect(report.split('\n').length).toBeLessThanOrEqual(60);
  expect(report).not.toContain('\x1b');
});

test('a mistake says how to fix it', () => {
  expect(() => run(parseKlog(LATER), triage())).toThrow(/takes \{ log, entry \}/);
  expect(() => formatTriage(triage())).toThrow(/the result of run/);
  expect(() => formatTriage(run([], triage()), { top: 0 })).toThrow(RangeError);
});

test('the test that spares the findings most records changes none of them', () => {
  const captures = ['kube-apiserver-1.34-v2.log', 'kube-apiserver-1.34-json.log', 'kube-scheduler-1.34-v2.log'];
  const records = [
    ...WORDED_ENTRIES,
    ...captures.flatMap((name) => parseKlog(readFileSync(`test/fixtures/captures/${name}`))),
  ].filter(({ kind }) => kind === 'record');
  expect(run(records.filter(mayHoldFinding), logFindings())).toEqual(run(records, logFindings()));
});

test('it obeys the reducer laws, and the order of the logs does not matter', () => {
  const bodies = [
    (second) => [failing(second, REFUSED)],
    (second) => [failing(second, 'dial tcp 10.0.0.9:443: i/o timeout')],
    (second) => [podFailing(second, 'shop/cart-0', 'ErrImagePull', `denied at ${second}`)],
    (second) => [at(second, 'no shelf', 'F', 2)],
    (second) => [at(second, 'Shutting down')],
    () => ['Error: no shelf'],
    () => PANIC,
  ];
  const log = fc
    .array(fc.tuple(fc.constantFrom(-20, -1, 0.5, 4, 25, 25, 400), fc.constantFrom(...bodies)), {
      maxLength: 25,
      size: 'max',
    })
    .map((steps) => {
      let second = 1000;
      return steps.flatMap(([gap, write]) => write((second += gap)));
    });
  const logs = fc.record({ a: log, b: log });
  assertReducerLaws(
    triage(),
    logs.map((both) => named(both)),
  );
  fc.assert(fc.property(logs, ({ a, b }) => void expect(triageOf({ b, a })).toEqual(triageOf({ a, b }))));
});

describe('memory', () => {
  const sizeOf = (state) => JSON.stringify(state).length;

  test('a flood of failures that each come once neither hides a problem nor fills the state', () => {
    const reducer = triage();
    const texts = every(5, 0, 495, (second) => [
      ...(second >= 400 ? [failing(second, REFUSED)] : []),
      ...every(1, 1, 200, (index) => failing(second + index / 100, `secret "s${second}-${index}" not found`)),
    ]);
    const state = fold(named({ a: texts.flat() }), reducer);
    expect(sizeOf(state)).toBeLessThan(10e6);
    expect(reducer.finish(state).problems).toMatchObject([{ title: CANNOT_REACH, count: 20 }]);
  });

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
