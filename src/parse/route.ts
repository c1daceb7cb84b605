import { skipColors } from '../envelope/color.js';
import { readLayer } from '../envelope/formats.js';
import { BYTE_ORDER_MARK, ESCAPE, SPACE } from '../syntax/characters.js';
import { findHeader, scanHeader, type Header } from '../syntax/header.js';
import { scanJsonRecord } from '../syntax/json-record.js';
import { createDraft, type Draft } from './draft.js';
import { Framer } from './frame.js';
import { contentOf, type Ending, type Line } from './line.js';
import type { Settings } from './options.js';
import { Prefixes } from './prefixes.js';
import type { DraftSink } from './queue.js';
import type { LineSink } from './split.js';
import { appendPart, innerSource, MAX_LAYERS, removeLayer } from './unwrap.js';

/** Takes the envelopes off each line, rejoins the lines that a collector cut, and tells the framer what is left. */
export class Router implements LineSink {
  isUnderPaddedHeader = false;
  private readonly framer: Framer;
  private readonly prefixes = new Prefixes();
  /** By source, the lines that still lack their last part. Each holds its place in the queue. */
  private readonly partials = new Map<string, Draft>();
  private previousEnding: Ending = 'lf';

  constructor(
    private readonly settings: Settings,
    sink: DraftSink,
  ) {
    this.framer = new Framer(settings, sink);
  }

  accept(line: Line): void {
    const { framer } = this;
    const { ending } = line;
    framer.lineCount++;
    if (this.previousEnding === 'limit') framer.addText(line, null);
    else this.route(line, null);
    this.previousEnding = ending;

    framer.queue.release();
    for (let oldest = framer.queue.oldest; oldest !== null && framer.isIdle(oldest); oldest = framer.queue.oldest) {
      if (oldest.header === null) this.finishPartial(oldest);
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
    for (const partial of this.partials.values()) this.finishPartial(partial);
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
      let layer = readLayer(content);
      if (layer === null && line.ending === 'space' && line.pieces === null && this.routeTitle(line, content)) return;
      if (layer === null && line.envelope?.formats.at(-1) !== 'prefix') {
        const { source } = line;
        layer = this.prefixes.read(content, source, (writer, rest) =>
          this.framer.isQuoted(innerSource(source, writer), rest),
        );
      }
      // Tokens can be traced back through one rewriting of a line, but not two.
      if (layer === null || (layer.unescaped !== undefined && line.pieces !== null)) break;
      const mayBeCut = layer.isPartial !== undefined && line.pieces === null && reserved === null;
      removeLayer(line, layer);
      if (
        mayBeCut &&
        this.joinParts(line, layer.isPartial === true && line.ending !== 'limit' && line.ending !== 'space')
      )
        return;
    }
    this.framer.addOther(line, reserved);
  }

  private routeRecord(line: Line, reserved: Draft | null): boolean {
    const header = line.header ?? scanHeader(line.text, line.start, line.end);
    if (header !== null) {
      this.isUnderPaddedHeader = header.padding === 'kept';
      if (line.ending === 'none') this.trimLostNewline(line, header);
      this.framer.addRecord(line, withoutClosingColor(line, header), reserved);
    } else {
      const json = scanJsonRecord(line.text, line.start, line.end, null);
      if (json === null) return false;
      this.framer.addJsonRecord(line, json, reserved);
    }
    this.prefixes.forgetDecorations(line.source);
    return true;
  }

  /** In a collapsed line, what precedes the first header was a line of its own. */
  private routeTitle(line: Line, content: string): boolean {
    const titleLength = findHeader(content);
    if (titleLength < 0) return false;
    const start = line.start + titleLength;
    const offset = line.textOffset + start;
    const end = content.charCodeAt(titleLength - 1) === SPACE ? start - 1 : start;
    this.framer.addOther({ ...line, raw: line.raw.slice(0, offset - line.offset), end }, null);
    this.route({ ...line, raw: line.raw.slice(offset - line.offset), offset, start }, null);
    return true;
  }

  /** Collapsing turns the log's last newline into a space too. */
  private trimLostNewline(line: Line, header: Header): void {
    const isCollapsed =
      this.previousEnding === 'space' || (header.padding === 'lost' && this.settings.collapsed !== false);
    if (isCollapsed && line.end > header.bodyStart && line.text.charCodeAt(line.end - 1) === SPACE) line.end--;
  }

  /** Returns whether the line was taken as a part of a longer one. */
  private joinParts(part: Line, isPartial: boolean): boolean {
    let whole = this.partials.size === 0 ? undefined : this.partials.get(part.source);
    if (
      whole !== undefined &&
      (whole.rawLength + part.raw.length > this.settings.maxEntryLength || part.ending === 'limit')
    ) {
      whole.isTooLong = true;
      this.finishPartial(whole);
      this.framer.addText(part, null);
      return true;
    }
    if (whole !== undefined) {
      appendPart(whole.first, part);
      whole.rawLength += part.raw.length;
    } else if (isPartial) {
      whole = createDraft(part);
      whole.status = 'open';
      this.partials.set(part.source, whole);
      this.framer.queue.add(whole);
    } else {
      return false;
    }
    whole.lastLineCount = this.framer.lineCount;
    if (!isPartial) this.finishPartial(whole);
    return true;
  }

  private finishPartial(partial: Draft): void {
    this.partials.delete(partial.first.source);
    this.route(partial.first, partial);
  }
}

const RESET_COLOR = /^.\[0?m/;

/** A highlighter that colours the header alone resets the colour just before or after the header's last space. */
function withoutClosingColor({ text, end, colored }: Line, header: Header): Header {
  const { bodyStart } = header;
  if (bodyStart >= end || text.charCodeAt(bodyStart) !== ESCAPE) return header;
  if (text.charCodeAt(bodyStart - 1) === SPACE) {
    const reset = colored === null ? '' : (RESET_COLOR.exec(text.slice(bodyStart, end))?.[0] ?? '');
    return { ...header, bodyStart: bodyStart + reset.length };
  }
  const colorsEnd = skipColors(text, bodyStart);
  return { ...header, bodyStart: Math.min(end, text.charCodeAt(colorsEnd) === SPACE ? colorsEnd + 1 : colorsEnd) };
}
