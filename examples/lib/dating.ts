import type { ParseOptions } from 'klog-parser';

/** The flags that say what klog leaves out of its times, for `parseArgs`. */
export const DATING_FLAGS = { year: { type: 'string' }, 'time-zone': { type: 'string' } } as const;

export function datingOptions(flags: { year?: string; 'time-zone'?: string }): ParseOptions {
  return { year: flags.year === undefined ? undefined : Number(flags.year), timeZone: flags['time-zone'] };
}

/** Tells the user, who would otherwise miss these records in any query by time. */
export function reportUndated(count: number): void {
  if (count > 0) console.error(`The log shows no year for ${count} of its records, so they have no time. Give --year.`);
}
