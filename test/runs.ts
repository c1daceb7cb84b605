import fc from 'fast-check';

/** How many cases a property checks unless `RUNS` says otherwise. */
export const DEFAULT_RUNS = 150;

/** Parameters for a property that checks `count` cases by default, and proportionally more or fewer under `RUNS`. */
export const scaledRuns = (count) => ({
  numRuns: Math.ceil((count * fc.readConfigureGlobal().numRuns) / DEFAULT_RUNS),
});
