import type { DraftSink } from './draft.js';
import type { Draft, Holder, Line, PartialDraft, Slot } from './state.js';

/** An open record closes after this many lines in a row that are blank or from other writers, which bounds memory. */
export const MAX_IDLE_LINES = 1000;

/** A record that gets a line now and then would otherwise hold back a busy writer for ever. */
const MAX_WAITING_ENTRIES = 20_000;
const MAX_WAITING_LENGTH = 2 ** 24;

/**
 * Hands drafts on in the order in which they started, and decides how long an unfinished one may keep the rest waiting.
 */
export class DraftQueue {
  private head: Slot | null = null;
  private tail: Slot | null = null;
  private length = 0;
  /** What has been read before the current line. */
  lineCount = 0;
  private lineStart = 0;
  private lineEnd = 0;

  constructor(
    private readonly sink: DraftSink,
    private readonly maxEntryLength: number,
  ) {}

  startLine({ offset, raw }: Line): void {
    this.lineStart = offset;
    this.lineEnd = offset + raw.length;
  }

  finishLine(): void {
    this.lineCount++;
    this.lineStart = this.lineEnd;
    for (let oldest = this.release(); oldest !== null; oldest = this.release()) {
      if (this.isIdle(oldest)) oldest.holder.review(oldest, 'idle');
      else if (this.isCrowded(oldest)) oldest.holder.review(oldest, 'crowded');
      else return;
    }
  }

  /** Gives an unfinished draft its first line's slot, or a new one. */
  hold<Content extends Draft | PartialDraft>(draft: Content, holder: Holder): Slot<Content> {
    const { slot } = draft.first;
    if (slot !== null) return Object.assign(slot, { draft, holder });
    const { lineCount, lineEnd, tail } = this;
    const issued = {
      draft,
      isHeld: true,
      holder,
      lastLineCount: lineCount + 1,
      lastEnd: lineEnd,
      previous: tail,
      next: null,
    };
    if (tail === null) this.head = issued;
    else tail.next = issued;
    this.tail = issued;
    this.length++;
    return issued;
  }

  /** Adds a draft that is complete. */
  add(draft: Draft, holder: Holder): void {
    if (this.release() === null) this.sink.add(draft);
    else this.hold(draft, holder).isHeld = false;
  }

  /** Where drafts go once they leave the queue, if none is waiting. */
  bypass(): DraftSink | null {
    return this.release() === null ? this.sink : null;
  }

  /** The slot's draft has taken the current line. */
  renew(slot: Slot): void {
    slot.lastLineCount = this.lineCount + 1;
    slot.lastEnd = this.lineEnd;
  }

  tookPreviousLine(slot: Slot): boolean {
    return slot.lastLineCount === this.lineCount;
  }

  /** Gives up the slot of a line that has become part of another draft. */
  remove(slot: Slot): void {
    const { previous, next } = slot;
    if (previous === null) this.head = next;
    else previous.next = next;
    if (next === null) this.tail = previous;
    else next.previous = previous;
    // A slot that is still referred to must not keep every later one alive.
    slot.previous = slot.next = null;
    slot.isHeld = false;
    this.length--;
  }

  /** Only the oldest slot is watched, so a holder has its own checked before it adds a line. */
  expireIfIdle(slot: Slot): void {
    if (this.isIdle(slot)) slot.holder.review(slot, 'idle');
  }

  /** The first line of the oldest draft that has not been handed on. */
  oldestLine(): Line | null {
    return this.head?.draft.first ?? null;
  }

  /** Hands on all that the next chunk could not change. */
  pause(): void {
    for (let oldest = this.release(); oldest !== null; oldest = this.release()) {
      oldest.holder.review(oldest, 'pause');
      if (oldest.isHeld) return;
    }
  }

  /** Hands on all that may be complete, which overtakes the rest. A draft that has a line past `upToLineCount` stays. */
  flush(upToLineCount = Infinity): void {
    const slots = this.slots().filter(({ lastLineCount }) => lastLineCount <= upToLineCount);
    for (const slot of slots) if (slot.isHeld) slot.holder.review(slot, 'flush');
    for (const slot of slots) if (!slot.isHeld) this.handOn(slot);
  }

  end(): void {
    for (const slot of this.slots()) if (slot.isHeld) slot.holder.review(slot, 'last-line');
    for (let oldest = this.release(); oldest !== null; oldest = this.release()) oldest.holder.review(oldest, 'end');
  }

  /** Hands on what nothing holds back, and returns the slot that holds back the rest. */
  private release(): Slot | null {
    while (this.head !== null && !this.head.isHeld) this.handOn(this.head);
    return this.head;
  }

  private handOn(slot: Slot): void {
    this.remove(slot);
    if (slot.draft.kind !== 'partial') this.sink.add(slot.draft);
  }

  private isIdle({ lastLineCount, lastEnd }: Slot): boolean {
    return this.lineCount - lastLineCount >= MAX_IDLE_LINES || this.lineStart - lastEnd > this.maxEntryLength;
  }

  private isCrowded({ draft }: Slot): boolean {
    const waitingLength = this.lineStart - draft.first.offset - this.maxEntryLength;
    return this.length > MAX_WAITING_ENTRIES || waitingLength > MAX_WAITING_LENGTH;
  }

  private slots(): Slot[] {
    const slots: Slot[] = [];
    for (let slot = this.head; slot !== null; slot = slot.next) slots.push(slot);
    return slots;
  }
}
