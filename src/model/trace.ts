import type { Timestamp } from './timestamp.js';

/**
 * The timing of one slow operation, which `k8s.io/utils/trace` logs as a block of lines that start with `Trace`.
 *
 * @category Traces
 */
export interface Trace {
  /** The number in `Trace[...]`. It is `null` in the form that Kubernetes wrote in 2017, which has none. */
  readonly id: string | null;
  /** The name of the operation, such as `Update` or `List`. */
  readonly name: string;
  /** The pairs after the name. Go does not escape them, so a value that holds `,word:` is read as two fields. */
  readonly fields: TraceFields;
  /** When the operation began. */
  readonly start: Timestamp;
  /**
   * How long the operation took, in milliseconds. It comes from the END line, which is more exact, or else from the
   * first line.
   */
  readonly durationMs: number;
  /** The steps and nested traces, in the order in which they were logged. Go leaves out short steps. */
  readonly steps: readonly TraceStep[];
}

/**
 * The `key:value` pairs of a trace or a step.
 *
 * @category Traces
 */
export type TraceFields = { readonly [key: string]: string | undefined };

/**
 * A step of a trace, or a trace nested in it.
 *
 * @category Traces
 */
export interface TraceStep {
  /** A `'span'` is a nested trace, which may have steps of its own. Anything else is a `'step'`. */
  readonly kind: 'step' | 'span';
  /** What was done, such as `Object stored in database`. */
  readonly name: string;
  /** The pairs after the name. */
  readonly fields: TraceFields;
  /**
   * The duration that was logged, in milliseconds. For a span, Go measures until the whole trace is logged, so the span
   * may have taken less.
   */
  readonly durationMs: number;
  /**
   * The time of day that was logged, as `hh:mm:ss.mmm`. It is the end of a step, but the start of a span. It is `null`
   * before Kubernetes 1.19.
   */
  readonly clock: string | null;
  /** The steps inside a span. The list is empty for a `'step'`. */
  readonly steps: readonly TraceStep[];
}
