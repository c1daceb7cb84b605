import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { entriesOf, partsOf } from '../../examples/parallel/parts.js';
import { reducer } from '../../examples/parallel/reducer.js';
import { parseKlog, run } from '../../src/index.js';
import { withoutYearFrom } from './results.js';
import { runExample } from './run.js';

const SICK = readFileSync('test/fixtures/captures/kube-apiserver-1.34-v2.log', 'utf8');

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
  expect(withoutYearFrom(stdout)).toEqual(withoutYearFrom(JSON.stringify(run(parseKlog(text), reducer))));
});

test.each([
  ['a log is cut', SICK, 4],
  ['gzip is read whole', gzipSync(SICK, { level: 0 }), 1],
  ['a document is read whole', JSON.stringify(SICK.split('\n').map((message) => ({ message }))), 1],
  ['UTF-16 is read whole', Buffer.from(`\ufeff${SICK}`, 'utf16le'), 1],
])('%s', async (name, contents, partCount) => {
  const parts = await partsOf(saved(name, contents), SICK.length / 3.5);
  let recordCount = 0;
  for (const part of parts) for await (const { kind } of entriesOf(part)) if (kind === 'record') recordCount++;
  expect([parts.length, recordCount]).toEqual([partCount, 993]);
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
