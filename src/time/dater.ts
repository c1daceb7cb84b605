import { report, type Diagnosed } from '../model/diagnostic.js';
import { MS_PER_DAY, type DatedTimestamp, type DateTime, type Timestamp, type WallClock } from '../model/timestamp.js';
import { existsIn, nearestYear, utcDateTime, wallMs } from './calendar.js';
import { parseFilePreamble, parseJournalPreamble } from './preamble.js';
import { isInMinute, parseStamp, type Stamp } from './stamp.js';
import { dated, offsetMsOf, undated } from './timestamps.js';
import { learnZone, type WriterClock, type YearEvidence } from './writer-clock.js';
import { nearestRealOffsetMs, epochMsInZone, type Zone } from './zone.js';

/** What the caller said about the log's time. */
export interface TimeSettings {
  readonly year: number | null;
  readonly after: DatedTimestamp | null;
  readonly referenceEpochMs: number | null;
  readonly zone: Zone | null;
}

/**
 * Gives each record of a log its year and zone, in order. It uses the options, and the dates seen so far from the same
 * writer, such as one container. A writer that has shown no date takes its first year from the latest dated record.
 */
export class Dater {
  /** The log's first evidence of a year, from any writer. */
  firstYear: YearEvidence | null = null;
  /** The writer of the latest dated record. A writer with no evidence of its own takes its first year from this one. */
  private latest: WriterClock | null = null;
  private stamp: Stamp | null = null;

  constructor(private readonly settings: TimeSettings) {}

  /**
   * Takes note of a date that the log states. If the `year` option is given, the date counts only if a record states it
   * and it agrees with the option.
   */
  learnYear(writer: WriterClock, date: DateTime, from: YearEvidence['from']): void {
    if (this.settings.year === null) {
      writer.yearFrom = from;
      writer.firstYear ??= { date, from };
      this.firstYear ??= writer.firstYear;
    } else if (from !== 'record' || this.yearOf(writer, date) !== date.year) {
      return;
    }
    writer.neighbour = date;
    this.latest = writer;
  }

  /** Takes note of a line that is not klog, in case it is a preamble. */
  readText(writer: WriterClock, line: string): void {
    const createdAt = parseFilePreamble(line);
    if (createdAt !== null) this.learnYear(writer, createdAt, 'preamble');
    writer.span = parseJournalPreamble(line) ?? writer.span;
  }

  /** Dates a JSON record, which states its instant. */
  dateInstant(writer: WriterClock, epochMs: number): DatedTimestamp {
    const time = utcDateTime(epochMs);
    this.resume(writer);
    this.learnYear(writer, time, 'record');
    return dated(time, time.year, wallMs(time.year, time), 'record', 'record');
  }

  dateHeader(
    writer: WriterClock,
    clock: WallClock,
    ownYear: number | null,
    stampText: string | null,
    traceStart: DateTime | null,
    found: Diagnosed,
  ): Timestamp {
    const stamp = stampText === null ? null : this.readStamp(stampText);
    const isFirst = this.latest === null;
    this.resume(writer);
    for (let owner: WriterClock | null = writer; owner !== null; owner = owner.outer) {
      if (owner.span !== null) this.learnFromSpan(writer, clock, owner.span.from, owner.span.to);
      owner.span = null;
    }
    if (ownYear !== null) this.learnYear(writer, { ...clock, year: ownYear }, 'record');
    else if (stamp !== null) this.learnYear(writer, stamp.shown, 'envelope');
    else if (traceStart !== null) this.learnYear(writer, traceStart, 'trace');

    const year = ownYear ?? this.yearOf(writer, clock);
    if (year === null) return undated(clock);
    if (stamp !== null) checkYear(year, clock, stamp.shown, found);
    if (!isPossible(year, clock, found)) return undated(clock);

    // The zone does not depend on whether the `year` option is right.
    const minute = clock.hour * 60 + clock.minute;
    if (stamp !== null && (stamp !== writer.zoneStamp || minute !== writer.zoneMinute)) {
      writer.zoneStamp = stamp;
      writer.zoneMinute = minute;
      learnZone(writer, wallMs(nearestYear(clock, stamp.shown), clock), stamp, this.settings.zone !== null);
    }
    // The `after` option may come from another writer's record, so its zone is used only if this writer shows none.
    const { after } = this.settings;
    if (isFirst && after?.zoneFrom === 'envelope') writer.offsetMs ??= offsetMsOf(after);
    const epochMs = epochMsInZone(this.zoneOf(writer), wallMs(year, clock), writer.previousEpochMs);
    const timestamp = dated(
      clock,
      year,
      epochMs,
      ownYear === null ? writer.yearFrom : 'record',
      this.zoneSourceOf(writer),
    );
    writer.previousEpochMs = epochMs;
    if (ownYear === null) {
      writer.neighbour = timestamp;
      this.latest = writer;
    }
    return timestamp;
  }

