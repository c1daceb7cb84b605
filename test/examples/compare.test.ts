import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { HEADER, lines } from '../helpers.js';
import { example } from './run.js';

const folder = mkdtempSync(join(tmpdir(), 'klog-compare-'));
afterAll(() => rmSync(folder, { recursive: true }));

const ERROR = `E${HEADER.slice(1)}`;
const GOOD = [`${HEADER}up`, `${ERROR}"Sync failed" err="shelf is busy"`, 'panic: shelf 7 fell'];
const good = join(folder, 'good.log');
writeFileSync(good, lines(...GOOD));

test.each([
  ['a new error', `${ERROR}no till`, 1, /Only in the bad run:\n +1 {2}error .* no till\n/],
  ['a new cause', `${ERROR}"Sync failed" err="write: disk full"`, 1, /New causes:\n +1 .*Sync failed: disk full\n/],
  ['a new crash', 'panic: no cart', 1, /New crashes:\n +1 {2}panic +no cart\n/],
  ['a known crash with another number', 'panic: shelf 8 fell', 0, /New crashes:\n {2}nothing/],
  ['a new info record', `${HEADER}hello`, 0, /Only in the bad run:\n.* hello\n/],
])('compare --check on %s', (_, line, status, shown) => {
  const bad = lines(...GOOD, line);
  expect(example('compare', ['--check', good, '-'], bad)).toMatchObject({
    status,
    stdout: expect.stringMatching(shown),
  });
});

test('without --check, a difference is no failure', () => {
  expect(example('compare', [good, '-'], lines(`${ERROR}no till`)).status).toBe(0);
});
