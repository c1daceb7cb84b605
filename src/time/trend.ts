/** Which way a series of times runs. */
export class Trend {
  rises = 0;
  falls = 0;

  /** `step` is positive if a time is later than the one before it, and negative if it is earlier. */
  add(step: number): void {
    if (step > 0) this.rises++;
    if (step < 0) this.falls++;
  }

  /**
   * Whether the times mostly fall. A caller that has seen only part of a log, or expects some disorder, raises
   * `minFalls`.
   */
  isNewestFirst(minFalls = 1): boolean {
    return this.falls > this.rises && this.falls >= minFalls;
  }
}
