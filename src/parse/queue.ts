import type { Draft } from './draft.js';

/** An object and not a callback: V8 would optimise for one parser's closure, and start again for the next. */
export interface DraftSink {
  add(draft: Draft): void;
}

/** Hands drafts on in the order in which they started, each once it is closed. */
export class DraftQueue {
  length = 0;
  private head: Draft | null = null;
  private last: Draft | null = null;

  constructor(private readonly sink: DraftSink) {}

  /** The open draft that holds the others back, after `release`. */
  get oldest(): Draft | null {
    return this.head;
  }

  add(draft: Draft): void {
    if (this.last === null) this.head = draft;
    else this.last.next = draft;
    this.last = draft;
    this.length++;
  }

  release(): void {
    for (let draft = this.head; draft !== null && draft.status !== 'open'; draft = this.head) {
      this.head = draft.next;
      this.length--;
      if (this.head === null) this.last = null;
      // A draft that is still referred to must not keep every later one alive.
      draft.next = null;
      if (draft.status === 'closed') this.sink.add(draft);
    }
  }

  /** Lets closed drafts overtake open ones. `close` is first offered each open draft. */
  releaseOutOfOrder(close: (draft: Draft) => void): void {
    let draft = this.head;
    this.head = this.last = null;
    this.length = 0;
    while (draft !== null) {
      const { next } = draft;
      draft.next = null;
      if (draft.status === 'open') close(draft);
      if (draft.status === 'open') this.add(draft);
      else if (draft.status === 'closed') this.sink.add(draft);
      draft = next;
    }
  }
}
