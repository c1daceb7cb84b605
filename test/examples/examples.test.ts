import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { fixture, HEADER } from '../helpers.js';
import { commandOf, environment, example } from './run.js';

const SICK = 'test/fixtures/captures/kube-apiserver-1.34-v2.log';
const QUIET = 'test/fixtures/captures/kube-apiserver-1.34-v0.log';
const HOSTILE = `E${HEADER.slice(1)}Trace[1]: "<script>\\x1b[J\\u009b" url:"/><b>& (12-Apr-2024 09:59:59.000) (total time: 900ms):\n`;

const folder = mkdtempSync(join(tmpdir(), 'klog-examples-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

test('a log that has no year is dated by its mtime, with a notice', () => {
  const path = saved('undated.log', `${HEADER}m\n`);
  utimesSync(path, new Date('2021-05-01'), new Date('2021-05-01'));
  expect(example('ndjson', [path])).toMatchObject({
    stdout: expect.stringContaining('2021-04-12'),
    stderr: expect.stringContaining('mtime'),
  });
});

test('ndjson writes one object for each entry', () => {
  const rows = example('ndjson', [SICK])
    .stdout.trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([rows.length, rows.filter(({ trace }) => trace).length]).toEqual([994, 29]);
  expect(rows[0]).toMatchObject({
    time: expect.stringMatching(/^2026-12-25T05:40:00\.\d{6}Z$/),
    severity: 'info',
    lineNumber: 1,
  });
});

test.each(['ndjson', 'follow'])('%s ends quietly when its reader does', async (name) => {
  const child = spawn(
    process.execPath,
    commandOf(name, [saved('long.log', fixture('captures/kube-apiserver-1.34-v2.log').repeat(5))]),
  );
  const errors = child.stderr.toArray();
  await once(child.stdout, 'data');
  child.stdout.destroy();
  expect([await once(child, 'exit'), await errors]).toEqual([[0, null], []]);
});

test('compare lists what only the bad run logged', () => {
  const [onlyBad] = example('compare', [QUIET, SICK]).stdout.split('\n\n');
  expect(onlyBad).toMatch(/^Only in the bad run:\n +\d+ {2}error/);
  expect(onlyBad).toMatch(/info +trace\.go {2}Trace "Update"/);
});

test('compare refuses a log with no records, where it would find no difference', () => {
  expect(example('compare', ['-', QUIET], 'hello\n')).toMatchObject({
    status: 1,
    stderr: 'No klog records found in -.\n',
  });
});

test('a directory stands for its files, and an error names the file', () => {
  const logs = join(folder, 'logs');
  mkdirSync(logs);
  expect(example('picture', [logs]).stderr).toBe(`There are no files in ${logs}.\n`);
  saved('logs/0.log', `${HEADER}new\n`);
  expect(example('compare', [QUIET, logs]).stdout).toMatch(/^Only in the bad run:\n.* new\n/);
  const cut = saved('logs/1.log.gz', gzipSync(`${HEADER}m\n`).subarray(0, -9));
  expect(example('redact', [logs])).toMatchObject({ status: 1, stderr: `${cut}: unexpected end of file\n` });
});

describe('follow', () => {
  test('colours tokens', () => {
    expect(example('follow', [], `${HEADER}"m" port=1\n`, { FORCE_COLOR: '1' }).stdout).toContain(
      '\x1b[36mport\x1b[0m',
    );
  });

  test('prints what is added to a file', async () => {
    const path = saved('live.log', `${HEADER}first\n`);
    const child = spawn(process.execPath, commandOf('follow', [path]), { env: environment() });
    try {
      expect(String(await once(child.stdout, 'data'))).toBe(`${HEADER}first\n`);
      appendFileSync(path, `${HEADER}second\n`);
      expect(String(await once(child.stdout, 'data'))).toBe(`${HEADER}second\n`);
    } finally {
      child.kill();
    }
  });
});

test('parallel merges the files into what one pass gives', () => {
  const [heading, ...rows] = example('parallel', [
    SICK,
    QUIET,
    saved('copy.gz', gzipSync(readFileSync(SICK))),
  ]).stdout.split('\n');
  const joined = [SICK, QUIET, SICK].map((path) => readFileSync(path, 'utf8')).join('');
  expect(heading).toBe('2242 records in 3 logs');
  expect(rows).toEqual(example('parallel', [], joined).stdout.split('\n').slice(1));
});

describe('picture', () => {
  test('draws what the README shows', () => {
    const { stdout } = example('picture', [SICK]);
    expect(stdout).toContain('Slowest trace: 1.5 s, cause etcd');
    expect(stdout).toBe(readFileSync('docs/picture.svg', 'utf8'));
  });

  test('escapes log text', () => {
    const { stdout } = example('picture', [], HOSTILE);
    expect(stdout).toContain('&#60;script&#62;\\u001b');
    expect(stdout).not.toMatch(/<script|<b>|NaN/);
  });
});

test.each(['triage', 'timeline', 'ndjson', 'follow', 'parallel', 'picture'])(
  '%s writes no control character from the log',
  (name) => {
    const { stdout, status } = example(name, [], `${HOSTILE}E${HEADER.slice(1)}raw \x1b[J \u009b \u202e\n`);
    expect([status, /(?!\n)[\p{Cc}\u202e]/u.test(stdout), stdout.length > 0]).toEqual([0, false, true]);
  },
);
