import { isRow } from '../../envelope/layer.js';
import type { Envelope } from '../../model/envelope.js';
import { TextBuffer } from '../../support/strings.js';
import { CR } from '../../syntax/characters.js';
import { isEarlier } from '../../time/stamp.js';
import type { Ending } from './ending.js';

/** What gathering needs to know of a line. */
interface LineText {
  readonly raw: string;
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly ending: Ending;
  readonly envelope: Envelope | null;
  readonly stamp: string | null;
}

/** The lines of a record, or the parts of a line. Only their text is kept, unless tokens need the lines. */
export class GatheredLines<Line extends LineText> {
  /** Empty unless `keepsLines`. */
  readonly lines: Line[] = [];
  last: Line;
  /** Whether one of the lines is a row with an earlier time than the row before it. */
  hasLateRow = false;
  /**
   * Whether some line ends in LF alone. The log then does not use CRLF, so a CR at a line's end is part of the message.
   */
  hasBareLf = false;
  private readonly raws = new TextBuffer();
  private readonly contents = new TextBuffer();

  constructor(
    first: Line,
    readonly hasBreaks: boolean,
    private readonly keepsLines: boolean,
  ) {
    this.last = first;
    this.append(first);
  }

  get rawLength(): number {
    return this.raws.length;
  }

  add(line: Line): void {
    // A later line may show that this CR is part of the message, so it is kept until `content` is called.
    if (this.endsInCr(this.last)) this.contents.add('\r\n');
    else if (this.hasBreaks) this.contents.add('\n');
    this.hasLateRow ||= isRow(line.envelope) && isEarlier(line.stamp, this.last.stamp);
    this.last = line;
    this.append(line);
  }

  raw(): string {
    return this.raws.toString();
  }

  /** The text as klog wrote it, without envelopes. A CR at a line's end stays only if `hasBareLf` is true. */
  content(): string {
    const content = this.contents.toString();
    if (!this.hasBreaks) return content.replaceAll('\r\n', this.hasBareLf ? '\r' : '');
    return this.hasBareLf ? content : content.replaceAll('\r\n', '\n');
  }

  /**
   * Whether a CR follows the line's content. The CR at the end of a Docker row follows the row, and not the part of a
   * line that was decoded from it, so it does not count.
   */
  endsInCr({ text, end, ending }: Line): boolean {
    return ending === 'crlf' && (this.hasBreaks || text.charCodeAt(end) === CR);
  }

  private append(line: Line): void {
    this.raws.add(line.raw);
    this.contents.add(line.text.slice(line.start, line.end));
    if (line.ending === 'lf') this.hasBareLf = true;
    if (this.keepsLines) this.lines.push(line);
  }
}
