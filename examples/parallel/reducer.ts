import { combine, mapResult, patterns, summary, type ReducerState } from 'klog-parser';
import { entriesOf, type Part } from './parts.js';

// Every thread or process builds the same reducer, so their states fit together.
export const reducer = combine({
  summary: summary(),
  // A record's `lineNumber` and `offset` count from the start of its range, so only its text is kept.
  patterns: mapResult(patterns(), (found) => found.map((pattern) => ({ ...pattern, sample: pattern.sample.raw }))),
});

export async function reducePart(part: Part): Promise<ReducerState> {
  let state = reducer.init();
  for await (const entry of entriesOf(part)) state = reducer.step(state, entry);
  return state;
}
