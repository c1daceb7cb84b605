import { TextBuffer } from '../../support/strings.js';
import { contentOf, type Line } from './line.js';

/** The lines of a record, or the parts of a line. Only their text is kept, unless tokens need the lines. */
export class GatheredLines {
  /** Empty unless `keepsLines`. */
  readonly lines: Line[] = [];
  last: Line;
  private readonly raws = new TextBuffer();
  private readonly contents = new TextBuffer();
  private hasBareLf = false;

  constructor(
    first: Line,
    private readonly hasBreaks: boolean,
    private readonly keepsLines: boolean,
  ) {
    this.last = first;
    this.append(first);
  }

  get rawLength(): number {
    return this.raws.length;
  }

  add(line: Line): void {
    if (this.hasBreaks) this.contents.add(this.last.ending === 'crlf' ? '\r\n' : '\n');
    this.last = line;
    this.append(line);
  }

  raw(): string {
    return this.raws.toString();
  }

  /** The text as klog wrote it, without envelopes. A CR is data only if another line ends in a bare LF. */
  content(): string {
    const content = this.contents.toString();
    return this.hasBareLf ? content : content.replaceAll('\r\n', '\n');
  }

  /** How much stands in `content()` between this line and the next. */
  breakLength(line: Line): number {
    return this.hasBareLf && line.ending === 'crlf' ? 2 : 1;
  }

  private append(line: Line): void {
    this.raws.add(line.raw);
    this.contents.add(contentOf(line));
    if (line.ending === 'lf') this.hasBareLf = true;
    if (this.keepsLines) this.lines.push(line);
  }
}
