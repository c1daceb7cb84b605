import * as fc from 'fast-check';
import type { Trace, TraceFields, TraceStep } from '../index.js';
import { datedByTrace } from './times.js';
import { anyText, prose } from './values.js';

/** A step that has no time yet. `permille` says when it is logged, in thousandths of its parent's duration. */
interface StepPlan {
  readonly name: string;
  readonly fields: TraceFields;
  readonly permille: number;
  readonly children: readonly StepPlan[] | null;
}

/** Generates a function that takes an end time, and returns a trace as Kubernetes 1.19 and later write it. */
export function traceEndingAt(): fc.Arbitrary<(endEpochMs: number) => Trace> {
  const durationNanos = fc.integer({ min: 500_000_000, max: 90_000_000_000 });
  return fc
    .tuple(fc.nat(2 ** 31 - 1), fc.oneof(prose(), anyText()), traceFields(), durationNanos, stepPlans(2))
    .map(([id, name, fields, durationNanos, plans]) => (endEpochMs) => {
      const durationMs = durationNanos / 1e6;
      const startEpochMs = endEpochMs - Math.floor(durationMs);
      const steps = placeSteps(plans, startEpochMs, endEpochMs);
      return { id: String(id), name, fields, start: datedByTrace(startEpochMs * 1000), durationMs, steps };
    });
}

function stepPlans(depth: number): fc.Arbitrary<StepPlan[]> {
  const children = depth === 0 ? fc.constant(null) : fc.oneof(fc.constant(null), stepPlans(depth - 1));
  const plan = fc
    .tuple(prose(), traceFields(), fc.nat(1000), children)
    .map(([name, fields, permille, children]) => ({ name, fields, permille, children }));
  return fc.array(plan, { maxLength: 3 });
}

function placeSteps(plans: readonly StepPlan[], fromEpochMs: number, endEpochMs: number): TraceStep[] {
  return plans.map(({ name, fields, permille, children }) => {
    const atEpochMs = fromEpochMs + Math.round(((endEpochMs - fromEpochMs) * permille) / 1000);
    return {
      kind: children === null ? 'step' : 'span',
      name,
      fields,
      durationMs: children === null ? atEpochMs - fromEpochMs : endEpochMs - atEpochMs,
      clock: new Date(atEpochMs).toISOString().slice(11, 23),
      steps: placeSteps(children ?? [], atEpochMs, endEpochMs),
    };
  });
}

function traceFields(): fc.Arbitrary<TraceFields> {
  const key = fc.constantFrom('verb', 'resource', 'user-agent', 'url', 'client', 'accept');
  const value = fc.oneof(
    prose(),
    fc.constantFrom('', '::1', 'application/json, */*', 'kubelet/v1.28.13 (linux/amd64)'),
  );
  return fc.array(fc.tuple(key, value), { maxLength: 4 }).map((pairs) => Object.fromEntries(pairs));
}
