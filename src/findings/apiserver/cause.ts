import type { Trace, TraceStep } from '../../index.js';
import { ETCD_CALL, WEBHOOK_CALL } from './wording.js';

/** Where most of a trace's time went. Webhooks are asked first, because an etcd update can call them. */
export function causeOf(trace: Trace): 'etcd' | 'webhook' | 'unknown' {
  if (timeInSpansMs(trace.steps, WEBHOOK_CALL) > trace.durationMs / 2) return 'webhook';
  if (timeInSpansMs(trace.steps, ETCD_CALL) > trace.durationMs / 2) return 'etcd';
  // 1.21 and 1.23 nest nothing: each call is a trace of its own.
  return WEBHOOK_CALL.test(trace.name) ? 'webhook' : ETCD_CALL.test(trace.name) ? 'etcd' : 'unknown';
}

function timeInSpansMs(siblings: readonly TraceStep[], name: RegExp): number {
  return siblings.reduce((sumMs, step, index) => {
    if (step.kind !== 'span') return sumMs;
    return sumMs + (name.test(step.name) ? ownTimeMs(step, index, siblings) : timeInSpansMs(step.steps, name));
  }, 0);
}

/**
 * A span's printed time runs until the root's end, so its own is that of its steps or, with none, what
 * passed until the next span.
 */
function ownTimeMs(step: TraceStep, index: number, siblings: readonly TraceStep[]): number {
  if (step.kind === 'step') return step.durationMs;
  if (step.steps.length > 0) return step.steps.map(ownTimeMs).reduce((sumMs, ms) => sumMs + ms);
  let next = index + 1;
  while (siblings[next]?.kind === 'step') next++;
  return step.durationMs - (siblings[next]?.durationMs ?? 0);
}
