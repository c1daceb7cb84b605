import type { Trace, TraceStep } from '../../index.js';
import { ETCD_CALL, WEBHOOK_CALL } from './wording.js';

/**
 * Says where most of a trace's time went. Webhooks are tested first, because an etcd update can include calls to them.
 */
export function causeOf(trace: Trace): 'etcd' | 'webhook' | 'unknown' {
  if (timeInSpansMs(trace.steps, WEBHOOK_CALL) > trace.durationMs / 2) return 'webhook';
  if (timeInSpansMs(trace.steps, ETCD_CALL) > trace.durationMs / 2) return 'etcd';
  // Kubernetes 1.21 and 1.23 do not nest traces: each call to etcd or to a webhook is a trace of its own.
  return WEBHOOK_CALL.test(trace.name) ? 'webhook' : ETCD_CALL.test(trace.name) ? 'etcd' : 'unknown';
}

function timeInSpansMs(siblings: readonly TraceStep[], name: RegExp): number {
  return siblings.reduce((sumMs, step, index) => {
    if (step.kind !== 'span') return sumMs;
    return sumMs + (name.test(step.name) ? ownTimeMs(step, index, siblings) : timeInSpansMs(step.steps, name));
  }, 0);
}

/**
 * The duration that Go prints for a span runs until the whole trace ends, so it is too long. The span's own time is the
 * sum of its steps or, if it has none, the time until the next span began.
 */
function ownTimeMs(step: TraceStep, index: number, siblings: readonly TraceStep[]): number {
  if (step.kind === 'step') return step.durationMs;
  if (step.steps.length > 0) return step.steps.map(ownTimeMs).reduce((sumMs, ms) => sumMs + ms);
  let next = index + 1;
  while (siblings[next]?.kind === 'step') next++;
  return step.durationMs - (siblings[next]?.durationMs ?? 0);
}
