import type { DatedTimestamp, DateTime } from '../model/timestamp.js';
import { wallMs } from './calendar.js';
import type { Stamp } from './stamp.js';
import { nearestRealOffsetMs } from './zone.js';

/** A date whose year is known, and what made it known. */
export interface YearEvidence {
  readonly date: DateTime;
  readonly from: DatedTimestamp['yearFrom'];
}

/** What one writer's lines have shown of its year and zone. */
export interface WriterClock {
  /** The writer whose lines hold this one's. */
  readonly outer: WriterClock | null;
  /** What a journal's preamble said of the records to come from this writer, and from those inside it. */
  span: { readonly from: DateTime; readonly to: DateTime } | null;
  /** The writer's latest date. Its next header takes the year that puts it nearest to this. */
  neighbour: DateTime | null;
  yearFrom: DatedTimestamp['yearFrom'];
  /** `null` while UTC is assumed. The `timeZone` option overrules it. */
  offsetMs: number | null;
  trustsCollector: boolean;
  /**
   * The collector's minute and the header's minute from which the zone was last learnt. It is not worked out again
   * until one of them changes.
   */
  zoneStamp: Stamp | null;
  zoneMinute: number;
  previousEpochMs: number;
  /** Its own first evidence, from which its earlier records can be dated. */
  firstYear: YearEvidence | null;
  firstOffsetMs: number | null;
}

/**
 * A known zone changes only if a line was collected within this time of being written. It allows for the collector's
 * time being read only to the minute.
 */
const PROMPT_GAP_MS = 120_000;
/**
 * How far a writer's clock may run ahead of its collector's. It is half of the quarter of an hour to which gaps are
 * rounded.
 */
const CLOCK_SKEW_MS = 450_000;

export function createWriterClock(outer: WriterClock | null = null): WriterClock {
  return {
    outer,
    span: null,
    neighbour: null,
    yearFrom: 'option',
    offsetMs: null,
    trustsCollector: true,
    zoneStamp: null,
    zoneMinute: 0,
    previousEpochMs: -Infinity,
    firstYear: null,
    firstOffsetMs: null,
  };
}

/** A header is in local time and a collector's time is absolute, so the gap between them is the zone. */
export function learnZone(
  clock: WriterClock,
  localMs: number,
  { shown, offsetMs: stampOffsetMs }: Stamp,
  isZoneGiven: boolean,
): void {
  if (stampOffsetMs === null) return;
  const gapMs = localMs - (wallMs(shown.year, shown) - shown.second * 1000 - stampOffsetMs);
  const offsetMs = nearestRealOffsetMs(gapMs);
  if (isZoneGiven) {
    // In a named zone, this decides which of a repeated hour the record is in.
    if (offsetMs !== null) clock.previousEpochMs = localMs - offsetMs;
  } else if (offsetMs !== null && (clock.offsetMs === null || Math.abs(gapMs - offsetMs) <= PROMPT_GAP_MS)) {
    if (clock.trustsCollector) clock.offsetMs = offsetMs;
    clock.firstOffsetMs ??= offsetMs;
  } else if (clock.offsetMs !== null && gapMs - clock.offsetMs > CLOCK_SKEW_MS) {
    // This line would have been written after it was collected, which is impossible. So the earlier gap was not a zone:
    // an old log is being printed, and the gap was its age.
    clock.trustsCollector = false;
    clock.offsetMs = null;
  }
}
