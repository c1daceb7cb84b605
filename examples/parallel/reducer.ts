import { combine, createLogNamer, foldAsync, mapResult, patterns, select, summary } from 'klog-parser';
import type { KlogEntry, NamedEntry, Reducer, ReducerState } from 'klog-parser';
import { readLog, readLogs } from 'klog-parser/node';
import { triage } from 'klog-parser/triage';
import { READ_OPTIONS } from '../lib/input.js';
import { readRange, type Part } from './parts.js';

const overview = combine({
  summary: summary(),
  patterns: mapResult(patterns(), (found) => found.map((pattern) => ({ ...pattern, sample: pattern.sample.raw }))),
});

// Every thread or process builds the same reducers, so their states fit together.
export const REDUCERS = { patterns: select(({ entry }: NamedEntry) => entry, overview), triage: triage() };
export type Job = keyof typeof REDUCERS;

/** Gives the reducer the entries that one pass of `readLogs` would. */
export function reducePart({ path, name, range }: Part, job: Job): Promise<ReducerState> {
  const reducer: Reducer<NamedEntry, unknown> = REDUCERS[job];
  const nameOf = createLogNamer(name);
  if (range === null) {
    // Triage reports a file that fails, where the overview has no place for it.
    if (job === 'patterns') return foldAsync(readLog(path, READ_OPTIONS), overview);
    const rename = (named: NamedEntry) => ({ ...named, log: nameOf(named.entry) });
    return foldAsync(readLogs(path, READ_OPTIONS), select(rename, reducer));
  }

  // A range counts from its own start, and was told its year.
  const { linesBefore, charactersBefore, firstTime } = range;
  function place(entry: KlogEntry): NamedEntry {
    const line = linesBefore + entry.lineNumber;
    Object.assign(entry, { lineNumber: line, offset: charactersBefore + entry.offset });
    if (entry.timestamp?.yearFrom === 'option') Object.assign(entry.timestamp, { yearFrom: firstTime.yearFrom });
    return { log: nameOf(entry), entry, file: path, line };
  }
  return foldAsync(readRange(path, range), select(place, reducer));
}
