import { readEnvelope } from '../envelope/formats.js';
import type { Wrapping } from '../envelope/layer.js';
import { BYTE_ORDER_MARK, SPACE } from '../syntax/characters.js';
import { findHeader, scanHeader, withPlainSpaces, type Header } from '../syntax/header/header.js';
import { scanJsonRecord } from '../syntax/json/record.js';
import type { Draft } from './draft.js';
import { Framer } from './frame.js';
import { contentOf, restoreSpaces, type Ending, type Line } from './line.js';
import type { Settings } from './options.js';
import { Partials } from './partials.js';
import { Prefixes } from './prefixes.js';
import type { DraftSink } from './queue.js';
import type { LineSink } from './split.js';
import { innerSource, MAX_LAYERS, removeLayer, withoutClosingColor } from './unwrap.js';

/** Takes the envelopes off each line, and tells the framer what is left. */
export class Router implements LineSink {
  isUnderPaddedHeader = false;
  private readonly framer: Framer;
  private readonly prefixes = new Prefixes();
  private readonly partials: Partials;
  private previousEnding: Ending = 'lf';
  /** Whether a header has shown that the log was copied from a web page. */
  private hasNoBreakSpaces = false;

  constructor(
    private readonly settings: Settings,
    sink: DraftSink,
  ) {
    this.framer = new Framer(settings, sink);
    this.partials = new Partials(this.framer, settings.maxEntryLength, (reserved) => {
      this.route(reserved.first, reserved);
    });
  }

  accept(line: Line): void {
    const { framer } = this;
    const { ending } = line;
    framer.lineCount++;
    if (this.hasNoBreakSpaces) restoreSpaces(line);
    if (this.previousEnding === 'limit') framer.addText(line, null);
    else this.route(line, null);
    this.previousEnding = ending;

    framer.queue.release();
    for (let oldest = framer.overdue(); oldest !== null; oldest = framer.overdue()) {
      if (oldest.header === null) this.partials.finish(oldest);
      if (oldest.status === 'open') framer.close(oldest);
      framer.queue.release();
    }
  }

  /** Closes the records that may be complete. */
  flush(): void {
    this.framer.queue.releaseOutOfOrder((draft) => {
      if (draft.header !== null) this.framer.closeUnlessUnfinished(draft);
    });
  }

  end(): void {
    this.partials.finishAll();
    this.framer.queue.releaseOutOfOrder((draft) => {
      this.framer.close(draft);
    });
  }

  private route(line: Line, reserved: Draft | null): void {
    for (let depth = 0; ; depth++) {
      if (line.start < line.end && line.text.charCodeAt(line.start) === BYTE_ORDER_MARK) line.start++;
      if (this.framer.addIfProven(line, reserved) || this.routeRecord(line, reserved)) return;
      if (depth === MAX_LAYERS) break;

      const content = contentOf(line);
      const known = readEnvelope(content);
      if (known === null && this.hidesHeader(line, content)) {
        this.hasNoBreakSpaces = true;
        restoreSpaces(line);
        continue;
      }
      if (known === null && line.ending === 'space' && line.pieces === null && this.routeTitle(line, content)) return;
      const wrapping = known ?? this.readPrefix(line, content);
      // Tokens can be traced back through one rewriting of a line, but not two.
      if (wrapping === null || ('text' in wrapping.layer.content && line.pieces !== null)) break;
      const { layer } = wrapping;
      const mayBeCut = layer.isPartial !== undefined && line.pieces === null && reserved === null;
      removeLayer(line, wrapping);
      if (mayBeCut && this.partials.take(line, layer.isPartial)) return;
    }
    this.framer.addOther(line, reserved);
  }

  private routeRecord(line: Line, reserved: Draft | null): boolean {
    const header = line.header ?? scanHeader(line.text, line.start, line.end);
    if (header !== null) {
      this.isUnderPaddedHeader = header.caller.padding === 'kept';
      if (line.ending === 'none') this.trimLostNewline(line, header);
      this.framer.addRecord(line, withoutClosingColor(line, header), reserved);
    } else {
      const json = scanJsonRecord(line.text, line.start, line.end, null);
      if (json === null) return false;
      this.framer.addJsonRecord(line, json, reserved);
    }
    this.prefixes.forgetDecorations(line.source, '');
    return true;
  }

  private readPrefix({ envelope, source }: Line, content: string): Wrapping | null {
    if (envelope?.formats.at(-1) === 'prefix') return null;
    return this.prefixes.read(content, source, (writer, rest) =>
      this.framer.isQuoted(innerSource(source, writer), rest),
    );
  }

  private hidesHeader({ source }: Line, content: string): boolean {
    return (
      content.includes('\u00a0') &&
      findHeader(content) < 0 &&
      findHeader(withPlainSpaces(content)) >= 0 &&
      !this.framer.isQuoted(source, content)
    );
  }

  /** In a collapsed line, what precedes the first header was a line of its own. */
  private routeTitle(line: Line, content: string): boolean {
    const titleLength = findHeader(content);
    if (titleLength < 0) return false;
    const start = line.start + titleLength;
    const offset = line.textOffset + start;
    const end = content.charCodeAt(titleLength - 1) === SPACE ? start - 1 : start;
    this.framer.addOther({ ...line, raw: line.raw.slice(0, offset - line.offset), end, colored: null }, null);
    this.route({ ...line, raw: line.raw.slice(offset - line.offset), offset, start }, null);
    return true;
  }

  /** Collapsing turns the log's last newline into a space too. */
  private trimLostNewline(line: Line, header: Header): void {
    const isCollapsed =
      this.previousEnding === 'space' || (header.caller.padding === 'lost' && this.settings.collapsed !== false);
    if (isCollapsed && line.end > header.bodyStart && line.text.charCodeAt(line.end - 1) === SPACE) line.end--;
  }
}
