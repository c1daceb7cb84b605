import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { partsOf } from '../../examples/parallel/parts.js';
import { reducePart, REDUCERS } from '../../examples/parallel/reducer.js';
import { parseKlog, run, runAsync } from '../../src/index.js';
import { readLogs } from '../../src/node/index.js';
import { withoutYearFrom } from './results.js';
import { runExample } from './run.js';

const SICK = readFileSync('test/fixtures/captures/kube-apiserver-1.34-v2.log', 'utf8');
const ETCD_DOWN = 'test/fixtures/outages/etcd-down';
const OUTAGE =
  'I1225 15:40:00.000000   15118 a.go:1] all is well → here\n'.repeat(3000) +
  gunzipSync(readFileSync(`${ETCD_DOWN}/kube-apiserver.log.gz`));

const folder = mkdtempSync(join(tmpdir(), 'klog-parallel-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

const parallel = (...args) => runExample('parallel', args);

test('one large file on three threads gives the result of a single pass', async () => {
  const text = SICK.repeat(Math.ceil(20e6 / SICK.length));
  const { stdout } = await parallel('--threads', '3', '--json', saved('large.log', text));
  expect(withoutYearFrom(stdout)).toEqual(
    withoutYearFrom(
      JSON.stringify(
        run(
          parseKlog(text).map((entry) => ({ entry })),
          REDUCERS.patterns,
        ),
      ),
    ),
  );
});

test.each([
  ['a log is cut', SICK, 4],
  ['gzip is read whole', gzipSync(SICK, { level: 0 }), 1],
  ['a document is read whole', JSON.stringify(SICK.split('\n').map((message) => ({ message }))), 1],
  ['UTF-16 is read whole', Buffer.from(`\ufeff${SICK}`, 'utf16le'), 1],
])('%s', async (name, contents, partCount) => {
  const parts = await partsOf(saved(name, contents), name, SICK.length / 3.5);
  const { merge, finish } = REDUCERS.patterns;
  const states = await Promise.all(parts.map((part) => reducePart(part, 'patterns')));
  expect([parts.length, finish(states.reduce(merge)).summary.records]).toEqual([partCount, 993]);
});

test.each([
  ['a log dated by its mtime', OUTAGE, 4],
  ['a log that shows its year', `Log file created at: 2024/12/25 15:00:00\n${OUTAGE}`, 4],
  ['a dump, which is read whole', `==> server <==\n${OUTAGE}`, 1],
])('the parts of %s give the problems of one pass', async (name, text, partCount) => {
  const path = saved(name, text);
  const parts = await partsOf(path, name, text.length / 3.5);
  const { merge, finish } = REDUCERS.triage;
  const states = await Promise.all(parts.map((part) => reducePart(part, 'triage')));
  const { problems } = await runAsync(readLogs(path), REDUCERS.triage);
  expect(problems[0].first.line).toBeGreaterThan(3000);
  expect([parts.length, finish(states.reduce(merge)).problems]).toEqual([partCount, problems]);
});

test('--triage prints the report of triage.ts', async () => {
  const { stdout } = await parallel('--triage', '--threads', '2', ETCD_DOWN);
  expect(stdout).toContain('1. Cannot reach 127.0.0.1:2379');
  expect(stdout).toBe((await runExample('triage', [ETCD_DOWN])).stdout);
});

test('an error in a worker, or a wrong argument, ends it with a message', async () => {
  const cut = saved('cut.gz', gzipSync(SICK).subarray(0, 5000));
  expect(await parallel('--threads', '2', cut, saved('a.log', SICK))).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/unexpected end of file\n$/),
  });
  expect((await parallel('--threads', '0', cut)).stderr).toBe('--threads takes a whole number from 1.\n');
});
