import { findKlog, MAX_LAYERS, readEnvelope } from '../../envelope/formats.js';
import { wrappedText, type LineContinuation, type Layer, type Wrapping } from '../../envelope/layer.js';
import { BYTE_ORDER_MARK } from '../../syntax/characters.js';
import { isEarlier } from '../../time/stamp.js';
import type { Settings } from '../options.js';
import type { DraftSink } from '../shared/draft.js';
import { contentOf, type ContentSink, type GivenWrapping, type LineSink } from '../shared/line.js';
import type { DraftQueue } from '../shared/queue.js';
import type { Holder, Line, Occasion, RepeatedEnvelope, Slot, Writer } from '../shared/state.js';
import type { Writers } from '../shared/writers.js';
import { innerLine, takeDecodedLine, trimDecodedEnd, wrapLine } from './inner-lines.js';
import { hidesHeader, withSpacesRestored } from './no-break-spaces.js';
import { PartialLines } from './partial-lines.js';
import { learnPrefix, matchPrefix } from './prefixes.js';

/** Takes the envelopes off each line, from the outside in, until the next stage takes what is left. */
export class Unwrapper implements LineSink, Holder {
  private readonly partials: PartialLines;
  private isInTruncatedLine = false;

  constructor(
    private readonly next: ContentSink,
    settings: Settings,
    private readonly writers: Writers,
    private readonly queue: DraftQueue,
  ) {
    this.partials = new PartialLines(settings, queue, this);
  }

  accept(line: Line, given: GivenWrapping | null): void {
    const isExcess = this.isInTruncatedLine;
    this.isInTruncatedLine = line.ending === 'limit';
    this.queue.startLine(line);
    if (given !== null) wrapLine(line, given, this.writers.get(line.writer, given.layer.writer));
    if (isExcess) this.next.addExcess(line);
    else if (given === null) this.unwrap(line, 0);
    else this.rejoin(line, given.layer.continues ?? 'no', 0);
    this.queue.finishLine();
  }

  startRecord(writer: Writer, isGuessed: boolean): DraftSink | null {
    writer.decoration = '';
    const isInLine = this.isInTruncatedLine || writer.isInTruncatedLine || writer.partial !== null;
    return isInLine || writer.hasNoBreakSpaces ? null : this.next.startRecord(writer, isGuessed);
  }

  /** A partial line that can wait no longer is read with the parts that it has. */
  review({ draft }: Slot, occasion: Occasion): void {
    if (occasion === 'pause' || occasion === 'flush') return;
    const line = this.partials.truncate(draft.first.writer);
    if (line !== null) this.unwrap(line, 1);
  }

  private unwrap(outer: Line, depth: number): void {
    const { writer } = outer;
    const line = writer.hasNoBreakSpaces ? withSpacesRestored(outer) : outer;
    if (line.start < line.end && line.text.charCodeAt(line.start) === BYTE_ORDER_MARK) line.start++;
    if (this.next.offer(line)) writer.decoration = '';
    else if (depth < MAX_LAYERS) this.unwrapFurther(line, depth);
    else this.next.add(line);
  }

  private unwrapFurther(line: Line, depth: number): void {
    const { writer } = line;
    const content = contentOf(line);
    const known = this.readTrusted(line, content) ?? matchPrefix(content, writer, this.writers);
    if (known === null && hidesHeader(content)) {
      writer.hasNoBreakSpaces = true;
      this.unwrap(line, depth + 1);
      return;
    }
    const wrapping = known ?? learnPrefix(content, writer);
    if (wrapping === null) {
      this.next.add(line);
      return;
    }
    const { continues } = wrapping.layer;
    const inner = innerLine(line, wrapping, this.writers.get(writer, wrapping.layer.writer));
    if (depth === 0) writer.repeated = toRepeated(content, wrapping.layer, inner);
    if ('text' in wrapping.layer.content) {
      for (let front = takeDecodedLine(inner); front !== null; front = takeDecodedLine(inner)) {
        this.rejoin(front, 'no', depth + 1);
      }
      if ((continues ?? 'no') === 'no') trimDecodedEnd(inner);
    }
    if (continues === undefined) this.unwrap(inner, wrapping.layer.isInnermost ? MAX_LAYERS : depth + 1);
    else this.rejoin(inner, continues, depth + 1);
  }

  private readTrusted({ writer }: Line, content: string): Wrapping | null {
    const wrapping = readEnvelope(content);
    if (wrapping?.format.trust !== 'if-klog') return wrapping;
    const inner = this.writers.get(writer, wrapping.layer.writer);
    inner.hasSentKlog ||= findKlog(wrappedText(content, wrapping.layer)) !== null;
    if (inner.hasSentKlog) return wrapping;
    // The row stays text. Its time is noted, so that a later row with an earlier time can show that the rows are out of
    // order.
    const stamp = wrapping.layer.stamp ?? wrapping.layer.facts.time ?? null;
    if (!isEarlier(stamp, inner.latestRowStamp)) inner.latestRowStamp = stamp;
    inner.lastRow = 'no-header';
    return null;
  }

  /** Unwraps a line of a collector that splits lines, once it is whole. */
  private rejoin(part: Line, continues: LineContinuation, depth: number): void {
    const { writer } = part;
    if (writer.partial !== null) this.queue.expireIfIdle(writer.partial);
    const earlier = this.partials.endBefore(part);
    if (earlier !== null) this.unwrap(earlier, depth);
    if (continues !== 'perhaps') writer.hasLostNewlines = false;
    if (writer.isInTruncatedLine) {
      writer.isInTruncatedLine = continues !== 'no';
      this.next.addExcess(part);
      return;
    }
    const whole = this.partials.add(part, writer.hasLostNewlines ? 'no' : continues);
    if (whole !== null) this.unwrap(whole, depth);
  }
}

function toRepeated(
  content: string,
  { timePattern, facts, content: place }: Layer,
  { envelope, writer, format }: Line,
): RepeatedEnvelope | null {
  // An envelope with nothing behind it may have lost its last space, so it is no model for the next lines.
  if (timePattern === undefined || 'text' in place || place.start === place.end) return null;
  const afterTime = content.slice(facts.time?.length, place.start);
  return envelope && { timePattern, afterTime, envelope, writer, isGuessed: format?.trust === 'guess' };
}
