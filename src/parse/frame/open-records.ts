import type { Settings } from '../options.js';
import { GatheredLines } from '../shared/gathered-lines.js';
import type { DraftQueue } from '../shared/queue.js';
import type { Holder, Line, Occasion, RecordDraft, Slot, TextDraft, Writer } from '../shared/state.js';
import { expectationOf, isProvablyUnfinished, readLaterLine } from './continuation.js';

/** Keeps each writer's open record, from its first line until it is closed. */
export class OpenRecords implements Holder {
  constructor(
    private readonly settings: Settings,
    private readonly queue: DraftQueue,
  ) {}

  /** The writer's record, if a line could still continue it. */
  of(writer: Writer): Slot<RecordDraft> | null {
    if (writer.open !== null) this.queue.expireIfIdle(writer.open);
    if (writer.open !== null && expectationOf(writer.open.draft) === 'nothing') this.close(writer);
    return writer.open;
  }

  open(draft: RecordDraft): Slot<RecordDraft> {
    const { writer } = draft.first;
    writer.expects = 'unread';
    return (writer.open = this.queue.hold(draft, this));
  }

  /** Adds the line, and the blank ones before it, unless that would make the record too long. */
  extend(slot: Slot<RecordDraft>, line: Line): boolean {
    const { draft } = slot;
    const { writer } = draft.first;
    let rawLength = (draft.lines?.rawLength ?? draft.first.raw.length) + line.raw.length;
    for (const blank of writer.blanks) rawLength += blank.draft.first.raw.length;
    if (rawLength > this.settings.maxEntryLength || line.ending === 'limit') {
      draft.limit = 'length';
      this.truncate(writer);
      return false;
    }
    const lines = (draft.lines ??= new GatheredLines(draft.first, true, this.settings.keepsLines));
    for (const blank of takeBlanks(writer)) {
      lines.add(blank.draft.first);
      this.queue.remove(blank);
    }
    lines.add(line);
    if (line.slot !== null) this.queue.remove(line.slot);
    this.queue.renew(slot);
    readLaterLine(draft, line);
    if (writer.expects === 'nothing' || line.ending === 'space') this.close(writer);
    return true;
  }

  holdBlank(blank: TextDraft): void {
    blank.first.writer.blanks.push(this.queue.hold(blank, this));
  }

  close(writer: Writer): void {
    if (writer.open === null) return;
    writer.open.isHeld = false;
    writer.open = null;
    for (const blank of takeBlanks(writer)) blank.isHeld = false;
  }

  /** Closes a record that may have more lines. */
  truncate(writer: Writer): void {
    this.close(writer);
    writer.isInTruncatedRecord = true;
  }

  review({ draft }: Slot, occasion: Occasion): void {
    if (draft.kind !== 'record' || occasion === 'last-line') return;
    const { writer } = draft.first;
    if (occasion === 'end' || expectationOf(draft) === 'nothing') {
      this.close(writer);
    } else if (occasion !== 'pause' && (occasion !== 'flush' || !isProvablyUnfinished(draft))) {
      if (occasion === 'crowded') draft.limit = 'waiting';
      this.truncate(writer);
    }
  }
}

function takeBlanks(writer: Writer): readonly Slot<TextDraft>[] {
  const { blanks } = writer;
  if (blanks.length > 0) writer.blanks = [];
  return blanks;
}
