import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { REDUCERS } from '../../examples/parallel/reducer.js';
import { parseKlog, run, runAsync } from '../../src/index.js';
import { readLogs } from '../../src/node/index.js';
import { withoutYearFrom } from '../examples/results.js';

const folder = mkdtempSync(join(tmpdir(), 'klog-spark-'));
afterAll(() => rmSync(folder, { recursive: true }));

const SICK = readFileSync('test/fixtures/captures/kube-apiserver-1.34-v2.log', 'utf8');
/** The first run installs Spark. */
const TIMEOUT_MS = 900_000;

test('the Spark job gives what run gives on the whole input', { timeout: TIMEOUT_MS }, () => {
  const logs = [
    ['api server.log', SICK, (text) => text],
    ['collapsed.log', SICK.replace(/\s+/g, ' '), (text) => text],
    ['größe.log.gz', SICK, gzipSync],
  ];
  for (const [name, text, save] of logs) writeFileSync(join(folder, name), save(text));
  const paths = logs.map(([name]) => join(folder, name));
  const rangeBytes = String(Math.ceil(SICK.length / 3));

  const job = spawnSync('examples/spark/local', ['--range-bytes', rangeBytes, ...paths], {
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  expect(job.status, job.stderr).toBe(0);
  const whole = run(
    logs.flatMap(([, text]) => parseKlog(text).map((entry) => ({ entry }))),
    REDUCERS.patterns,
  );
  expect(whole.summary.records).toBe(3 * 993);
  expect(withoutYearFrom(job.stdout)).toEqual(withoutYearFrom(JSON.stringify(whole)));
});

test('with --triage, it gives the problems of one pass', { timeout: TIMEOUT_MS }, async () => {
  const paths = ['kube-apiserver.log', 'kube-scheduler.log'].map((name) => {
    writeFileSync(join(folder, name), gunzipSync(readFileSync(`test/fixtures/outages/etcd-down/${name}.gz`)));
    return join(folder, name);
  });
  const job = spawnSync('examples/spark/local', ['--triage', '--range-bytes', '100000', ...paths], {
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  expect(job.status, job.stderr).toBe(0);
  const { problems } = await runAsync(readLogs(paths), REDUCERS.triage);
  expect(problems[0].subject).toBe('127.0.0.1:2379');
  expect(JSON.parse(job.stdout).problems).toEqual(problems);
});
