import { report, type Diagnosed } from '../model/diagnostic.js';
import { MS_PER_DAY, type DatedTimestamp, type DateTime, type Timestamp, type WallClock } from '../model/timestamp.js';
import { existsIn, nearestYear, utcDateTime, wallMs } from './calendar.js';
import { isInMinute, parseCollectorTime, type CollectorTime } from './evidence.js';
import { dated, undated } from './timestamps.js';
import { nearestRealOffsetMs, toEpochMs, type Zone } from './zone.js';

/** What the caller said about the log's time. */
export interface TimeSettings {
  readonly year: number | null;
  readonly referenceEpochMs: number | null;
  readonly zone: Zone | null;
}

/** Only a line that was collected this promptly may change a known zone. The collector's time is read to the minute. */
const PROMPT_GAP_MS = 120_000;

/** As much as rounding a gap to a quarter of an hour forgives. */
const CLOCK_SKEW_MS = 450_000;

type YearSource = DatedTimestamp['yearFrom'];
type ZoneSource = DatedTimestamp['zoneFrom'];

/** Gives the records of one log their year and zone, in order. Each is dated from the evidence up to it. */
export class Dater {
  /** The latest date whose year is known, and what made it known. */
  private neighbour: DateTime | null = null;
  private yearFrom: YearSource = 'option';
  private zone: Zone;
  private zoneFrom: ZoneSource;
  private previousEpochMs = -Infinity;
  private collected: CollectorTime | null = null;
  private trustsCollector = true;

  constructor(private readonly settings: TimeSettings) {
    this.zone = settings.zone ?? 0;
    this.zoneFrom = settings.zone === null ? 'assumed' : 'option';
  }

  /** Takes note of a date that the log states, unless the `year` option overrules it. */
  learnYear(date: DateTime, from: YearSource): void {
    if (this.settings.year !== null) return;
    this.neighbour = date;
    this.yearFrom = from;
  }

  /** Dates a JSON record, which states its instant. */
  dateInstant(epochMs: number): DatedTimestamp {
    const time = utcDateTime(epochMs);
    this.learnYear(time, 'record');
    return dated(time, time.year, wallMs(time.year, time), 'record', 'record');
  }

  dateHeader(
    clock: WallClock,
    ownYear: number | null,
    envelopeTime: string | null,
    traceStart: DateTime | null,
    found: Diagnosed,
  ): Timestamp {
    const collected = envelopeTime === null ? null : this.readCollectorTime(envelopeTime);
    const evidence = collected?.shown ?? traceStart;
    if (ownYear !== null) this.learnYear({ ...clock, year: ownYear }, 'record');
    else if (evidence !== null) this.learnYear(evidence, collected === null ? 'trace' : 'envelope');

    const year = ownYear ?? this.yearOf(clock);
    if (year === null) return undated(clock);
    if (traceStart !== null) checkYear(year, clock, traceStart, found);
    if (collected !== null) checkYear(year, clock, collected.shown, found);
    if (!existsIn(year, clock)) {
      report(found, 'invalid-date', `${year} has no 29 February, so the record is undated. Pass the right \`year\`.`);
      return undated(clock);
    }

    const localMs = wallMs(year, clock);
    if (collected !== null) {
      // The zone does not depend on whether the `year` option is right.
      const collectedYear = nearestYear(clock, collected.shown);
      this.learnZone(collectedYear === year ? localMs : wallMs(collectedYear, clock), collected);
    }
    const epochMs = toEpochMs(this.zone, localMs, this.previousEpochMs);
    const timestamp = dated(clock, year, epochMs, ownYear === null ? this.yearFrom : 'record', this.zoneFrom);
    if (ownYear === null) this.neighbour = timestamp;
    this.previousEpochMs = epochMs;
    return timestamp;
  }

  /** A Trace's start keeps its printed year and wall clock, and takes the zone of its record. */
  dateTraceStart(start: DateTime, record: Timestamp, durationMs: number): Timestamp {
    if (!existsIn(start.year, start)) return undated(start);
    const localMs = wallMs(start.year, start);
    const epochMs =
      record.zoneFrom === 'record'
        ? localMs - jsonOffsetMs(localMs, record.epochMicros / 1000 - durationMs)
        : toEpochMs(this.zone, localMs, this.previousEpochMs - durationMs);
    return dated(start, start.year, epochMs, 'trace', record.zoneFrom ?? this.zoneFrom);
  }

  /** Neighbouring lines are mostly collected in the same minute, so each minute is read once. */
  private readCollectorTime(text: string): CollectorTime | null {
    if (this.collected === null || !isInMinute(text, this.collected)) this.collected = parseCollectorTime(text);
    return this.collected;
  }

  /** A header is in local time and a collector's time is absolute, so the gap between them is the zone. */
  private learnZone(localMs: number, collected: CollectorTime): void {
    const gapMs = localMs - collected.epochMs;
    const offsetMs = nearestRealOffsetMs(gapMs);
    if (this.settings.zone !== null) {
      // In a named zone, this decides which of a repeated hour the record is in.
      if (offsetMs !== null) this.previousEpochMs = localMs - offsetMs;
    } else if (offsetMs === null || (this.zoneFrom === 'envelope' && Math.abs(gapMs - offsetMs) > PROMPT_GAP_MS)) {
      // No line is written after it was collected, so the earlier gap was the age of an old log that is being printed.
      if (this.zoneFrom === 'envelope' && toEpochMs(this.zone, localMs, 0) > collected.epochMs + CLOCK_SKEW_MS) {
        this.distrustCollector();
      }
    } else if (this.trustsCollector) {
      this.zone = offsetMs;
      this.zoneFrom = 'envelope';
    }
  }

  private distrustCollector(): void {
    this.trustsCollector = false;
    this.zone = 0;
    this.zoneFrom = 'assumed';
  }

  private yearOf(clock: WallClock): number | null {
    if (this.neighbour !== null) return nearestYear(clock, this.neighbour);
    const { year, referenceEpochMs } = this.settings;
    if (year !== null || referenceEpochMs === null) return year;
    this.yearFrom = 'reference';
    return this.latestYearUpTo(referenceEpochMs + MS_PER_DAY, clock);
  }

  private latestYearUpTo(limitEpochMs: number, clock: WallClock): number {
    for (let year = utcDateTime(limitEpochMs).year + 1; ; year--) {
      const localMs = wallMs(year, clock);
      if (existsIn(year, clock) && toEpochMs(this.zone, localMs, -Infinity) <= limitEpochMs) return year;
    }
  }
}

function checkYear(year: number, clock: WallClock, stated: DateTime, found: Diagnosed): void {
  const statedYear = nearestYear(clock, stated);
  if (statedYear === year) return;
  report(
    found,
    'year-conflict',
    `The record is dated ${year}, but its envelope or Trace says ${statedYear}. Check the \`year\` option.`,
  );
}

/** A JSON record's time is in UTC while its Trace prints local time, so the gap between the two is the zone. */
function jsonOffsetMs(localMs: number, epochMs: number): number {
  return nearestRealOffsetMs(localMs - epochMs) ?? 0;
}
