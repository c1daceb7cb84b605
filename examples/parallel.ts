// Reduces many files in worker threads, and merges their states into one result.
//   tsx examples/parallel.ts logs/*.log.gz
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { combine, patterns, summary, type ReducerState } from 'klog-parser';
import { pathsOrStdin, readLogs, STDIN } from './lib/input.js';
import { counted, main, printLines } from './lib/terminal.js';

// Every thread builds the same reducer, so their states fit together.
const reducer = combine({ summary: summary(), patterns: patterns() });

if (isMainThread) {
  main(async (args) => {
    const paths = pathsOrStdin(args);
    const states = await reduceAll(paths);
    const result = reducer.finish(states.reduce(reducer.merge, reducer.init()));
    await printLines([
      `${counted(result.summary.records, 'record')} in ${counted(paths.length, 'log')}`,
      ...result.patterns
        .slice(0, 20)
        .map(({ count, severity, template }) => `${String(count).padStart(8)}  ${severity.padEnd(7)}  ${template}`),
    ]);
  });
} else {
  parentPort?.postMessage(await reduceHere(workerData));
}

/** One state for each path, in the order of the paths. */
async function reduceAll(paths: readonly string[]): Promise<ReducerState[]> {
  const states: ReducerState[] = [];
  const waiting = paths.entries();
  let done = 0;
  async function work(): Promise<void> {
    for (const [index, path] of waiting) {
      states[index] = await (path === STDIN ? reduceHere(path) : reduceInWorker(path));
      if (process.stderr.isTTY)
        process.stderr.write(`\r\x1b[K${++done < paths.length ? `${done} of ${paths.length} logs` : ''}`);
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return states;
}

async function reduceHere(path: string): Promise<ReducerState> {
  let state = reducer.init();
  for await (const entry of readLogs([path])) state = reducer.step(state, entry);
  return state;
}

async function reduceInWorker(path: string): Promise<ReducerState> {
  // A worker does not inherit tsx. For compiled JavaScript, `new Worker(new URL(import.meta.url), ...)` is enough.
  const [api, self] = [import.meta.resolve('tsx/esm/api'), import.meta.url].map((url) => JSON.stringify(url));
  const worker = new Worker(`import(${api}).then((tsx) => tsx.tsImport(${self}, ${self}))`, {
    eval: true,
    workerData: path,
  });
  const [state] = await once(worker, 'message');
  return state;
}
