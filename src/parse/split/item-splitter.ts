import type { Settings } from '../options.js';
import type { GivenWrapping, Line, LineSink } from '../shared/line.js';
import type { Writer } from '../shared/writers.js';
import { Splitter } from './splitter.js';

/** Text that a caller has already cut, and what the caller knew about it. */
export interface Item {
  readonly text: string;
  readonly wrapping: GivenWrapping | null;
}

/** Turns items into lines. One may still hold several, have lost its newlines or be too long, so each is split. */
export class ItemSplitter implements LineSink {
  private readonly splitter: Splitter;
  private itemNumber = 0;
  private wrapping: GivenWrapping | null = null;

  constructor(
    private readonly next: LineSink,
    settings: Settings,
    writer: Writer,
  ) {
    this.splitter = new Splitter(this, settings, writer);
  }

  push({ text, wrapping }: Item): void {
    this.itemNumber++;
    this.wrapping = wrapping;
    const hasNewline = text.endsWith('\n');
    if (wrapping?.layer.isPartial === true) this.splitter.push(hasNewline ? text.slice(0, -1) : text, true);
    else this.splitter.push(hasNewline ? text : `${text}\n`, true);
  }

  accept(line: Line): void {
    let { wrapping } = this;
    line.lineNumber = this.itemNumber;
    if (line.ending === 'none') {
      // The line goes on, so a last CR or space is part of it.
      line.end = line.offset - line.textOffset + line.raw.length;
    } else if (wrapping?.layer.isPartial === true) {
      wrapping = { format: wrapping.format, layer: { ...wrapping.layer, isPartial: false } };
    }
    this.next.accept(line, wrapping);
  }

  /** Every line needs its item's number and envelope. */
  clearWay(): null {
    return null;
  }
}
