import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { HEADER, lines } from '../../helpers.js';
import { cri } from '../../properties/wrappers.js';
import { createRandom } from '../../random.js';
import { newLog } from './follow.js';

const KILLS = 12;
const VALUE = 'größe 🚀\nsecond line';

/** A block, one line of which is in parts. */
const linesOf = (index) => [
  cri(`${HEADER}"record ${index}" k=<`),
  cri('\tgrö', 'P'),
  cri('ße 🚀'),
  cri('\tsecond line'),
  cri(' >'),
];

/** Appends in pieces that end anywhere, and rotates between lines as the kubelet does. Returns how many records it wrote. */
async function writeAndRotate(path, { below }, isDone) {
  let [count, turn] = [0, 0];
  const rotated = (turn) => `${path}.20260412-${String(turn).padStart(6, '0')}`;
  while (!isDone()) {
    for (const line of linesOf(count++)) {
      const bytes = Buffer.from(lines(line));
      const cut = below(bytes.length);
      appendFileSync(path, bytes.subarray(0, cut));
      if (below(10) === 0) await sleep(below(3));
      appendFileSync(path, bytes.subarray(cut));
      if (below(300) > 0 || !existsSync(`${path}-position`)) continue;
      if (turn > 0) {
        writeFileSync(`${rotated(turn)}.tmp`, gzipSync(readFileSync(rotated(turn))));
        renameSync(`${rotated(turn)}.tmp`, `${rotated(turn)}.gz`);
        rmSync(rotated(turn));
      }
      renameSync(path, rotated(++turn));
    }
  }
  return { count, turn };
}

function readBatches(output) {
  const whole = (existsSync(output) ? readFileSync(output, 'utf8') : '')
    .split('\n')
    .filter((line) => /\]\}\]\}$/.test(line));
  return whole.map((line) => JSON.parse(line));
}

test('a shipper that is killed again and again loses nothing, and repeats only the batch in hand', async () => {
  const { seed } = fc.readConfigureGlobal();
  const path = newLog('', '0.log');
  const output = `${path}-shipped`;
  async function startShipper() {
    const script = ['test/node/follow/shipper.mjs', path, output, `${path}-position`];
    const child = spawn(process.execPath, script, { stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void child.kill('SIGKILL'));
    const exited = once(child, 'exit');
    await Promise.race([once(child.stdout, 'data'), exited]);
    return async () => {
      child.kill('SIGKILL');
      expect(await exited).toEqual([null, 'SIGKILL']);
    };
  }

  const moments = createRandom(seed);
  let kills = 0;
  onTestFinished(async () => {
    kills = KILLS;
    await writing;
  });
  const writing = writeAndRotate(path, createRandom(seed + 1), () => kills >= KILLS);
  while (kills < KILLS) {
    const kill = await startShipper();
    // On a slow machine, a shipper might always be killed before its first batch.
    while (!existsSync(`${path}-position`)) await sleep(10);
    await sleep(moments.below(250));
    await kill();
    kills++;
  }
  const { count, turn } = await writing;
  const kill = await startShipper();
  const hasLast = () => readBatches(output).at(-1)?.batch.at(-1).message === `record ${count - 1}`;
  await expect.poll(hasLast, { timeout: 60_000 }).toBe(true);
  await kill();

  const shipped = [];
  let [lastPid, lastBatchStart] = [null, 0];
  for (const { pid, batch } of readBatches(output)) {
    const start = Number(batch[0].message.slice('record '.length));
    expect(pid === lastPid ? [shipped.length] : [shipped.length, lastBatchStart]).toContain(start);
    shipped.splice(start, Infinity, ...batch);
    [lastPid, lastBatchStart] = [pid, start];
  }
  const expected = (_, index) => ({ message: `record ${index}`, fields: { k: VALUE }, diagnostics: [] });
  expect(shipped).toEqual(Array.from({ length: count }, expected));
  expect(turn).toBeGreaterThan(1);
});
