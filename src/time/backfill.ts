import type { Diagnosed } from '../model/diagnostic.js';
import type { KlogEntry, KlogRecord } from '../model/entry.js';
import type { DatedTimestamp, Timestamp } from '../model/timestamp.js';
import { wallMs } from './calendar.js';
import { Dater, type TimeSettings } from './dater.js';
import { dated, offsetMsOf } from './timestamps.js';

/** Applies a whole log's first evidence of its year and zone to the records before it, replacing them in `entries`. */
export function backfillTimes(entries: KlogEntry[], settings: TimeSettings): void {
  if (settings.year === null) backfillYear(entries, settings);
  if (settings.zone === null) backfillZone(entries);
}

function backfillYear(entries: KlogEntry[], settings: TimeSettings): void {
  const first = entries.findIndex(({ timestamp }) => isDated(timestamp) && timestamp.yearFrom !== 'reference');
  const evidence = entries[first]?.timestamp;
  if (!isDated(evidence)) return;

  // Going backwards finds each year from the later neighbour.
  const backwards = new Dater(settings);
  backwards.learnYear(evidence, evidence.yearFrom);
  for (let index = first - 1; index >= 0; index--) redate(entries, index, backwards);
  if (typeof settings.zone !== 'function') return;

  // Where clocks change, a repeated hour can be resolved only going forwards.
  const forwards = new Dater(settings);
  for (let index = 0; index < first; index++) {
    const timestamp = entries[index]?.timestamp;
    if (!isDated(timestamp)) continue;
    forwards.learnYear(timestamp, evidence.yearFrom);
    redate(entries, index, forwards);
  }
}

function redate(entries: KlogEntry[], index: number, dater: Dater): void {
  const entry = entries[index];
  // A record with a Trace has already had its own evidence.
  if (entry?.kind !== 'record' || entry.trace !== null) return;
  const found: Diagnosed = { diagnostics: entry.diagnostics.filter(({ code }) => code !== 'invalid-date') };
  const timestamp = dater.dateHeader(entry.timestamp, null, null, null, found);
  entries[index] = { ...entry, timestamp, diagnostics: found.diagnostics };
}

function backfillZone(entries: KlogEntry[]): void {
  const first = entries.findIndex(({ envelope, timestamp }) => envelope !== null && timestamp?.zoneFrom === 'envelope');
  const evidence = entries[first]?.timestamp;
  if (!isDated(evidence)) return;
  const offsetMs = offsetMsOf(evidence);
  for (let index = 0; index < first; index++) {
    const entry = entries[index];
    if (entry?.kind !== 'record' || entry.timestamp.zoneFrom !== 'assumed') continue;
    entries[index] = recordInZone(entry, offsetMs);
  }
}

function recordInZone(record: KlogRecord, offsetMs: number): KlogRecord {
  const inZone = (time: Timestamp): Timestamp =>
    isDated(time) ? dated(time, time.year, wallMs(time.year, time) - offsetMs, time.yearFrom, 'envelope') : time;
  const trace = record.trace && { ...record.trace, start: inZone(record.trace.start) };
  return { ...record, timestamp: inZone(record.timestamp), trace };
}

function isDated(timestamp: Timestamp | null | undefined): timestamp is DatedTimestamp {
  return typeof timestamp?.year === 'number';
}
