import { describe, expect, test } from 'vitest';
import { createParser, parseKlog } from '../../src/index.js';
import { codes, HEADER, lines, messages, records } from '../helpers.js';
import { cri } from '../properties/wrappers.js';

describe('a headerless line after a printf record', () => {
  test.each([
    'goroutine 1 [running]:',
    'exit status 2',
    '[-]etcd failed',
    '+ "status": "False",',
    '+\tadded',
    `\t${HEADER}quoted`,
  ])('continues it: %j', (line) => expect(messages(lines(`${HEADER}m`, line))).toEqual([['record', `m\n${line}`]]));

  test.each([
    '{"level":"warn","msg":"zap"}',
    '2024-04-12T10:00:00.000Z\tINFO\tzap',
    `time="2024-04-12T10:00:00Z" level=info msg="${HEADER}quoted"`,
    'INFO[0001] logrus',
    '2024/04/12 10:00:00 [error] 7#7: nginx',
    '2020-03-19 00:37:31.620598 I | etcdmain: etcd',
    '==> kubelet <==',
    '+ kubeadm init',
    '$ kubectl get pods',
    '##[group]Run',
    '```',
    '[preflight] Running pre-flight checks',
    'Flag --port has been deprecated',
  ])('is foreign, and so is the next: %j', (line) => {
    expect(messages(lines(`${HEADER}m`, line, 'next'))).toEqual([
      ['record', 'm'],
      ['text', line],
      ['text', 'next'],
    ]);
  });

  test.each(['diff:\n- replicas: 1\n+ replicas: 2', 'kubeadm said\nstdout:\n[init] Using v1.34'])(
    'stays in a message that quotes it: %j',
    (message) => expect(messages(lines(HEADER + message))).toEqual([['record', message]]),
  );

  test("is text under `multiline: 'strict'`, even if it quotes a header", () => {
    const found = messages(lines(`${HEADER}m`, 'more', `\t${HEADER}quoted`, `${HEADER}"s" k=<`, '\ta', ' >'), {
      multiline: 'strict',
    });
    expect(found).toEqual([
      ['record', 'm'],
      ['text', 'more'],
      ['text', `\t${HEADER}quoted`],
      ['record', 's'],
    ]);
  });
});

test('text entries say what they seem to be', () => {
  const entries = parseKlog(
    lines('title', ' ', 'Trace[1]: [1s] [1s] END', 'panic: x', 'goroutine 1 [running]:', `${HEADER}"m"`, 'after'),
  );
  expect(entries.map(({ format }) => format)).toEqual([
    'unknown',
    'blank',
    'trace-fragment',
    'go-panic',
    'go-panic',
    'structured',
    'unknown',
  ]);
});

test('blank lines are inside a message only if it goes on', () => {
  expect(messages(lines(`${HEADER}a`, '', 'b', '', ''))).toEqual([
    ['record', 'a\n\nb'],
    ['text', ''],
    ['text', ''],
  ]);
});

test('a value with an open bracket takes lines until it closes', () => {
  const [record, text] = parseKlog(lines(`${HEADER}"m" spec={Name:a`, 'b} n=1', 'other'));
  expect([record.fields, codes(record), text.kind]).toEqual([{ spec: '{Name:a\nb}', n: 1 }, [], 'text']);
});

test('CR is data only beside a bare LF', () => {
  expect(messages(`${HEADER}a\r\nb\r\n`)).toEqual([['record', 'a\nb']]);
  expect(messages(`${HEADER}a\r\nb\n`)).toEqual([['record', 'a\r\nb']]);
});

test.each([
  [999, 'a\nb'],
  [1000, 'a'],
])('after %d lines from elsewhere, an open record is %j', (count, message) => {
  expect(records(lines(cri(`${HEADER}a`), ...Array(count).fill(cri('x', 'F', 'stdout')), cri('b')))[0].message).toBe(
    message,
  );
});

test('an idle writer does not hold the others back for ever', () => {
  expect(
    createParser().push(lines(cri(`${HEADER}a`, 'P'), ...Array(1000).fill(`${HEADER}"m"`), '')).length,
  ).toBeGreaterThan(1000);
});

test('a record that keeps getting lines does not hold a busy writer back for ever', () => {
  const round = lines(...Array(500).fill(cri('x', 'F', 'stdout')), cri('retrying'));
  expect(createParser().push(lines(cri(`${HEADER}a`)) + round.repeat(41)).length).toBeGreaterThan(20_000);
});

