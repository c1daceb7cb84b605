// What a log pane pays for its visible text, far into a large log and at its top.
import { tokenize } from 'klog-parser';
import { makeWorkload } from './workloads.js';

export const VIEWPORT = 'Cost: `tokenize` of a viewport at the end of 30 MB / at the start';

const LOG_BYTES = 30e6;
const VIEWPORT_LENGTH = 3000;
const REPEATS = 1000;

export function viewportsAtEndAndStart(kind) {
  const log = makeWorkload(kind, LOG_BYTES).toString();
  // Both viewports show the same text, so that only their place differs.
  const top = log.slice(0, VIEWPORT_LENGTH);
  const text = Buffer.from(log + top).toString();
  const viewportAt = (start) => () => {
    for (let round = 0; round < REPEATS; round++) Array.from(tokenize(text, { start, end: start + VIEWPORT_LENGTH }));
  };
  return [viewportAt(log.length), viewportAt(0)];
}
