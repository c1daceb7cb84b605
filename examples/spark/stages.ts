// The three stages that job.py hands to Node. Each reads and writes one JSON value to a line.
import { createInterface } from 'node:readline';
import { main, printLines, write } from '../lib/terminal.js';
import { partsOf } from '../parallel/parts.js';
import { reducePart, reducer } from '../parallel/reducer.js';

main('tsx examples/spark/stages.ts split BYTES | reduce | merge', {}, async ([stage, rangeBytes]) => {
  const send = (value: unknown) => write(`${JSON.stringify(value)}\n`);
  let merged = reducer.init();
  for await (const line of createInterface({ input: process.stdin })) {
    const value = JSON.parse(line);
    if (stage === 'split') for (const part of await partsOf(value, Number(rangeBytes))) await send(part);
    else if (stage === 'reduce') await send(await reducePart(value));
    else merged = reducer.merge(merged, value);
  }
  if (stage === 'merge') await printLines([JSON.stringify(reducer.finish(merged))]);
});
