// Compiled, never run: nested combinators must infer their types without help.
import * as k from 'klog-parser';
import { slowRequest, stalls, type Stall } from 'klog-parser/apiserver';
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

// @ts-expect-error A reducer of entries cannot take strings.
k.run(['text'], k.summary());
// @ts-expect-error A bare string is not a source of chunks.
k.parseKlogStream('text');
