/**
 * A line with what its collector knew, which becomes the entry's `envelope`. Lines of different writers may
 * interleave.
 */
export interface LogLine {
  /** A final newline is optional. It may hold several lines, or have envelopes of its own. */
  readonly text: string;
  /** When it was collected: RFC 3339, a Date or epoch ms. It gives the year, and the zone if it has one. */
  readonly time?: string | number | Date | null | undefined;
  readonly namespace?: string | null | undefined;
  readonly pod?: string | null | undefined;
  readonly container?: string | null | undefined;
  readonly host?: string | null | undefined;
  readonly program?: string | null | undefined;
  readonly stream?: 'stdout' | 'stderr' | null | undefined;
  /** Anything else that tells this writer from others, such as a CloudWatch log stream. */
  readonly writer?: string | null | undefined;
  /** The writer's next line continues this one, with no newline between them. */
  readonly partial?: boolean | undefined;
}
