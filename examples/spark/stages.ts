// The three stages that job.py hands to Node. Each reads and writes one JSON value to a line.
import { createInterface } from 'node:readline';
import { main, printLines, write } from '../lib/terminal.js';
import { partsOf } from '../parallel/parts.js';
import { reducePart, REDUCERS } from '../parallel/reducer.js';

const USAGE = 'tsx examples/spark/stages.ts [--triage] split BYTES | reduce | merge';

main(USAGE, { triage: { type: 'boolean' } }, async ([stage, rangeBytes], { triage }) => {
  const job = triage ? 'triage' : 'patterns';
  const reducer = REDUCERS[job];
  const send = (value: unknown) => write(`${JSON.stringify(value)}\n`);
  let merged = reducer.init();
  for await (const line of createInterface({ input: process.stdin })) {
    const value = JSON.parse(line);
    if (stage === 'split')
      for (const part of await partsOf(value.path, value.name, Number(rangeBytes))) await send(part);
    else if (stage === 'reduce') await send(await reducePart(value, job));
    else merged = reducer.merge(merged, value);
  }
  if (stage === 'merge') await printLines([JSON.stringify(reducer.finish(merged))]);
});
