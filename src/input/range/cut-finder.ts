import { isRecord, type KlogRecord } from '../../model/entry.js';
import type { Timestamp } from '../../model/timestamp.js';
import { nearestYear } from '../../time/calendar.js';
import { parseKlog } from '../text.js';
import type { CuttableLog } from './cuttable.js';
import { zoneOffsetMs } from './instants.js';
import { isSameLayout, layoutOf, mayBeQuoted } from './layout.js';
import { readBytes } from './random-access.js';
import { LF, Window, type Sighting } from './window.js';

/** A byte at which a range can start, and the time of the range's first record. */
export interface Cut {
  readonly start: number;
  readonly timestamp: Timestamp;
  /** The year that a parse of the whole log gives the record, if what was read near it settles that. */
  readonly knownYear: number | null;
  /** Whether the record or its envelope states the year, as those after it then will. */
  readonly statesYear: boolean;
}

/** Twice the default `maxEntryLength`. */
const MAX_SEARCH_BYTES = 2 ** 25;
/** After this many, a cut is made where a record surely starts, though it may part interleaved lines. */
const MAX_DOUBTFUL_RECORDS = 1000;

/** The start of the log, and the first cut in each later stretch of `stretchBytes` that has one. */
export async function findCuts(cuttable: CuttableLog, stretchBytes: number): Promise<Cut[]> {
  const finder = new CutFinder(cuttable);
  const cuts = [firstCut(cuttable)];
  for (let from = stretchBytes; from < cuttable.log.size; from += stretchBytes) {
    const cut = await finder.find(from, from + stretchBytes);
    if (cut !== null) cuts.push(cut);
  }
  return cuts;
}

/** Finds cuts in rising order. Passing one over makes a range longer, but a wrong one misreads the log. */
export class CutFinder {
  private window: Window | null = null;
  /** The last two records, none of them from before the latest cut. */
  private recent: KlogRecord[] = [];
  private doubtfulCount = 0;

  constructor(private readonly cuttable: CuttableLog) {}

  /** The first cut from `from` up to `before`; `null` if none is near. */
  async find(from: number, before: number): Promise<Cut | null> {
    const window = await this.windowBefore(from);
    // A record is seen only once it has ended.
    const limit = Math.min(from + MAX_SEARCH_BYTES, 2 * before - from + this.cuttable.runUpBytes);
    for (let seen = await window.peek(limit); seen !== null; seen = await window.peek(limit)) {
      const { record, start } = seen;
      if (start !== null && start >= before) break;
      await window.take(limit);
      const alone = start !== null && start >= from ? await this.readAsFirst(seen, window) : null;
      if (start !== null && alone !== null && this.settlesFor(seen, alone)) {
        this.recent = [record];
        this.doubtfulCount = 0;
        const { timestamp } = record;
        const isOverruled = this.cuttable.options.year !== undefined && timestamp.yearFrom !== 'option';
        return { start, timestamp, knownYear: isOverruled ? null : timestamp.year, statesYear: statesYear(alone) };
      }
      this.recent = [...this.recent.slice(-1), record];
    }
    return null;
  }

  /** Reads on in the last window if that is near enough. */
  private async windowBefore(position: number): Promise<Window> {
    const { log, head, options, framing, runUpBytes } = this.cuttable;
    const start = Math.max(0, position - runUpBytes);
    if (this.window !== null && start <= this.window.position) return this.window;
    const isInCollapsedLine = start > 0 && head.isCollapsed && !(await readBytes(log, start, position)).includes(LF);
    this.recent = [];
    this.window = new Window(log, {
      start,
      firstReadBytes: 2 * runUpBytes,
      skipsLine: start > 0 && !isInCollapsedLine,
      parseOptions: {
        ...framing,
        collapsed: isInCollapsedLine || framing.collapsed,
        // The option is the year of the log's first record.
        year: start === 0 ? options.year : undefined,
      },
    });
    return this.window;
  }

  /** The record as a range that starts with it would give it; `null` if a cut there might change any record. */
  private async readAsFirst(seen: Sighting, window: Window): Promise<KlogRecord | null> {
    const { head } = this.cuttable;
    const layout = layoutOf(seen.record);
    if (seen.isFirstOfStream) return null;
    if (layout !== null && !isSameLayout(layout, head.layout) && mayBeQuoted(layout, head.layout)) return null;
    if (seen.startsLine) return this.readAlone([seen.record]);

    // It can take two records to show that a line is collapsed, so each side of the cut must show it.
    if (!head.isCollapsed || this.recent.length < 2 || this.readAlone(this.recent) === null) return null;
    const next = await window.peek(Infinity);
    return this.readAlone(next === null ? [seen.record] : [seen.record, next.record]);
  }

  /** Parses the records' text by itself, and gives the first; `null` if they do not come out the same. */
  private readAlone(records: readonly KlogRecord[]): KlogRecord | null {
    const alone = parseKlog(records.map(({ raw }) => raw).join(''), this.cuttable.framing).filter(isRecord);
    const isSame = records.every(
      ({ raw, message }, index) => alone[index]?.raw === raw && alone[index].message === message,
    );
    return isSame ? (alone[0] ?? null) : null;
  }

  private settlesFor(seen: Sighting, alone: KlogRecord): boolean {
    return !this.isDoubtful(seen, alone) || ++this.doubtfulCount > MAX_DOUBTFUL_RECORDS;
  }

  private isDoubtful({ record, interrupts }: Sighting, alone: KlogRecord): boolean {
    const { head, options } = this.cuttable;
    const layout = layoutOf(record);
    // An unusual prefix may be the start of a line in another record's message.
    if (interrupts || (layout !== null && !isSameLayout(layout, head.layout))) return true;
    // A line that was collected late would give its range the wrong zone.
    const showsZone = [record, alone].some(({ timestamp }) => timestamp.zoneFrom === 'envelope');
    return (
      showsZone && options.timeZone === undefined && zoneOffsetMs(alone.timestamp) !== zoneOffsetMs(record.timestamp)
    );
  }
}

function firstCut({ head: { first, evidence }, options }: CuttableLog): Cut {
  const { timestamp } = first;
  return {
    start: 0,
    timestamp,
    knownYear: options.year ?? (evidence && nearestYear(timestamp, evidence)),
    statesYear: statesYear(first),
  };
}

function statesYear({ timestamp }: KlogRecord): boolean {
  return timestamp.yearFrom === 'record' || timestamp.yearFrom === 'envelope';
}
