/** What log collectors put around a line. */
export interface Envelope {
  /** Outermost first, since wrappers stack. `'prefix'` is text before the header that no other format explains. */
  readonly formats: readonly (
    'cri' | 'docker' | 'journald' | 'kubectl' | 'timestamp' | 'color' | 'prefix' | (string & {})
  )[];
  /** The collector's time, as written. */
  readonly time: string | null;
  readonly stream: 'stdout' | 'stderr' | null;
  readonly pod: string | null;
  readonly container: string | null;
  readonly host: string | null;
  /** The syslog identifier, such as `kubelet`. */
  readonly program: string | null;
  /** The unexplained text of a `'prefix'`, without colour codes. */
  readonly prefix: string | null;
}
