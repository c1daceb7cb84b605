import type { KlogRecord } from '../../model/entry.js';
import { isDoubtful, mayBeMirage, readAlone } from './cut-rules.js';
import { cutAt, firstCut, type Cut } from './cut.js';
import type { CuttableLog } from './cuttable.js';
import { readBytes } from './random-access.js';
import { LF, Window, type Sighting } from './window.js';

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
  /** The window began in the middle of a collapsed line, so its parser was told that every line is one. */
  private assumesCollapsed = false;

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
        return cutAt(start, record, alone, this.cuttable);
      }
      this.recent = [...this.recent.slice(-1), record];
    }
    return null;
  }

  /** Reads on in the last window if that is near enough. */
  private async windowBefore(position: number): Promise<Window> {
    const { log, head, options, framing, runUpBytes } = this.cuttable;
    const start = Math.max(0, position - runUpBytes);
    const isStale = this.recent.some((record) => this.mayBeMisjudged(record));
    if (this.window !== null && start <= this.window.position && !isStale) return this.window;
    this.assumesCollapsed = start > 0 && head.isCollapsed && !(await readBytes(log, start, position)).includes(LF);
    this.recent = [];
    this.window = new Window(log, {
      start,
      firstReadBytes: 2 * runUpBytes,
      skipsLine: start > 0 && !this.assumesCollapsed,
      parseOptions: {
        ...framing,
        collapsed: this.assumesCollapsed || framing.collapsed,
        // The option is the year of the log's first record.
        year: start === 0 ? options.year : undefined,
      },
    });
    return this.window;
  }

  /** The record as a range that starts with it would give it; `null` if a cut there might change any record. */
  private async readAsFirst(seen: Sighting, window: Window): Promise<KlogRecord | null> {
    const { cuttable, recent } = this;
    const { record } = seen;
    if (mayBeMirage(seen, cuttable)) return null;
    if (seen.startsLine) return readAlone([record], cuttable);

    if (!cuttable.head.isCollapsed || this.mayBeMisjudged(record) || recent.length < 2) return null;
    // It can take two records to show that a line is collapsed, so each side of the cut must show it.
    if (readAlone(recent, cuttable) === null || readAlone([...recent, record], cuttable) === null) return null;
    const next = await window.peek(Infinity);
    return readAlone(next === null ? [record] : [record, next.record], cuttable);
  }

  private mayBeMisjudged({ lineNumber }: KlogRecord): boolean {
    return this.assumesCollapsed && lineNumber > 1;
  }

  private settlesFor(seen: Sighting, alone: KlogRecord): boolean {
    return !isDoubtful(seen, alone, this.cuttable) || ++this.doubtfulCount > MAX_DOUBTFUL_RECORDS;
  }
}
