/** What log collectors put around a line. */
export interface Envelope {
  /**
   * Outermost first, since wrappers stack. `'prefix'` is text before the header that no other format explains,
   * `'row'` a collector's JSON row, and `'line'` a `LogLine`.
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
  /** The collector's time, as written; RFC 3339 if it was a number or a Date. */
  readonly time: string | null;
  readonly stream: 'stdout' | 'stderr' | null;
  readonly namespace: string | null;
  readonly pod: string | null;
  readonly container: string | null;
  readonly host: string | null;
  /** The syslog identifier, such as `kubelet`. */
  readonly program: string | null;
  /** What else tells its writer from others: a `LogLine`'s `writer`, or a row's log stream. */
  readonly writer: string | null;
  /** The unexplained text of a `'prefix'`, without colour codes. */
  readonly prefix: string | null;
}
