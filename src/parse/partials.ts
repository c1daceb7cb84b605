import { createDraft, type Draft } from './draft.js';
import type { Framer } from './frame.js';
import { contentOf, type Line } from './line.js';
import { pieceOf } from './unwrap.js';

/**
 * Rejoins the lines that a collector cut. A line holds its place in the queue, as an open draft, from its
 * first part.
 */
export class Partials {
  private readonly bySource = new Map<string, Draft>();

  constructor(
    private readonly framer: Framer,
    private readonly maxLength: number,
    private readonly onJoined: (reserved: Draft) => void,
  ) {}

  /** Returns whether the line was taken as a part of a longer one. */
  take(part: Line, isPartial: boolean): boolean {
    const goesOn = isPartial && part.ending !== 'limit' && part.ending !== 'space';
    const whole = this.bySource.size === 0 ? undefined : this.bySource.get(part.source);
    if (whole === undefined) {
      if (goesOn) this.start(part);
      return goesOn;
    }
    if (whole.rawLength + part.raw.length > this.maxLength || part.ending === 'limit') {
      whole.isTooLong = true;
      this.finish(whole);
      this.framer.addText(part, null);
      return true;
    }
    appendPart(whole.first, part);
    whole.rawLength += part.raw.length;
    whole.lastLineCount = this.framer.lineCount;
    if (!goesOn) this.finish(whole);
    return true;
  }

  /** Hands the line on with the parts that it has. */
  finish(whole: Draft): void {
    this.bySource.delete(whole.first.source);
    this.onJoined(whole);
  }

  finishAll(): void {
    for (const whole of this.bySource.values()) this.finish(whole);
  }

  private start(part: Line): void {
    const whole = createDraft(part);
    whole.status = 'open';
    whole.lastLineCount = this.framer.lineCount;
    this.bySource.set(part.source, whole);
    this.framer.queue.add(whole);
  }
}

function appendPart(line: Line, part: Line): void {
  if (line.pieces === null) {
    line.pieces = [pieceOf(line, false)];
    line.text = contentOf(line);
    line.start = 0;
  }
  line.pieces.push(...(part.pieces ?? [pieceOf(part, false)]));
  line.text += contentOf(part);
  line.end = line.text.length;
  line.raw += part.raw;
  line.ending = part.ending;
}
