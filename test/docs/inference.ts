// Compiled, never run: nested combinators must infer their types without help.
import * as k from 'klog-parser';
import { slowRequest, stalls, type Stall } from 'klog-parser/apiserver';
import { readBlobs } from 'klog-parser';
import { expectTypeOf } from 'vitest';

const nested = k.combine({
  total: k.count(),
  byFile: k.groupBy(
    (entry) => entry.source?.file,
    k.combine({ lines: k.countBy((entry) => entry.source?.line), first: k.take(1) }),
  ),
  errors: k.filter((entry) => k.isAtLeast(entry, 'error'), k.onRecords(k.topBy(3, (record) => record.source.line))),
  perMinute: k.groupByTime(
    60_000,
    k.countBy((record) => record.severity),
  ),
  verbs: k.select(
    slowRequest,
    k.countBy((request) => request.verb),
  ),
  names: k.select(
    (entry: k.KlogEntry) => entry.trace,
    k.countBy((trace) => trace.name),
  ),
  worst: k.mapResult(stalls(), ({ episodes }) => episodes[0]),
});

expectTypeOf(k.run(k.parseKlog(''), nested)).toEqualTypeOf<{
  total: number;
  byFile: { key: string; value: { lines: k.Count<number>[]; first: k.KlogEntry[] } }[];
  errors: k.KlogRecord[];
  perMinute: { start: k.Timestamp; value: k.Count<k.Severity>[] }[];
  verbs: k.Count[];
  names: k.Count[];
  worst: Stall | undefined;
}>();
expectTypeOf<k.ResultOf<ReturnType<typeof k.summary>>>().toEqualTypeOf<k.Summary>();
expectTypeOf<k.KlogRecord>().toExtend<k.RecordInit>();

// The inputs decide the type, not the reducer that takes any.
expectTypeOf(k.run([1, 2], k.take(1))).toEqualTypeOf<number[]>();
expectTypeOf(k.runAsync(k.parseKlogStream(['']), k.take(1))).toEqualTypeOf<Promise<k.KlogEntry[]>>();
expectTypeOf(k.filter((entry) => entry.pid === 1, k.count())).toEqualTypeOf<k.Reducer<k.KlogEntry, number>>();
expectTypeOf(k.select((text: string) => (text === '' ? true : 1), k.take(1))).toEqualTypeOf<
  k.Reducer<string, (true | 1)[]>
>();

// `init` decides the state's type, and a union stays whole.
const lastPid = k.defineReducer({
  init: (): number | null => null,
  step: (pid, entry) => entry.pid ?? pid,
  merge: (earlier, later) => later ?? earlier,
  finish: (pid) => pid,
});
expectTypeOf(lastPid).toEqualTypeOf<k.Reducer<k.KlogEntry, number | null>>();
k.defineReducer({
  init: () => 0,
  // @ts-expect-error A step cannot widen the state.
  step: () => 'text',
  merge: (earlier) => earlier,
  finish: (state) => state,
});

// Callers' own generic combinators.
export const fold = <State, In>(zero: State, step: (state: State, input: In) => State): k.Reducer<In, State> =>
  k.defineReducer({ init: () => zero, step, merge: (_, later) => later, finish: (state) => state });
export function collect<In>(): k.Reducer<In, In[]> {
  return k.defineReducer({
    init: (): In[] => [],
    step: (kept, input: In) => [...kept, input],
    merge: (earlier, later) => [...earlier, ...later],
    finish: (kept) => kept,
  });
}
export const runOn = <In, Out>(inputs: In[], test: (input: In) => boolean, reducer: k.Reducer<In, Out>): Out =>
  k.run(inputs, k.filter(test, reducer));
export function firstOf<In>(inputs: In[]): In[] {
  return k.run(inputs, k.take(1));
}
export const namesOf = <In extends { name: string }>(inputs: In[]): k.Count[] =>
  k.run(
    inputs,
    k.countBy((input) => input.name),
  );

// `isAtLeast` narrows an entry only where it is true, also when it is asked twice.
export function narrow(entry: k.KlogEntry, header: k.RecordHeader, either: k.KlogEntry | k.RecordHeader): void {
  if (k.isAtLeast(entry, 'warning')) {
    expectTypeOf(entry).toExtend<k.KlogRecord>();
    if (!k.isAtLeast(entry, 'error')) expectTypeOf(entry.source).toEqualTypeOf<k.Source>();
  } else {
    expectTypeOf(entry).toEqualTypeOf<k.KlogEntry>();
  }
  if (k.isAtLeast(header, 'error')) expectTypeOf(header).toEqualTypeOf<k.RecordHeader>();
  if (k.isAtLeast(either, 'error')) expectTypeOf(either).toEqualTypeOf<k.KlogEntry | k.RecordHeader>();
}

// Whatever names its entries fits a function that takes a NamedEntry.
expectTypeOf(k.mergeByTime({ api: k.parseKlog('').filter(k.isRecord) })).toEqualTypeOf<
  AsyncIterableIterator<k.NamedEntry<'api', k.KlogRecord>>
>();
expectTypeOf<k.NamedEntry<'api', k.KlogRecord> | k.FileEntry>().toExtend<k.NamedEntry>();
expectTypeOf(readBlobs([])).toEqualTypeOf<AsyncIterableIterator<k.FileEntry>>();

// @ts-expect-error A reducer of entries cannot take strings.
k.run(['text'], k.summary());
// @ts-expect-error A bare string is not a source of chunks.
k.parseKlogStream('text');
