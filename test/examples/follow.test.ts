import { spawn } from 'node:child_process';
import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { HEADER } from '../helpers.js';
import { newLog } from '../node/follow/follow.js';
import { commandOf, environment, example } from './run.js';

const [FIRST, SECOND, THIRD] = ['first', 'second', 'third'].map((message) => `${HEADER}${message}\n`);

function follow(...args) {
  const child = spawn(process.execPath, commandOf('follow', args), { env: environment() });
  onTestFinished(() => void child.kill());
  let printed = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (printed += text));
  return { stdin: child.stdin, hasPrinted: (text) => expect.poll(() => printed, { timeout: 60_000 }).toBe(text) };
}

test('colours tokens', () => {
  expect(example('follow', [], `${HEADER}"m" port=1\n`, { FORCE_COLOR: '1' }).stdout).toContain('\x1b[36mport\x1b[0m');
});

test('prints what is added to a file, and goes on when it is rotated', async () => {
  const path = newLog(FIRST);
  const { hasPrinted } = follow(path);
  await hasPrinted(FIRST);
  appendFileSync(path, SECOND);
  await hasPrinted(FIRST + SECOND);
  renameSync(path, `${path}.1`);
  writeFileSync(path, THIRD);
  await hasPrinted(FIRST + SECOND + THIRD);
});

test('prints the last record of a pipe that stays open', async () => {
  const { stdin, hasPrinted } = follow();
  stdin.write(FIRST);
  await hasPrinted(FIRST);
  stdin.write(SECOND);
  await hasPrinted(FIRST + SECOND);
});

test('prints gzip, from a file of any name or a pipe, and ends', () => {
  const results = [example('follow', [newLog(gzipSync(FIRST))]), example('follow', [], gzipSync(FIRST))];
  for (const result of results) expect(result).toMatchObject({ status: 0, stdout: FIRST, stderr: '' });
});

test('ends on an empty pipe', () => expect(example('follow', [])).toMatchObject({ status: 0, stdout: '', stderr: '' }));

test('follows a file in UTF-16', async () => {
  const path = newLog(Buffer.from(`\ufeff${FIRST}`, 'utf16le'));
  const { hasPrinted } = follow(path);
  await hasPrinted(`\ufeff${FIRST}`);
  appendFileSync(path, SECOND, 'utf16le');
  await hasPrinted(`\ufeff${FIRST}${SECOND}`);
});

test('says that a file is missing', () => {
  expect(example('follow', [newLog()])).toMatchObject({ status: 1, stderr: expect.stringContaining('ENOENT') });
});
