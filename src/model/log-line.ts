/**
 * A line of a log, with what its collector knew about it. Those facts become the entry's `envelope`. They also tell
 * writers apart, so the lines of several pods may be mixed in one input.
 *
 * @category Parsing
 */
export interface LogLine {
  /** The text of the line, with or without a final newline. It may hold several lines, or have envelopes of its own. */
  readonly text: string;
  /**
   * When the line was collected, as RFC 3339 text, a Date or epoch milliseconds. It gives the record its year, and also
   * its zone unless it is text that names none.
   */
  readonly time?: string | number | Date | null | undefined;
  /** The Kubernetes namespace of the pod that wrote the line. */
  readonly namespace?: string | null | undefined;
  /** The name of the pod that wrote the line. */
  readonly pod?: string | null | undefined;
  /** The name of the container that wrote the line. */
  readonly container?: string | null | undefined;
  /** The name of the machine on which the line was written. */
  readonly host?: string | null | undefined;
  /** The name of the program that wrote the line, such as `kubelet`. */
  readonly program?: string | null | undefined;
  /** The output stream that the line was written to. */
  readonly stream?: 'stdout' | 'stderr' | null | undefined;
  /** Any other name that tells this writer from others, such as a CloudWatch log stream. */
  readonly writer?: string | null | undefined;
  /** Set it to `true` if the collector split a long line, and the same writer's next item is the rest of this one. */
  readonly partial?: boolean | undefined;
}
