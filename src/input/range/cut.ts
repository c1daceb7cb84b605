import type { KlogRecord } from '../../model/entry.js';
import type { Timestamp } from '../../model/timestamp.js';
import { nearestYear } from '../../time/calendar.js';
import type { CuttableLog } from './cuttable.js';

/** A byte at which a range can start, and the time of the range's first record. */
export interface Cut {
  readonly start: number;
  readonly timestamp: Timestamp;
  /** The year that a parse of the whole log gives the record, if what was read near it settles that. */
  readonly knownYear: number | null;
  /** Whether the record or its envelope states the year, as those after it then will. */
  readonly statesYear: boolean;
}

/** The start of the log. */
export function firstCut({ head: { first, evidence }, options }: CuttableLog): Cut {
  const { timestamp } = first;
  return {
    start: 0,
    timestamp,
    knownYear: options.year ?? (evidence && nearestYear(timestamp, evidence)),
    statesYear: statesYear(first),
  };
}

/** `record` is as the window has it, and `alone` as its own text gives it. */
export function cutAt(start: number, { timestamp }: KlogRecord, alone: KlogRecord, { options }: CuttableLog): Cut {
  const isOverruled = options.year !== undefined && timestamp.yearFrom !== 'option';
  return { start, timestamp, knownYear: isOverruled ? null : timestamp.year, statesYear: statesYear(alone) };
}

function statesYear({ timestamp }: KlogRecord): boolean {
  return timestamp.yearFrom === 'record' || timestamp.yearFrom === 'envelope';
}
