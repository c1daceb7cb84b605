import type { DraftSink } from './draft.js';
import type { Draft, Holder, Line, PartialDraft, Slot } from './state.js';

/** An open record closes after this many lines in a row that are blank or from other writers, which bounds memory. */
export const MAX_IDLE_LINES = 1000;

/**
 * Limits on what may wait behind an open record. Without them, a record that gets a line now and then would hold back
 * another writer's entries for ever.
 */
const MAX_WAITING_ENTRIES = 20_000;
const MAX_WAITING_LENGTH = 2 ** 24;

/**
 * Hands drafts on in the order in which they started, and decides how long an unfinished one may keep the rest waiting.
 */
export class DraftQueue {
  private head: Slot | null = null;
  private tail: Slot | null = null;
  private length = 0;
  /** How many lines came before the current one. */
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

  /** The sink that a complete draft may go to directly; `null` if earlier drafts are still waiting. */
  bypass(): DraftSink | null {
    return this.release() === null ? this.sink : null;
  }

  /** Notes that the slot's draft has taken the current line, so that it does not count as idle. */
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

  /**
   * The queue checks only its oldest slot after each line, so a holder calls this before it adds a line to any slot.
   */
  expireIfIdle(slot: Slot): void {
    if (this.isIdle(slot)) slot.holder.review(slot, 'idle');
  }

  /** The first line of the oldest draft that has not been handed on. */
  oldestLine(): Line | null {
    return this.head?.draft.first ?? null;
  }

  /** Hands on the drafts that the next chunk could not change. */
  pause(): void {
    for (let oldest = this.release(); oldest !== null; oldest = this.release()) {
      oldest.holder.review(oldest, 'pause');
      if (oldest.isHeld) return;
    }
  }

  /**
   * Hands on every draft that may be complete, even if an unfinished one stands before it. A draft that got a line
   * after line `upToLineCount` stays.
   */
  flush(upToLineCount = Infinity): void {
    const slots = this.slots().filter(({ lastLineCount }) => lastLineCount <= upToLineCount);
    for (const slot of slots) if (slot.isHeld) slot.holder.review(slot, 'flush');
    for (const slot of slots) if (!slot.isHeld) this.handOn(slot);
  }

  end(): void {
    for (const slot of this.slots()) if (slot.isHeld) slot.holder.review(slot, 'last-line');
    for (let oldest = this.release(); oldest !== null; oldest = this.release()) oldest.holder.review(oldest, 'end');
  }

  /** Hands on the finished drafts at the front of the queue, and returns the first slot that is still held. */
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
