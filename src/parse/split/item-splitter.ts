import type { Diagnostic } from '../../model/diagnostic.js';
import type { Settings } from '../options.js';
import type { DraftSink } from '../shared/draft.js';
import type { GivenWrapping, LineSink } from '../shared/line.js';
import type { Line, Writer } from '../shared/state.js';
import { Splitter } from './splitter.js';

/** Text that a caller has already split, and what the caller knew about it. */
export interface Item {
  readonly text: string;
  readonly wrapping: GivenWrapping | null;
  /** What is wrong with the item. The entry that its first line belongs to gets this diagnostic. */
  readonly diagnostic?: Diagnostic | undefined;
}

/** Bare lines are split this many at a time, which lets them take the fast lane. */
const BATCH_SIZE = 512;
/** Keeps a batch well below the longest string. */
const MAX_BATCHED_LENGTH = 65_536;

/**
 * Turns items into lines. Each item goes through the splitter, because it may hold several lines, have lost its
 * newlines or be too long.
 */
export class ItemSplitter implements LineSink {
  private readonly splitter: Splitter;
  private batch: string[] = [];
  private itemCount = 0;
  /** The item that is being split; `null` while a batch of bare lines is being split. */
  private item: Item | null = null;
  private diagnostic: Diagnostic | null = null;

  constructor(
    private readonly next: LineSink,
    settings: Settings,
    writer: Writer,
  ) {
    this.splitter = new Splitter(this, settings, writer);
  }

  push(item: Item): void {
    const text = item.text.endsWith('\n') ? item.text.slice(0, -1) : item.text;
    const isBare = item.wrapping === null && item.diagnostic === undefined;
    if (isBare && text.length <= MAX_BATCHED_LENGTH && !text.includes('\n')) {
      if (this.batch.push(text) === BATCH_SIZE) this.drain();
      return;
    }
    this.drain();
    this.itemCount++;
    this.item = item;
    this.diagnostic = item.diagnostic ?? null;
    this.splitter.push((item.wrapping?.layer.continues ?? 'no') === 'no' ? `${text}\n` : text, true);
    this.item = null;
  }

  /** Splits the lines that were waiting for a full batch. */
  drain(): void {
    const { batch } = this;
    if (batch.length === 0) return;
    this.batch = [];
    this.splitter.position.lineNumber = this.itemCount + 1;
    this.itemCount += batch.length;
    batch.push('');
    this.splitter.push(batch.join('\n'), true);
  }

  accept(line: Line): void {
    let wrapping = this.item?.wrapping ?? null;
    if (this.item !== null) line.lineNumber = this.itemCount;
    line.diagnostic = this.diagnostic;
    this.diagnostic = null;
    if (line.ending === 'none') {
      // The line goes on, so a last CR or space is part of it.
      line.end = line.offset - line.textOffset + line.raw.length;
    } else if (wrapping !== null && wrapping.layer.continues !== 'no') {
      wrapping = { format: wrapping.format, layer: { ...wrapping.layer, continues: 'no' } };
    }
    this.next.accept(line, wrapping);
  }

  /**
   * The fast lane may take only a batch, because the lines of a single item must get its number and envelope in
   * `accept`.
   */
  startRecord(writer: Writer, isGuessed: boolean): DraftSink | null {
    return this.item === null ? this.next.startRecord(writer, isGuessed) : null;
  }
}
