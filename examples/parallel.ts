import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import type { ReducerState, ResultOf } from 'klog-parser';
import { formatTriage } from 'klog-parser/triage';
import { listFiles, shortNames, STDIN } from './lib/input.js';
import { counted, main, printLines, showStatus } from './lib/terminal.js';
import { partsOf, type Part } from './parallel/parts.js';
import { reducePart, REDUCERS, type Job } from './parallel/reducer.js';

const USAGE = `Spreads one large file, or many, over the cores, and merges the states into the result of a single pass:
the commonest patterns or, with --triage, what is wrong.
  tsx examples/parallel.ts [--triage] [--threads N] [--json] PATH...`;

const FLAGS = { triage: { type: 'boolean' }, threads: { type: 'string' }, json: { type: 'boolean' } } as const;
/** Sending and merging a state takes time, so a file has no more ranges than there are threads, and none is small. */
const MIN_RANGE_BYTES = 8 * 2 ** 20;

if (isMainThread) {
  main(USAGE, FLAGS, async (positionals, flags) => {
    const threads = Number(flags.threads ?? availableParallelism());
    if (!Number.isInteger(threads) || threads < 1) throw new Error('--threads takes a whole number from 1.');

    const paths = await listFiles(positionals);
    const names = shortNames(paths);
    const parts: Part[][] = [];
    for (const [index, path] of paths.entries()) {
      parts.push(await partsOf(path, names[index] ?? path, MIN_RANGE_BYTES, threads));
    }
    const job = flags.triage ? 'triage' : 'patterns';
    const result = REDUCERS[job].finish(await reduceAll(parts.flat(), job, threads));
    if (flags.json) await printLines([JSON.stringify(result)]);
    else await printLines('problems' in result ? formatTriage(result).split('\n') : describe(result, paths.length));
  });
} else {
  parentPort?.on('message', async ([part, job]: [Part, Job]) => parentPort?.postMessage(await reducePart(part, job)));
}

async function reduceAll(parts: readonly Part[], job: Job, threads: number): Promise<ReducerState> {
  const { init, merge } = REDUCERS[job];
  const waiting = parts.entries();
  const totalBytes = parts.reduce((sum, { bytes }) => sum + bytes, 0);
  const early = new Map<number, ReducerState>();
  let [merged, mergedCount, doneBytes] = [init(), 0, 0];

  async function work(worker: Worker | null): Promise<void> {
    for (const [index, part] of waiting) {
      early.set(
        index,
        await (worker === null || part.path === STDIN ? reducePart(part, job) : reduceIn(worker, part, job)),
      );
      // The order of merging matters, so a state waits for those before it.
      for (let state; (state = early.get(mergedCount)); early.delete(mergedCount++)) merged = merge(merged, state);
      doneBytes += part.bytes;
      showStatus(`${Math.floor(doneBytes / 1e6)} of ${Math.ceil(totalBytes / 1e6)} MB`);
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

async function reduceIn(worker: Worker, part: Part, job: Job): Promise<ReducerState> {
  worker.postMessage([part, job]);
  const [state] = await once(worker, 'message');
  return state;
}

function describe({ summary, patterns }: ResultOf<typeof REDUCERS.patterns>, logCount: number): string[] {
  return [
    `${counted(summary.records, 'record')} in ${counted(logCount, 'log')}`,
    ...patterns
      .slice(0, 20)
      .map(({ count, severity, template }) => `${String(count).padStart(8)}  ${severity.padEnd(7)}  ${template}`),
  ];
}
