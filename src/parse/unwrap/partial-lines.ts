import { findKlog } from '../../envelope/formats.js';
import type { LineContinuation } from '../../envelope/layer.js';
import type { Settings } from '../options.js';
import { GatheredLines } from '../shared/gathered-lines.js';
import { contentOf, withText } from '../shared/line.js';
import type { DraftQueue } from '../shared/queue.js';
import type { Holder, Line, PartialDraft, Slot, Writer } from '../shared/state.js';

/** Rejoins the lines that a collector split. A line keeps the place in the queue that its first part took. */
export class PartialLines {
  constructor(
    private readonly settings: Settings,
    private readonly queue: DraftQueue,
    private readonly holder: Holder,
  ) {}

  /** Returns the whole line if this part completes it. */
  add(part: Line, continues: LineContinuation): Line | null {
    const { writer, ending } = part;
    const isPartial = continues !== 'no';
    writer.lastPartContinues = continues;
    const slot = writer.partial;
    const goesOn = isPartial && ending !== 'limit' && ending !== 'space';
    if (isPartial && ending === 'limit') writer.isInTruncatedLine = true;
    if (slot === null) {
      if (!goesOn) return part;
      const parts = new GatheredLines(part, false, this.settings.keepsLines);
      // If the open record's first line ended in LF alone, a CR at the end of a part belongs to the message.
      parts.hasBareLf ||= writer.open?.draft.first.ending === 'lf';
      writer.partial = this.queue.hold({ kind: 'partial', first: part, parts }, this.holder);
      return null;
    }
    slot.draft.parts.add(part);
    this.queue.renew(slot);
    if (part.slot !== null) this.queue.remove(part.slot);
    return goesOn ? null : finish(slot);
  }

  /**
   * Ends and returns the writer's unfinished line if this part starts a new record, or would make that line too long.
   */
  endBefore(part: Line): Line | null {
    const { writer, raw, ending } = part;
    if (writer.partial === null) return null;
    if (writer.lastPartContinues === 'perhaps' && findKlog(contentOf(part)) === 'record') {
      writer.hasLostNewlines = true;
      return finish(writer.partial);
    }
    const fits =
      ending !== 'limit' && writer.partial.draft.parts.rawLength + raw.length <= this.settings.maxEntryLength;
    const line = fits ? null : this.truncate(writer);
    if (line !== null) line.ending = 'limit';
    return line;
  }

  /** Returns the writer's unfinished line as it is. */
  truncate(writer: Writer): Line | null {
    if (writer.partial === null) return null;
    writer.isInTruncatedLine = true;
    return finish(writer.partial);
  }
}

function finish(slot: Slot<PartialDraft>): Line {
  const { first, parts } = slot.draft;
  first.writer.partial = null;
  const line = withText(first, parts.content(), { kind: 'joined', parts }, 0);
  line.raw = parts.raw();
  line.ending = parts.last.ending;
  line.slot = slot;
  return line;
}
