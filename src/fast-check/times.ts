import * as fc from 'fast-check';
import type { DatedTimestamp, UndatedTimestamp } from '../index.js';
import { utcDateTime } from '../time/calendar.js';

const MICROS_PER_SECOND = 1_000_000;
const MICROS_PER_HOUR = 3600 * MICROS_PER_SECOND;

/** An instant from 2019 to 2030, now and then just before New Year or a leap day. */
export function epochMicros(): fc.Arbitrary<number> {
  const minuteBefore = (epochMs: number): fc.Arbitrary<number> =>
    fc.integer({ min: epochMs * 1000 - 60 * MICROS_PER_SECOND, max: epochMs * 1000 });
  return fc.oneof(
    { arbitrary: fc.integer({ min: Date.UTC(2019, 0) * 1000, max: Date.UTC(2031, 0) * 1000 - 1 }), weight: 8 },
    minuteBefore(Date.UTC(2026, 0)),
    minuteBefore(Date.UTC(2024, 1, 29)),
  );
}

/** The time between two records: none at all, part of a burst, or a lull. */
export function pauseMicros(): fc.Arbitrary<number> {
  return fc.oneof(fc.constant(0), fc.nat(5000), fc.nat(10 * MICROS_PER_SECOND), fc.nat({ max: MICROS_PER_HOUR / 2 }));
}

/** The timestamp of a record whose year only its trace shows. */
export function datedByTrace(epochMicros: number): DatedTimestamp {
  return { ...utcDateTime(epochMicros / 1000), epochMicros, yearFrom: 'trace', zoneFrom: 'assumed' };
}

export function undated(epochMicros: number): UndatedTimestamp {
  return { ...utcDateTime(epochMicros / 1000), year: null, epochMicros: null, yearFrom: null, zoneFrom: null };
}
