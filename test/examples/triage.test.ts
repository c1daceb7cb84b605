import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { lines } from '../helpers.js';
import { example } from './run.js';

const SICK = 'test/fixtures/captures/kube-apiserver-1.34-v2.log';
const root = mkdtempSync(join(tmpdir(), 'klog-triage-'));
afterAll(() => rmSync(root, { recursive: true }));

function savedFolder(name, files) {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name, path)), { recursive: true });
    writeFileSync(join(root, name, path), contents);
  }
  return join(root, name);
}

const triage = (args, input?) => example('triage', args, input);
const findingsOf = (args, input?) => JSON.parse(triage(['--json', ...args], input).stdout).findings;
const brief = (findings) => findings.map(({ log, text }) => [log, text]);

const at = (time, body, severity = 'I') => `${severity}${time}.000000       1 a.go:1] ${body}`;
const PANIC = ['panic: no shelf', '', 'goroutine 1 [running]:', 'main.stock()', '\t/src/a.go:1 +0x1'];
const PROBE = '"Probe failed" probeType="Liveness" pod="shop/cart-0" containerName="cart" output="timeout"';

test('triage prints what the README shows', () => {
  const text = readFileSync('README.md', 'utf8');
  const [, path] = /npx tsx examples\/triage\.ts (\S+)/.exec(text);
  const [, shown] = /```text\n([\d,]+ klog records[^`]*)```/.exec(text);
  // Through tsx, as the docs run it.
  const report = execFileSync(process.execPath, ['--import', 'tsx', 'examples/triage.ts', path], { encoding: 'utf8' });
  for (const line of shown.split('\n').filter((line) => line.trim() !== '...')) expect(report).toContain(line);
});

describe('triage of one log', () => {
  const report = triage([SICK]).stdout;

  test('says what stalled and which webhooks rejected requests, also from gzip on standard input', () => {
    for (const text of [report, triage([], gzipSync(readFileSync(SICK))).stdout]) {
      expect(text).toContain('05:40:22 to 05:40:23  1.5 s, cause: etcd, 10 slow requests; longest of 5, 6.2 s in all');
      expect(text).toContain('05:40:16  webhook closed-mutate.example.com REJECTED 3 requests: connection-refused');
    }
  });

  test('--top shows more of each list', () => {
    const stallsIn = (text) => text.match(/cause: \w+, \d+ slow request/g).length;
    expect([stallsIn(report), stallsIn(triage(['--top', '9', SICK]).stdout)]).toEqual([1, 3]);
  });

  test('shows a crash loop, and starts that no crash explains', () => {
    const start = (minute) => [at(`0412 10:${minute}:00`, 'Version: v1.34.3'), ...(minute < 30 ? PANIC : [])];
    const { stdout } = triage([], lines(...Array.from({ length: 22 }, (_, index) => start(10 + index)).flat()));
    expect(stdout).toMatch(
      /^1\. The program died 20 times: panic: no shelf \(in main\.stock\)\n.* 10:10:00 to 10:29:00/m,
    );
    expect(stdout).toContain('10:10:00 to 10:31:00  started 22 times');
  });

  test('counts the requests that failed, but no health check', () => {
    const request = (url, status) =>
      at('0412 10:00:00', `"HTTP" verb="GET" URI="${url}" latency="1ms" userAgent="helm/3" resp=${status}`);
    const log = lines(request('/api/v1/pods', 429), request('/api/v1/pods', 404), request('/readyz', 500));
    expect(findingsOf([], log).rejectedRequests).toMatchObject([
      { text: '1 request failed with 429 (1)', detail: 'from helm (1)' },
    ]);
  });
});

describe('triage of a directory', () => {
  const longLog = lines(
    ...Array.from({ length: 20_000 }, (_, index) => at('0412 10:00:00', `cannot sync ${index ** 2}: disk full`, 'E')),
  );
  const zipped = gzipSync(longLog);
  const folder = savedFolder('gather', {
    'cart/logs/previous.log': lines(at('0412 10:00:00', 'up'), ...PANIC),
    'cart/logs/current.log': lines(at('0413 09:00:00', 'failed to renew lease shop/cart: timed out')),
    'early/0.log': lines(...PANIC.with(0, 'panic: no config')),
    'kubelet/0.log.20260412-110000.gz': gzipSync(lines(at('0412 10:30:00', PROBE))),
    'cut/0.log.gz': zipped.subarray(0, zipped.length >> 1),
    'cart/cart.yaml': 'kind: Pod\n',
    'cart/pods.json': JSON.stringify({ kind: 'PodList', items: [{ metadata: { name: 'cart-0' } }] }, null, 4),
    'notes.txt': 'Error: not a log\n',
  });
  const { status, stdout, stderr } = triage([folder]);

  test('leads with the worst, and names the log and the day of each finding', () => {
    expect(stdout).toMatch(/^1\. early died: panic: no config/m);
    expect(stdout).toContain('  04-12 10:00:00  1 x panic: no shelf; in main.stock (cart)');
    expect(stdout).toContain('  04-13 09:00:00  lost shop/cart (cart)');
  });

  test('reports a cut file as far as it goes', () => {
    expect([status, stderr]).toEqual([0, expect.stringMatching(/Warning: cut\/0\.log\.gz: .*unexpected end/)]);
    expect(stdout).toMatch(/^\d+,\d{3} klog records[^]*Not read in full: cut\/0\.log\.gz: /);
  });

  test('--json has the problems, every finding, and what could not be read', () => {
    expect(JSON.parse(triage(['--json', folder]).stdout)).toMatchObject({
      problems: [{ kind: 'crash' }],
      brief: expect.arrayContaining([expect.objectContaining({ kind: 'pod' })]),
      findings: { podProblems: [{ text: 'shop/cart-0: ProbeFailed (1)' }], crashes: [{}, {}] },
      unread: [{ log: 'cut/0.log.gz', diagnostic: { code: 'unreadable-file' } }],
      coverage: { foreignRecords: 0 },
    });
  });

  test.each([
    ['a missing file', 'missing.log', /^Warning: missing\.log: .*ENOENT.*\n$/],
    ['a file with no records', 'notes.txt', /^No klog records found\.\n$/],
  ])('fails on %s alone', (_, name, reason) => {
    expect(triage([join(folder, name)])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(reason),
    });
  });

  test('goes on after a file that is missing', () => {
    expect(triage([join(root, 'missing.log'), SICK])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/REJECTED[^]*Not read in full: /),
      stderr: expect.stringContaining('ENOENT'),
    });
  });
});

test("triage takes a container's runs for one program, and keeps each log's findings", () => {
  const crashAt = (clock) => lines(at(`0412 ${clock}`, 'up'), ...PANIC);
  const folder = savedFolder('kind', {
    [`containers/cart-${'0123456789abcdef'.repeat(4)}.log`]: crashAt('10:00:00'),
    'pods/cart/0.log': crashAt('10:00:00'),
    'pods/cart/1.log': crashAt('10:01:00'),
  });
  expect(triage([folder]).stdout).toMatch(/^1\. .* died 2 times: panic: no shelf/m);
  expect(findingsOf([folder]).crashes).toHaveLength(3);
});

describe('triage in a script', () => {
  const OUTAGE = 'test/fixtures/outages/quota-exceeded';
  const [problem] = JSON.parse(triage(['--json', OUTAGE]).stdout).problems;

  test('--check exits with 2 on a problem that is not allowed', () => {
    expect(triage(['--check', OUTAGE])).toMatchObject({ status: 2, stderr: `1 problem not allowed: ${problem.id}\n` });
    expect(triage(['--check', '--allow', 'pod-1', '--allow', problem.id, OUTAGE]).status).toBe(0);
    expect(triage(['--check', 'test/fixtures/outages/healthy-start']).status).toBe(0);
    expect(triage(['--check'], 'no log\n').status).toBe(1);
  });

  test("--show prints a problem's lines, with their places", () => {
    const shown = triage(['--show', problem.id, OUTAGE]).stdout.trimEnd().split('\n');
    expect(shown).toHaveLength(problem.count);
    expect(shown[0]).toBe(`${problem.first.file}:${problem.first.line}: ${problem.first.entry.raw.trimEnd()}`);
  });

  test('--show prints a panic with its stack, from a pipe too', () => {
    const log = lines(at('0412 10:00:00', 'up'), ...PANIC);
    const [{ id }] = JSON.parse(triage(['--json'], log).stdout).problems;
    expect(triage(['--show', id], log).stdout).toBe(lines(...PANIC.map((line, index) => `-:${index + 2}: ${line}`)));
  });

  test("judges a log that has only another logger's lines", () => {
    expect(triage(['--check'], 'time="2026-04-12T10:00:00Z" level=fatal msg="no shelf"\n')).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('1. The program died: no shelf'),
    });
  });
});

test.each(['triage', 'timeline'])('%s --help gives the options', (name) => {
  expect(example(name, ['--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('[--since TIME]') });
});

describe('triage of several logs in one file', () => {
  const wait = at('0412 10:00:00', 'Waited for 2s due to client-side throttling, request: GET:https://a/api/v1/pods');
  const dumped = (pod, ...texts) => [
    `==== START logs for container c of pod shop/${pod} ====`,
    ...texts,
    `==== END logs for container c of pod shop/${pod} ====`,
  ];
  const row = (pod, log) =>
    JSON.stringify({ log: `${log}\n`, kubernetes: { namespace_name: 'shop', pod_name: pod, container_name: 'c' } });

  test.each([
    ['a dump', [...dumped('a', wait), ...dumped('b', wait)], ['-: shop/a/c', '-: shop/b/c']],
    ["kubectl's prefixes", [`[pod/a/c] ${wait}`, `[pod/b/c] ${wait}`], ['-: a/c', '-: b/c']],
    ['docker compose', [`a-1  | ${wait}`, `b-1  | ${wait}`], ['-: a-1', '-: b-1']],
    ["a collector's rows", [row('a', wait), row('b', wait)], ['-: shop/a/c', '-: shop/b/c']],
  ])('reduces each log of %s apart', (_, texts, logs) => {
    expect(brief(findingsOf([], lines(...texts)).throttling)).toEqual(
      logs.map((log) => [log, '1 wait of up to 2.0 s, for pods (1)']),
    );
  });
});

describe('triage of a time', () => {
  const crashAt = (clock) => [
    `2026-04-12T${clock}+02:00 ${at(`0412 ${clock}`, 'up')}`,
    `2026-04-12T${clock}+02:00 panic: at ${clock}`,
  ];
  const log = lines(...['10:00:00', '10:01:00', '10:02:00'].flatMap(crashAt));

  test.each([
    ['10:01', '10:02'],
    ['04-12 10:00:30', '2026-04-12 10:01:00.5'],
    ['2026-04-12T08:01:00Z', '2026-04-12T10:02:00+02:00'],
  ])('from %s up to %s keeps a panic with the record before it', (since, until) => {
    expect(brief(findingsOf(['--since', since, '--until', until], log).crashes)).toEqual([
      ['-', '1 x panic: at 10:01:00'],
    ]);
  });

  test.each([
    [['--since', '2027-01-01'], /No klog records found in that time/],
    [['--since', 'yesterday'], /since must be a time such as/],
    [['--until', '10:00Z'], /until must be a time such as/],
    [['--top', 'all'], /--top takes/],
    [['--allow', 'pod-1'], /--allow is for --check/],
    [['--show', 'pod-1'], /No problem has the id pod-1/],
  ])('fails in one line on %j', (args, reason) => {
    expect(triage(args, log)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(reason) });
  });
});

describe('timeline', () => {
  const folder = savedFolder('timeline', {
    'kubelet.log': lines(at('0412 10:00:02', PROBE), at('0412 10:00:04', 'two\nlines \x1b[J'), ...PANIC.slice(0, 1)),
    'scheduler.log': lines(
      at('0412 10:00:01', '"Bound" pod="shop/cart-0" node="n1"'),
      at('0412 10:00:03', '"Bound" pod="test/cart-0"'),
    ),
    'notes.txt': 'hello\n',
  });

  test('merges logs by time, and keeps a panic behind its record', () => {
    expect(example('timeline', [folder]).stdout).toBe(
      lines(
        '04-12 10:00:01.000000 I scheduler.log  Bound pod="shop/cart-0" node="n1"',
        `04-12 10:00:02.000000 I kubelet.log  ${PROBE.replace('"Probe failed"', 'Probe failed')}`,
        '04-12 10:00:03.000000 I scheduler.log  Bound pod="test/cart-0"',
        '04-12 10:00:04.000000 I kubelet.log  two',
        '    lines \\u001b[J',
        '    kubelet.log  panic: no shelf',
      ),
    );
  });

  test('does not trust the year of a log that was dated by its mtime', () => {
    const copied = savedFolder('copied', {
      'dated.log': lines(`2019-04-12T10:00:02Z ${at('0412 10:00:02', 'second')}`),
      'undated.log': lines(at('0412 10:00:01', 'first'), at('0412 10:00:03', 'third')),
    });
    const { stdout } = example('timeline', ['--until', '2019-04-12T12:00:03+02:00', copied]);
    expect(stdout.match(/\w+$/gm)).toEqual(['first', 'second']);
  });

  test('warns once of a file that is out of order or unreadable, and of no other', () => {
    const minutes = (...list) => lines(...list.map((minute) => at(`0412 10:${minute}:00`, 'up')));
    const mixed = savedFolder('mixed', {
      'a-joined.log': minutes(10, 30, 10, 30, 10, 30, 40),
      'b-sound.log': minutes(15, 25, 35),
      'c-wide.log': Buffer.from(minutes(20), 'utf16le'),
    });
    expect(example('timeline', [mixed]).stderr).toMatch(
      /^Warning: .*c-wide\.log: .*\nWarning: time goes back at a-joined\.log.*\n$/,
    );
  });

  test('follows one object', () => {
    const { stdout } = example('timeline', ['--object', 'shop/cart-0', folder]);
    expect(stdout.match(/^\S+ \S+/gm)).toEqual(['04-12 10:00:01.000000', '04-12 10:00:02.000000']);
    expect(example('timeline', ['--object', 'shop/till', folder])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('about shop/till'),
    });
  });

  test("merges a dump's logs for an object, and otherwise warns that they are out of order", () => {
    const dump = lines(
      '==> kubelet <==',
      at('0412 10:05:00', PROBE),
      '==> scheduler <==',
      at('0412 10:00:00', '"Bound" pod="shop/cart-0"'),
    );
    expect(example('timeline', ['--object', 'cart-0'], dump).stdout).toMatch(/^.*-: scheduler .*\n.*-: kubelet .*\n$/);
    expect(example('timeline', [], dump).stderr).toContain('time goes back at -: scheduler');
  });
});
