/** Which way a series of times runs. */
export class Trend {
  rises = 0;
  falls = 0;

  /** `step` is positive if a time is later than the one before it, and negative if it is earlier. */
  add(step: number): void {
    if (step > 0) this.rises++;
    if (step < 0) this.falls++;
  }

  /** The less a caller has seen, or the more the times may wobble, the more falls it asks for. */
  isNewestFirst(minFalls = 1): boolean {
    return this.falls > this.rises && this.falls >= minFalls;
  }
}
