import { FormDetector, quotesKlog } from '../../envelope/form.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import { contentOf } from '../shared/line.js';
import type { DraftQueue } from '../shared/queue.js';
import type { Holder, Line, Occasion, Slot, TextDraft } from '../shared/state.js';

const DOCUMENT: Diagnostic = {
  code: 'export-file',
  message: 'The input is a JSON document. Pass all of it to parseKlogExport.',
};
const CSV: Diagnostic = {
  code: 'export-file',
  message: 'The input is CSV. Give readLog a CSV library as `parseCsv`, or pass its rows to parseKlogExport.',
};
const UNKNOWN_WRAPPER: Diagnostic = {
  code: 'unknown-wrapper',
  message:
    'The klog stands inside a format that is not read, such as YAML, logfmt or JSON strings. ' +
    'Ask the tool for JSON rows, or pass the text inside to parseKlogLines.',
};
/** The end of a line that `jq` printed as a quoted string, as it does without `-r`. */
const CLOSING_QUOTE = /",?\r?$/;

/**
 * Reports, once, that the input holds its klog in a form that this call does not read, such as a JSON document or CSV.
 * A real log may also start with JSON or with a line that quotes klog. So the suspect line waits in the queue, and
 * loses its diagnostic if a record follows.
 */
export class FormCheck implements Holder {
  private readonly detector = new FormDetector();
  private suspect: Slot<TextDraft> | null = null;
  private isOver = false;

  /** `isExport` says that the caller has looked for a document already. */
  constructor(
    private readonly queue: DraftQueue,
    private readonly isExport: boolean,
  ) {}

  /** Looks at a text line. Returns `true` if it has put the draft into the queue, so that the caller must not. */
  seeText(draft: TextDraft): boolean {
    if (this.isOver) return false;
    const { detector } = this;
    const line = draft.first;
    const content = contentOf(line);
    if (!detector.isDecided && line.envelope === null) detector.see(content);
    if (this.suspect !== null) {
      if (this.suspect.draft.first.diagnostic === DOCUMENT && detector.form === 'log') this.clear();
      return false;
    }
    if (detector.form === 'csv') line.diagnostic ??= CSV;
    this.isOver = line.diagnostic !== null;
    if (this.isOver) return false;
    if (detector.form === 'document' && !this.isExport) line.diagnostic = DOCUMENT;
    else if (quotesKlog(content)) line.diagnostic = UNKNOWN_WRAPPER;
    else return false;
    this.suspect = this.queue.hold(draft, this);
    return true;
  }

  /**
   * A record shows that the input is a log, unless only indentation or a quote stands before it. It may then be a
   * string inside a format that is not read.
   */
  seeRecord(line: Line): void {
    if (this.isOver) return;
    const prefix = line.envelope?.prefix ?? null;
    if (prefix === null || /\w/.test(prefix)) this.clear();
    else if (this.suspect === null && prefix.endsWith('"') && CLOSING_QUOTE.test(contentOf(line).slice(-3))) {
      line.diagnostic ??= UNKNOWN_WRAPPER;
      this.isOver = true;
    }
  }

  /**
   * A JSON record does not show that a suspected document is a log, because it may be the last item of that document's
   * array.
   */
  seeJsonRecord(line: Line): void {
    if (this.suspect?.draft.first.diagnostic !== DOCUMENT) this.seeRecord(line);
  }

  review(slot: Slot, occasion: Occasion): void {
    if (occasion === 'pause' || occasion === 'last-line') return;
    slot.isHeld = false;
    this.isOver = true;
  }

  /** The input has shown that it is a log. */
  clear(): void {
    if (this.isOver) return;
    this.isOver = true;
    if (this.suspect === null) return;
    this.suspect.isHeld = false;
    this.suspect.draft.first.diagnostic = null;
  }
}
