import * as fc from 'fast-check';
import type { Trace, TraceFields, TraceStep } from '../index.js';
import { anyText, prose } from './values.js';

/** A trace as Kubernetes 1.19 and later write it, which ends at this time in UTC. */
export function traceEndingAt(endEpochMs: number): fc.Arbitrary<Trace> {
  return fc.integer({ min: 500_000_000, max: 90_000_000_000 }).chain((durationNanos) => {
    const durationMs = durationNanos / 1e6;
    const startEpochMs = endEpochMs - Math.floor(durationMs);
    return fc
      .tuple(fc.nat(2 ** 31 - 1), fc.oneof(prose(), anyText()), traceFields(), steps(startEpochMs, endEpochMs, 2))
      .map(([id, name, fields, steps]) => ({
        id: String(id),
        name,
        fields,
        start: datedByTrace(startEpochMs, 0),
        durationMs,
        steps,
      }));
  });
}

/** The timestamp of a record whose year only its trace shows. */
export function datedByTrace(epochMs: number, extraMicros: number): Trace['start'] {
  const date = new Date(epochMs);
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    microsecond: date.getUTCMilliseconds() * 1000 + extraMicros,
    epochMicros: epochMs * 1000 + extraMicros,
    yearFrom: 'trace',
    zoneFrom: 'assumed',
  };
}

function steps(fromEpochMs: number, endEpochMs: number, depth: number): fc.Arbitrary<TraceStep[]> {
  const step = fc.integer({ min: fromEpochMs, max: endEpochMs }).chain((atEpochMs) =>
    fc
      .tuple(
        prose(),
        traceFields(),
        depth === 0 ? fc.constant(null) : fc.option(steps(atEpochMs, endEpochMs, depth - 1), { freq: 2 }),
      )
      .map(([name, fields, children]): TraceStep => ({
        kind: children === null ? 'step' : 'span',
        name,
        fields,
        durationMs: children === null ? atEpochMs - fromEpochMs : endEpochMs - atEpochMs,
        clock: new Date(atEpochMs).toISOString().slice(11, 23),
        steps: children ?? [],
      })),
  );
  return fc.array(step, { maxLength: 3 });
}

function traceFields(): fc.Arbitrary<TraceFields> {
  const key = fc.constantFrom('verb', 'resource', 'user-agent', 'url', 'client', 'accept');
  const value = fc.oneof(
    prose(),
    fc.constantFrom('', '::1', 'application/json, */*', 'kubelet/v1.28.13 (linux/amd64)'),
  );
  return fc.array(fc.tuple(key, value), { maxLength: 4 }).map((pairs) => Object.fromEntries(pairs));
}