  /** A Trace's start keeps its printed year and wall clock, and takes the zone of its record. */
  dateTraceStart(writer: WriterClock, start: DateTime, record: Timestamp, durationMs: number): Timestamp {
    if (!existsIn(start.year, start)) return undated(start);
    const localMs = wallMs(start.year, start);
    // A JSON record's time is in UTC while its Trace prints local time, so the gap between the two is the zone.
    const epochMs =
      record.zoneFrom === 'record'
        ? localMs - (nearestRealOffsetMs(localMs - (record.epochMicros / 1000 - durationMs)) ?? 0)
        : epochMsInZone(this.zoneOf(writer), localMs, writer.previousEpochMs - durationMs);
    return dated(start, start.year, epochMs, 'trace', record.zoneFrom ?? this.zoneSourceOf(writer));
  }

  /** The `after` option stands in for the record before a writer's first. */
  private resume(writer: WriterClock): void {
    const { after } = this.settings;
    if (after === null || writer.neighbour !== null) return;
    writer.previousEpochMs = after.epochMicros / 1000;
    if (this.latest !== null) return;
    writer.neighbour = after;
    writer.yearFrom = after.yearFrom;
  }

  private zoneOf(writer: WriterClock): Zone {
    return this.settings.zone ?? writer.offsetMs ?? 0;
  }

  private zoneSourceOf(writer: WriterClock): DatedTimestamp['zoneFrom'] {
    return this.settings.zone !== null ? 'option' : writer.offsetMs === null ? 'assumed' : 'envelope';
  }

  /** Neighbouring lines are mostly collected in the same minute, so each minute is read once. */
  private readStamp(text: string): Stamp | null {
    if (this.stamp === null || !isInMinute(text, this.stamp)) this.stamp = parseStamp(text);
    return this.stamp;
  }

  /**
   * Takes the year from the span of dates in a journal's preamble, if the clock falls inside it in exactly one year.
   * The span is widened by a day at each end, because it may be printed in another zone.
   */
  private learnFromSpan(writer: WriterClock, clock: WallClock, from: DateTime, to: DateTime): void {
    const [fromMs, toMs] = [wallMs(from.year, from) - MS_PER_DAY, wallMs(to.year, to) + MS_PER_DAY];
    const nearStart = [-1, 0, 1, 2].map((years) => from.year + years);
    const [year, other] = nearStart.filter((each) => wallMs(each, clock) >= fromMs && wallMs(each, clock) <= toMs);
    if (year !== undefined && other === undefined) this.learnYear(writer, { ...clock, year }, 'preamble');
  }

  private yearOf(writer: WriterClock, clock: WallClock): number | null {
    const { latest } = this;
    if (
      latest !== null &&
      (writer.neighbour === null || (writer.yearFrom === 'reference' && this.firstYear !== null))
    ) {
      writer.neighbour = latest.neighbour;
      writer.yearFrom = latest.yearFrom;
    }
    if (writer.neighbour !== null) return nearestYear(clock, writer.neighbour);
    const { year, referenceEpochMs } = this.settings;
    if (year !== null || referenceEpochMs === null) return year;
    writer.yearFrom = 'reference';
    return latestYearUpTo(referenceEpochMs + MS_PER_DAY, clock, this.zoneOf(writer));
  }
}

function latestYearUpTo(limitEpochMs: number, clock: WallClock, zone: Zone): number {
  for (let year = utcDateTime(limitEpochMs).year + 1; ; year--) {
    if (existsIn(year, clock) && epochMsInZone(zone, wallMs(year, clock), -Infinity) <= limitEpochMs) return year;
  }
}

function isPossible(year: number, clock: WallClock, found: Diagnosed): boolean {
  if (year < 1000 || year > 9999) {
    report(found, 'invalid-date', `The dates lead to the year ${year}, so the record is undated. Are they in order?`);
  } else if (!existsIn(year, clock)) {
    report(found, 'invalid-date', `${year} has no 29 February, so the record is undated. Pass the right \`year\`.`);
  } else {
    return true;
  }
  return false;
}

/** Reports a year that contradicts a date that the record's envelope or Trace states. */
export function checkYear(year: number, clock: WallClock, stated: DateTime, found: Diagnosed): void {
  const statedYear = nearestYear(clock, stated);
  if (statedYear === year) return;
  report(
    found,
    'year-conflict',
    `The record is dated ${year}, but its envelope or Trace says ${statedYear}. Check the \`year\` option.`,
  );
}
