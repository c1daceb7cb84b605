import { MS_PER_DAY, msSinceMidnight } from './timestamp.js';
import type { Trace, TraceStep } from './trace.js';

/**
 * One bar of a waterfall, as {@link traceTimeline} returns it.
 *
 * @category Traces
 */
export interface TimelineRow {
  /** The step or the span that the bar stands for. */
  step: TraceStep;
  /** How many spans enclose it. A step of the trace itself has 0. */
  depth: number;
  /** The index of the enclosing span's row, or `null` for a step of the trace itself. */
  parent: number | null;
  /** How many milliseconds after the trace's start it began, or `null` if the log cannot tell. */
  startMs: number | null;
}

/** Go truncates the start, the clocks and the durations to milliseconds, so sums of them can be off by this much. */
const ROUNDING_MS = 2;

/**
 * Lists every step and span of a trace with the time at which it began, for drawing a waterfall. Each span is followed
 * by its own steps.
 *
 * @example
 * ```ts
 * for (const { trace } of parseKlog(text)) {
 *   for (const { step, depth, startMs } of trace ? traceTimeline(trace) : []) {
 *     console.log(' '.repeat(depth), step.name, startMs, step.durationMs);
 *   }
 * }
 * ```
 *
 * @category Traces
 */
export function traceTimeline(trace: Trace): TimelineRow[] {
  const rows = flatten(trace);
  const steps = rows.map(({ step }) => step);
  const starts = steps.some(({ clock }) => clock === null)
    ? startsFromSums(trace, steps)
    : startsFromClocks(trace, steps);
  return rows.map((row, index) => ({ ...row, startMs: starts[index] ?? null }));
}

function flatten(trace: Trace): TimelineRow[] {
  const rows: TimelineRow[] = [];
  const add = (steps: readonly TraceStep[], depth: number, parent: number | null): void => {
    for (const step of steps) {
      rows.push({ step, depth, parent, startMs: null });
      add(step.steps, depth + 1, rows.length - 1);
    }
  };
  add(trace.steps, 0, null);
  return rows;
}

/**
 * Steps that have no clocks can be placed only if their durations add up to the trace's. Otherwise Go may have left out
 * a short step between any two of them.
 */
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
  // A span's duration runs until the end of the whole trace, which gives its start.
  if (step.kind === 'span') return Math.max(0, Math.floor(trace.durationMs) - step.durationMs);
  const starts = Array.from({ length: 60 }, (_, second) => startFromClock(trace, step, second));
  const possible = starts.filter((startMs) => startMs !== null);
  return possible.length === 1 ? (possible[0] ?? null) : null;
}

/** The step's start in milliseconds after the trace's, or `null` if its clock would put it outside the trace. */
function startFromClock(trace: Trace, step: TraceStep, addedSeconds: number): number | null {
  const [hour = NaN, minute = NaN, second = NaN, ms = NaN] = (step.clock ?? '').split(/[:.]/).map(Number);
  const clockMs = ((hour * 60 + minute) * 60 + second + addedSeconds) * 1000 + ms;
  const traceStartMs = msSinceMidnight(trace.start) + Math.floor(trace.start.microsecond / 1000);
  const sinceStartMs = (clockMs - traceStartMs + MS_PER_DAY) % MS_PER_DAY;
  const startMs = step.kind === 'span' ? sinceStartMs : sinceStartMs - step.durationMs;
  return startMs >= -ROUNDING_MS && sinceStartMs <= trace.durationMs + ROUNDING_MS ? Math.max(0, startMs) : null;
}
