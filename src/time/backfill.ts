import type { Diagnosed } from '../model/diagnostic.js';
import type { DatedTimestamp, Timestamp } from '../model/timestamp.js';
import type { Trace } from '../model/trace.js';
import { wallMs } from './calendar.js';
import { Dater, type TimeSettings } from './dater.js';
import { dated } from './timestamps.js';
import { createWriterClock, type WriterClock, type YearEvidence } from './writer-clock.js';

/** A record that no caller has seen yet, so that its time may still change. */
export interface Redatable extends Diagnosed {
  timestamp: Timestamp;
  trace: Trace | null;
}

interface Waiting {
  readonly record: Redatable;
  readonly writer: WriterClock;
}

/** With a whole log at hand, applies each writer's first evidence of its year and zone to its records before that. */
export class Backfill {
  private readonly withoutYear: Waiting[] = [];
  private readonly withoutZone: Waiting[] = [];

  /**
   * It does nothing unless the log `isWhole`, because a stream has handed out its records before their evidence comes.
   */
  constructor(
    private readonly settings: TimeSettings,
    private readonly isWhole: boolean,
  ) {}

  /** Takes note of a record that has just been dated. Only an envelope can show a zone. */
  note(record: Redatable, writer: WriterClock, hasEnvelope: boolean): void {
    if (!this.isWhole) return;
    const { year, after, zone } = this.settings;
    if (year === null && after === null && writer.firstYear === null) this.withoutYear.push({ record, writer });
    if (hasEnvelope && zone === null && writer.firstOffsetMs === null) this.withoutZone.push({ record, writer });
  }

  apply(firstYear: YearEvidence | null): void {
    if (!this.isWhole) return;
    const redated = firstYear === null ? [] : this.findYearsBackwards(firstYear);
    if (typeof this.settings.zone === 'function') this.resolveRepeatedHours(redated.reverse());
    for (const { record, writer } of this.withoutZone) {
      if (writer.firstOffsetMs !== null) moveToZone(record, writer.firstOffsetMs);
    }
  }

  /**
   * Goes backwards, and gives each record the year nearest to its writer's next record. A writer that never shows a
   * year starts from the next record of any writer.
   */
  private findYearsBackwards(firstYear: YearEvidence): Waiting[] {
    const dater = new Dater(this.settings);
    const clockOf = freshClocks();
    const redated: Waiting[] = [];
    let later = firstYear;
    for (const waiting of this.withoutYear.reverse()) {
      const { record, writer } = waiting;
      const clock = clockOf(writer);
      const borrowed = evidenceOf(record.timestamp);
      const { date, from } = writer.firstYear ?? borrowed ?? later;
      const keepsBorrowed = borrowed !== null && writer.firstYear === null;
      if (clock.neighbour === null || keepsBorrowed) dater.learnYear(clock, date, from);
      if (keepsBorrowed) continue;
      redate(record, clock, dater);
      redated.push(waiting);
      if (borrowed === null) later = evidenceOf(record.timestamp) ?? later;
    }
    return redated;
  }

  /**
   * When clocks go back, an hour occurs twice. Only the record before shows which one is meant, so this pass goes
   * forwards.
   */
  private resolveRepeatedHours(oldestFirst: readonly Waiting[]): void {
    const dater = new Dater(this.settings);
    const clockOf = freshClocks();
    for (const { record, writer } of oldestFirst) {
      const evidence = evidenceOf(record.timestamp);
      if (evidence === null) continue;
      dater.learnYear(clockOf(writer), evidence.date, evidence.from);
      redate(record, clockOf(writer), dater);
    }
  }
}

function freshClocks(): (writer: WriterClock) => WriterClock {
  const clocks = new Map<WriterClock, WriterClock>();
  return (writer) => {
    const clock = clocks.get(writer) ?? createWriterClock();
    clocks.set(writer, clock);
    return clock;
  };
}

function evidenceOf(timestamp: Timestamp): YearEvidence | null {
  return timestamp.year === null || timestamp.yearFrom === 'reference'
    ? null
    : { date: timestamp, from: timestamp.yearFrom };
}

function redate(record: Redatable, clock: WriterClock, dater: Dater): void {
  if (record.diagnostics.length > 0) {
    record.diagnostics = record.diagnostics.filter(({ code }) => code !== 'invalid-date');
  }
  record.timestamp = dater.dateHeader(clock, record.timestamp, null, null, null, record);
}

function moveToZone(record: Redatable, offsetMs: number): void {
  if (record.timestamp.zoneFrom !== 'assumed') return;
  const inZone = (time: DatedTimestamp): Timestamp =>
    dated(time, time.year, wallMs(time.year, time) - offsetMs, time.yearFrom, 'envelope');
  record.timestamp = inZone(record.timestamp);
  if (record.trace !== null && record.trace.start.year !== null) {
    record.trace = { ...record.trace, start: inZone(record.trace.start) };
  }
}
