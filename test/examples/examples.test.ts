import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { fixture, HEADER } from '../helpers.js';
import { commandOf, example } from './run.js';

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

test.each(readdirSync('examples').filter((name) => name.endsWith('.ts')))('%s answers --help', (name) => {
  expect(example(name.slice(0, -3), ['--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining(name) });
});

test.each([
  ['under a title', `sep=,\nMy "export"\n\ntime,message\n1712916000,"${HEADER}a, b; c"\n`, ''],
  ['with tabs', `time\tmessage\thost\n2024-04-12T10:00:00Z\t${HEADER}a, b; c\th\n`, ''],
  ['as Excel saves it', Buffer.from(`\ufefftime;message\r\n12.04.2024 10:00;"${HEADER}a, b; c"\r\n`, 'utf16le'), ''],
  ['that is cut off', `time,message\n1712916000,"${HEADER}a, b; c"\n1712916001,"${HEADER}`, 'Quote Not Closed'],
])('CSV %s is read through csv-parse', (name, contents, warning) => {
  const { stdout, stderr, status } = example('ndjson', [saved(name, contents)]);
  expect(JSON.parse(stdout)).toMatchObject({ message: 'a, b; c', time: '2024-04-12T10:00:00.000001Z' });
  expect([status, stderr]).toEqual(warning ? [1, expect.stringContaining(warning)] : [0, '']);
});

test("an input that cannot be read gets the library's reason, and no other", () => {
  const { status, stderr } = example('picture', [], `textPayload: '${HEADER}m'\n`);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^Warning: -: .*Ask the tool for JSON.*\n$/)]);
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
  expect(example('picture', [logs]).stderr).toBe('No klog records found.\n');
  saved('logs/0.log', `${HEADER}new\n`);
  expect(example('compare', [QUIET, logs]).stdout).toMatch(/^Only in the bad run:\n.* new\n/);
  const cut = saved('logs/1.log.gz', gzipSync(`${HEADER}m\n`).subarray(0, -9));
  expect(example('redact', [logs])).toMatchObject({
    status: 1,
    stderr: `Warning: ${cut}: The file could not be read to its end: unexpected end of file\nMasked: nothing. Read the result before you share it.\n`,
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
  test('draws the picture in the docs', () => {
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
