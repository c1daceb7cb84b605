import type { Envelope } from '../../model/envelope.js';
import { hasAt } from '../../syntax/characters.js';
import type { Line } from './line.js';
import type { Writer } from './writers.js';

/** The envelope of the latest line, which the next ones will mostly repeat with another time. */
export class RepeatedEnvelope {
  readonly writer: Writer;
  readonly isGuessed: boolean;
  private readonly envelope: Envelope;

  /** `afterTime` is the text from the end of the time up to the content of the `inner` line. */
  constructor(
    private readonly timePattern: RegExp,
    private readonly afterTime: string,
    inner: Line,
  ) {
    this.writer = inner.writer;
    this.isGuessed = inner.format?.trust === 'guess';
    this.envelope = inner.envelope as Envelope;
  }

  /** Where the content of the line at `lineStart` starts; -1 if it has another envelope. */
  findContent(text: string, lineStart: number): number {
    const { timePattern, afterTime } = this;
    timePattern.lastIndex = lineStart;
    if (!timePattern.test(text)) return -1;
    const timeEnd = timePattern.lastIndex;
    return hasAt(text, afterTime, timeEnd) ? timeEnd + afterTime.length : -1;
  }

  /** Gives the line the envelope that stands in `text` from `lineStart` to `contentStart`. */
  wrap(line: Line, text: string, lineStart: number, contentStart: number): void {
    const time = text.slice(lineStart, contentStart - this.afterTime.length);
    line.envelope = { ...this.envelope, time };
    line.stamp = time;
  }
}
