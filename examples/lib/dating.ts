import type { NamedEntry, ParseOptions } from 'klog-parser';
import { warn } from './terminal.js';

/** The flags that say what klog leaves out of its times. */
export const DATING_FLAGS = { year: { type: 'string' }, 'time-zone': { type: 'string' } } as const;

export function datingOptions(flags: { year?: string; 'time-zone'?: string }): ParseOptions {
  return { year: flags.year === undefined ? undefined : Number(flags.year), timeZone: flags['time-zone'] };
}

const warnedFiles = new Set<string | undefined>();

/** Tells the user once for each file, who would otherwise miss its records in any query by time. */
export function warnOfUnknownYear({ file, entry: { timestamp } }: NamedEntry): void {
  if (timestamp === null || (timestamp.yearFrom ?? 'reference') !== 'reference' || warnedFiles.has(file)) return;
  warnedFiles.add(file);
  const effect = timestamp.year === null ? 'its records have no time' : `it is dated ${timestamp.year} by its mtime`;
  warn(`${file} shows no year, so ${effect}. Give --year.`);
}
