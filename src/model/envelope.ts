/**
 * What log collectors and tools put around a line, such as the time that `kubectl logs --timestamps` adds. A property
 * is `null` if none of them gave it.
 *
 * @category Entries
 */
export interface Envelope {
  /**
   * The formats that were taken off the line, from the outermost to the innermost. `'row'` is a collector's JSON row,
   * `'line'` is a {@link LogLine}, and `'prefix'` is text before the header that no other format explains.
   */
  readonly formats: readonly (
    | 'cri'
    | 'docker'
    | 'journald'
    | 'syslog'
    | 'kubectl'
    | 'timestamp'
    | 'color'
    | 'go-test'
    | 'k0s'
    | 'logcli'
    | 'aws-events'
    | 'github-actions'
    | 'prefix'
    | 'row'
    | 'line'
    | (string & {})
  )[];
  /** When the collector received the line, as it wrote that time. A number or a Date is given in RFC 3339. */
  readonly time: string | null;
  /** The output stream that the line was written to. */
  readonly stream: 'stdout' | 'stderr' | null;
  /** The Kubernetes namespace of the pod that wrote the line. */
  readonly namespace: string | null;
  /** The name of the pod that wrote the line. */
  readonly pod: string | null;
  /** The name of the container that wrote the line. */
  readonly container: string | null;
  /** The name of the machine on which the line was written. */
  readonly host: string | null;
  /** The name of the program that wrote the line, such as the syslog identifier `kubelet`. */
  readonly program: string | null;
  /**
   * Any other name that tells the line's writer from others: the `writer` of a {@link LogLine}, or a row's log stream.
   */
  readonly writer: string | null;
  /** The text that the format `'prefix'` stands for, without colour codes. */
  readonly prefix: string | null;
}