describe('how a message ends decides which signs count', () => {
  const WEAK = [
    'Error: no route',
    'error: no route',
    'Error from server (NotFound): pods "a" not found',
    'pod/cart-0 created',
    'deployment.apps "cart" deleted',
    'NAME     READY   STATUS',
    '[INFO] ready',
    '[WARNING Swap]: swap is on',
    'STEP: checking',
    '[AfterEach] [shop] Cart',
    '-'.repeat(30),
    'FAIL',
    'ok  \texample.org/shop\t0.1s',
    'cart_test.go:41: want 3',
    './start.sh: line 14: x: command not found',
    '+ kubeadm init',
    '[Fri Apr 12 11:16:03 2024] ready',
    '12/04/2024 11:16:03 ready',
    '🚀  Starting',
    '{"error":{"code":403}}',
    '\x1b[1mSTEP:\x1b[0m checking',
    'pod "a" deleted from default namespace',
    'pod/a patched (no change)',
    'deployment "a" successfully rolled out',
    'NAME   CPU(cores)   MEMORY(bytes)',
    'Warning: v1beta1 is deprecated',
    '[notice] ready',
    './a.sh: 14: x: not found',
    'testing.go:1: race detected',
  ];
  const STRONG = [
    '{"level":"info","msg":"z"}',
    'Apr 12 11:01:03.120: INFO: probing',
    'panic: boom',
    '[root@a ~]# ls',
    'bash-5.1$ ls',
    '/ # ls',
    '```',
  ];
  const first = (...texts) => records(lines(...texts))[0].message;

  test.each([...WEAK, ...STRONG])('after a finished line, any does at any indent: %j', (line) => {
    expect([first(`${HEADER}m`, line), first(`${HEADER}m`, `    ${line}`)]).toEqual(['m', 'm']);
  });

  test.each(['', 'm:', 'm {', 'm "open', 'm\nmore'])('after %j, only a strong one does', (message) => {
    for (const line of WEAK) expect(first(HEADER + message, line)).toBe(`${message}\n${line}`);
    for (const line of STRONG) expect(first(HEADER + message, line)).toBe(message);
  });

  test("between two rules of dashes, only what stands outside any program's output does", () => {
    const message = ['reload failed, err ', '-'.repeat(79), ...STRONG.slice(0, 3), '-'.repeat(79)].join('\n');
    expect(first(HEADER + message, STRONG[0])).toBe(message);
    expect(first(`${HEADER}m:`, '-'.repeat(40), '$ kubectl get pods')).toBe(`m:\n${'-'.repeat(40)}`);
  });

  test("Ginkgo's rule hides no panic, and a rule of eight million dashes is read", () => {
    expect(first(`${HEADER}m:`, '-'.repeat(30), 'panic: boom')).toBe(`m:\n${'-'.repeat(30)}`);
    expect(first(`${HEADER}m:`, '-'.repeat(8e6))).toHaveLength(8e6 + 3);
  });

  test('a body that client-go has cut is finished', () => {
    const message = 'Response Body: {"kind":"Tab [truncated 100 chars]';
    expect(first(HEADER + message, 'NAME   READY')).toBe(message);
  });

  test('a nested Trace takes the lines of a value, while an old one may be over', () => {
    const nested = `Trace[1]: "t" (12-Apr-2024 09:59:59.000) (total time: 1000ms):`;
    const [{ trace }] = records(lines(HEADER + nested, 'Trace[1]: ---"s" err:a', 'Error: b 5ms (10:00:00.000)'));
    expect(trace.steps[0].fields).toEqual({ err: 'a\nError: b' });
    const old = `Trace[1]: "t" (started: 2019-04-12 09:59:59 +0000 UTC) (total time: 1s):`;
    expect(messages(lines(HEADER + old, 'Trace[1]: [1s] [1s] Done', 'Error: b')).at(-1)).toEqual(['text', 'Error: b']);
  });
});

test.each([
  ['2024-04-12T23:59:59.5Z', '2024-04-13T00:00:01.4Z', 'a\nb'],
  ['2024-04-12T23:59:59.5Z', '2024-04-13T00:00:01.5Z', 'a'],
  ['Apr 12 10:00:00 n k[1]:', 'Apr 12 10:00:01 n k[1]:', 'a\nb'],
  ['Apr 12 10:00:00 n k[1]:', 'Apr 12 10:00:02 n k[1]:', 'a'],
  ['Apr 12 23:59:59 n k[1]:', 'Apr 13 00:00:00 n k[1]:', 'a\nb'],
  ['Apr 12 23:59:59 n k[1]:', 'Apr 13 00:10:00 n k[1]:', 'a'],
])('lines stamped %s and %s give the message %j', (first, second, message) => {
  expect(records(lines(`${first} ${HEADER}a`, `${second} b`))[0].message).toBe(message);
});

describe('a block that has lost its tabs', () => {
  test.each([
    [['a', '  b', '> n=1'], 'a\n  b'],
    [[' a', ' b', ' > n=1'], 'a\nb'],
    [['', '    a', '     b', ' > n=1'], '\na\n b'],
    [['Error: a', 'b', '> n=1'], 'Error: a\nb'],
  ])('is read from %j', (block, k) => {
    expect(parseKlog(lines(`${HEADER}"m" k=<`, ...block)).map(({ fields }) => fields)).toEqual([{ k, n: 1 }]);
  });

  test('is not one that has shown a tab', () => {
    const [record, text] = parseKlog(lines(`${HEADER}"m" k=<`, '\ta', '> other'));
    expect([record.fields, codes(record), text.message]).toEqual([{ k: 'a' }, ['unterminated-value'], '> other']);
  });
});

test('a coloured later line that quotes a header with no-break spaces loses no text', () => {
  const later = `\x1b[31mgot line="${HEADER.replace('       ', '\u00a0'.repeat(7))}inner"\x1b[0m`;
  expect(messages(lines(`${HEADER}first`, later))).toEqual([['record', `first\n${later}`]]);
});
