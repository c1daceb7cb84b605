import { MS_PER_DAY, msSinceMidnight } from './timestamp.js';
import type { Trace, TraceStep } from './trace.js';

interface PlacedStep {
  readonly step: TraceStep;
  readonly depth: number;
  readonly parent: number | null;
}

/** The start, the clocks and the durations are each truncated to milliseconds. */
const ROUNDING_MS = 2;

/**
 * Every step and span, depth first, for drawing a waterfall. `startMs` is from the trace's start;
 * `null` if the log cannot tell. `parent` is the index of the row of the enclosing span.
 *
 * @example
 * ```ts
 * for (const { trace } of parseKlog(text)) {
 *   for (const { step, depth, startMs } of trace ? traceTimeline(trace) : []) {
 *     console.log(' '.repeat(depth), step.name, startMs, step.durationMs);
 *   }
 * }
 * ```
 */
export function traceTimeline(
  trace: Trace,
): { step: TraceStep; depth: number; parent: number | null; startMs: number | null }[] {
  const rows = flatten(trace);
  const steps = rows.map(({ step }) => step);
  const starts = steps.some(({ clock }) => clock === null)
    ? startsFromSums(trace, steps)
    : startsFromClocks(trace, steps);
  return rows.map((row, index) => ({ ...row, startMs: starts[index] ?? null }));
}

function flatten(trace: Trace): PlacedStep[] {
  const rows: PlacedStep[] = [];
  const add = (steps: readonly TraceStep[], depth: number, parent: number | null): void => {
    for (const step of steps) {
      rows.push({ step, depth, parent });
      add(step.steps, depth + 1, rows.length - 1);
    }
  };
  add(trace.steps, 0, null);
  return rows;
}

/** Without clocks, steps can be placed only if they fill the trace, so that none was left out between them. */
function startsFromSums(trace: Trace, steps: readonly TraceStep[]): (number | null)[] {
  let elapsedMs = 0;
  const starts = steps.map(({ durationMs }) => {
    const startMs = elapsedMs;
    elapsedMs += durationMs;
    return startMs;
  });
  return Math.abs(trace.durationMs - elapsedMs) <= ROUNDING_MS ? starts : steps.map(() => null);
}

function startsFromClocks(trace: Trace, steps: readonly TraceStep[]): (number | null)[] {
  const asPrinted = steps.map((step) => startFromClock(trace, step, 0));
  // Kubernetes 1.19 to 1.21 print every step's seconds as 00.
  const hasLostSeconds = asPrinted.includes(null) && steps.every(({ clock }) => clock?.slice(6, 8) === '00');
  return hasLostSeconds ? steps.map((step) => startWithoutSeconds(trace, step)) : asPrinted;
}

function startWithoutSeconds(trace: Trace, step: TraceStep): number | null {
  // A span's time runs until the root's end.
  if (step.kind === 'span') return Math.max(0, Math.floor(trace.durationMs) - step.durationMs);
  const starts = Array.from({ length: 60 }, (_, second) => startFromClock(trace, step, second));
  const possible = starts.filter((startMs) => startMs !== null);
  return possible.length === 1 ? (possible[0] ?? null) : null;
}

/** `null` if the clock puts the step outside its trace. */
function startFromClock(trace: Trace, step: TraceStep, addedSeconds: number): number | null {
  const [hour = NaN, minute = NaN, second = NaN, ms = NaN] = (step.clock ?? '').split(/[:.]/).map(Number);
  const clockMs = ((hour * 60 + minute) * 60 + second + addedSeconds) * 1000 + ms;
  const traceStartMs = msSinceMidnight(trace.start) + Math.floor(trace.start.microsecond / 1000);
  const sinceStartMs = (clockMs - traceStartMs + MS_PER_DAY) % MS_PER_DAY;
  const startMs = step.kind === 'span' ? sinceStartMs : sinceStartMs - step.durationMs;
  return startMs >= -ROUNDING_MS && sinceStartMs <= trace.durationMs + ROUNDING_MS ? Math.max(0, startMs) : null;
}
