import type { Timestamp } from './timestamp.js';

/** A `k8s.io/utils/trace` block, of any generation. */
export interface Trace {
  /** `null` in the 2017 form. */
  readonly id: string | null;
  readonly name: string;
  /** Best effort, because Go writes `key:value,key:value` without escaping. */
  readonly fields: TraceFields;
  readonly start: Timestamp;
  /** The most exact total that was printed: the END line's, else the first line's. */
  readonly durationMs: number;
  readonly steps: readonly TraceStep[];
}

/** The `key:value` pairs of a trace or a step. */
export type TraceFields = { readonly [key: string]: string | undefined };

/** A step of a trace, or a trace nested in it. */
export interface TraceStep {
  /** A `'span'` is a nested trace. */
  readonly kind: 'step' | 'span';
  readonly name: string;
  readonly fields: TraceFields;
  /** As printed. For a span it runs until the root was logged, so it is an upper bound. */
  readonly durationMs: number;
  /** `hh:mm:ss.mmm` as printed: a step's end, a span's start. `null` before Kubernetes 1.19. */
  readonly clock: string | null;
  /** Empty for a step. */
  readonly steps: readonly TraceStep[];
}
