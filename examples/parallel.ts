import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import type { ReducerState, ResultOf } from 'klog-parser';
import { listFiles, STDIN } from './lib/input.js';
import { counted, main, printLines } from './lib/terminal.js';
import { partsOf, type Part } from './parallel/parts.js';
import { reducePart, reducer } from './parallel/reducer.js';

const USAGE = `Spreads one large file, or many, over the cores, and merges the states into the result of a single pass.
  tsx examples/parallel.ts [--threads N] [--json] PATH...`;

/** Small enough to keep every core busy to the end, and large enough that merging the states costs little. */
const RANGE_BYTES = 8 * 2 ** 20;

if (isMainThread) {
  main(USAGE, { threads: { type: 'string' }, json: { type: 'boolean' } }, async (positionals, values) => {
    const threads = Number(values.threads ?? availableParallelism());
    if (!Number.isInteger(threads) || threads < 1) throw new Error('--threads takes a whole number from 1.');

    const paths = await listFiles(positionals);
    const parts: Part[][] = [];
    for (const path of paths) parts.push(await partsOf(path, threads === 1 ? Infinity : RANGE_BYTES));
    const result = reducer.finish(await reduceAll(parts.flat(), threads));
    await printLines(values.json ? [JSON.stringify(result)] : describe(result, paths.length));
  });
} else {
  parentPort?.on('message', async (part: Part) => parentPort?.postMessage(await reducePart(part)));
}

async function reduceAll(parts: readonly Part[], threads: number): Promise<ReducerState> {
  const waiting = parts.entries();
  const showDone = progressOf(parts);
  const early = new Map<number, ReducerState>();
  let merged = reducer.init();
  let mergedCount = 0;

  async function work(worker: Worker | null): Promise<void> {
    for (const [index, part] of waiting) {
      early.set(index, await (worker === null || part.path === STDIN ? reducePart(part) : reduceIn(worker, part)));
      // The order of merging matters, so a state waits for those before it.
      for (let state; (state = early.get(mergedCount)); early.delete(mergedCount++))
        merged = reducer.merge(merged, state);
      showDone(part);
    }
    await worker?.terminate();
  }

  const count = Math.min(threads, parts.length);
  await Promise.all(Array.from({ length: count }, () => work(count === 1 ? null : startWorker())));
  return merged;
}

function startWorker(): Worker {
  // A worker does not inherit tsx. For compiled JavaScript, `new Worker(new URL(import.meta.url))` is enough.
  const [api, self] = [import.meta.resolve('tsx/esm/api'), import.meta.url].map((url) => JSON.stringify(url));
  return new Worker(`import(${api}).then((tsx) => tsx.tsImport(${self}, ${self}))`, { eval: true });
}

async function reduceIn(worker: Worker, part: Part): Promise<ReducerState> {
  worker.postMessage(part);
  const [state] = await once(worker, 'message');
  return state;
}

/** Returns the function to call as each part is done. */
function progressOf(parts: readonly Part[]): (done: Part) => void {
  const totalBytes = parts.reduce((sum, { bytes }) => sum + bytes, 0);
  let doneBytes = 0;
  return ({ bytes }) => {
    doneBytes += bytes;
    const text = doneBytes < totalBytes ? `${Math.floor(doneBytes / 1e6)} of ${Math.ceil(totalBytes / 1e6)} MB` : '';
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
  };
}

function describe({ summary, patterns }: ResultOf<typeof reducer>, logCount: number): string[] {
  return [
    `${counted(summary.records, 'record')} in ${counted(logCount, 'log')}`,
    ...patterns
      .slice(0, 20)
      .map(({ count, severity, template }) => `${String(count).padStart(8)}  ${severity.padEnd(7)}  ${template}`),
  ];
}
