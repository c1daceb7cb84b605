// The data that the stages share. These types stand in one file because they refer to each other: a line has a writer,
// a writer has a slot for its open record, the slot holds a draft, and the draft starts with a line.
import type { LineContinuation, Decoded, Wrapping } from '../../envelope/layer.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { TextEntry } from '../../model/entry.js';
import type { Envelope } from '../../model/envelope.js';
import type { Header } from '../../syntax/header/header.js';
import type { JsonRecord } from '../../syntax/json/record.js';
import type { Instant } from '../../time/stamp.js';
import { Trend } from '../../time/trend.js';
import { createWriterClock, type WriterClock } from '../../time/writer-clock.js';
import type { Ending } from './ending.js';
import type { GatheredLines } from './gathered-lines.js';

/**
 * A line on its way from the splitter to the framer. Taking an envelope off gives a new line with a narrower content.
 * It is a class because V8 may decide that the objects of a literal are long-lived, and then allocates them slowly.
 */
export class Line {
  /** What `text` was taken from. It starts at `textOffset` there. */
  origin: Origin = INPUT;
  textOffset: number;
  /** A header in `text` that the splitter has already had to read. */
  header: Header | null = null;
  envelope: Envelope | null = null;
  /** The innermost envelope that has come off. */
  format: Wrapping['format'] | null = null;
  /** The collector's time. Of several envelopes' times, one with a year and a zone is preferred. */
  stamp: string | null = null;
  /** The place in the queue that the line's first part took, if its collector split it. */
  slot: Slot | null = null;
  /** What was found wrong before the line's entry is built. */
  diagnostic: Diagnostic | null = null;

  constructor(
    public raw: string,
    /**
     * The content is `text.slice(start, end)`. `text` is usually a whole chunk, which is faster to scan than a slice.
     */
    public text: string,
    public start: number,
    public end: number,
    public ending: Ending,
    public offset: number,
    public lineNumber: number,
    public writer: Writer,
  ) {
    this.textOffset = offset - start;
  }
}

/** Where a line's text was taken from, so that a position in it can be traced back to the input. */
export type Origin =
  | { readonly kind: 'input' }
  | { readonly kind: 'decoded'; readonly outer: Line; readonly positions: Decoded['positions'] }
  | { readonly kind: 'joined'; readonly parts: GatheredLines<Line> };

const INPUT: Origin = { kind: 'input' };

/** The lines of one entry, before their body is read. */
export type Draft = RecordDraft | JsonDraft | TextDraft;

export interface RecordDraft {
  readonly kind: 'record';
  readonly first: Line;
  readonly header: Header;
  /** What each line of its Trace block starts with, if it is one. */
  readonly traceMarker: string | null;
  /** Whether the record's own newlines may have become spaces. */
  readonly isCollapsed: boolean;
  /** All the lines of the record, or `null` if `first` holds all of its text. */
  lines: GatheredLines<Line> | null;
  /** The limit that closed the record early, if one did. */
  limit: 'none' | 'length' | 'waiting';
}

export interface JsonDraft {
  readonly kind: 'json';
  readonly first: Line;
  readonly json: JsonRecord;
}

export interface TextDraft {
  readonly kind: 'text';
  readonly first: Line;
  readonly format: TextEntry['format'];
}

/** A long line that its collector split into parts. It holds a place in the queue until the last part has come. */
export interface PartialDraft {
  readonly kind: 'partial';
  readonly first: Line;
  readonly parts: GatheredLines<Line>;
}

/**
 * Why the queue asks a holder to review its slot. The holder must release a slot that has waited too long (`'idle'`),
 * that holds back too many entries (`'crowded'`), or that is left at the `'end'`. It may release one at a `'pause'`
 * between chunks, at a `'flush'`, and after the `'last-line'`.
 */
export type Occasion = 'pause' | 'flush' | 'last-line' | 'idle' | 'crowded' | 'end';

/** A stage that waits for more lines of a draft. */
export interface Holder {
  review(slot: Slot, occasion: Occasion): void;
}

/** A draft's place in the order of entries. */
export interface Slot<Content = Draft | PartialDraft> {
  draft: Content;
  isHeld: boolean;
  holder: Holder;
  /** How many lines, and how many characters, had been read when the draft got its latest line. */
  lastLineCount: number;
  lastEnd: number;
  previous: Slot | null;
  next: Slot | null;
}

/** The envelope of a writer's latest line. The next lines will mostly repeat it with another time. */
export interface RepeatedEnvelope {
  /** A sticky pattern for the time that starts each line. */
  readonly timePattern: RegExp;
  /** The text from the end of the time up to the content. */
  readonly afterTime: string;
  readonly envelope: Envelope;
  readonly writer: Writer;
  readonly isGuessed: boolean;
}

/**
 * Which kind of line could continue an open record. Finding that out means reading the record's first line, so the
 * value stays `'unread'` until it is needed. It seldom is, because most records are followed by a header.
 */
export type Expectation =
  | 'unread'
  | 'nothing'
  /** The message looks complete: it is one line, or its brackets have closed. */
  | 'unlikely-text'
  /** The message announces more, as with a final colon, or already spans several lines. */
  | 'quoted-text'
  /** The message has opened a section with a rule of dashes, and no second rule has closed it. */
  | 'ruled-text'
  /** A Trace from before Kubernetes 1.19 may have no END line. A later one, `'trace'`, always has. */
  | 'old-trace'
  | 'trace'
  /** A `key=<` block is open. It becomes `'tabbed-block'` once a line has shown that its tabs are intact. */
  | 'block'
  | 'tabbed-block'
  | 'bracket';

/** The length and last character of a known prefix, which are enough to rule out most lines quickly. */
export interface PrefixOutline {
  readonly length: number;
  readonly lastCharacter: string;
  readonly hasClock: boolean;
}

/**
 * One source of lines, such as a container's stderr, as its envelopes name it. The members are grouped by the stage
 * that keeps them.
 */
export class Writer {
  // The table of writers
  readonly outerId: number;
  lastInner: Writer | null = null;
  lastUse = 0;

  // Unwrap
  partial: Slot<PartialDraft> | null = null;
  lastPartContinues: LineContinuation = 'no';
  /** One of its Docker rows lacked a newline and was still a whole line, so its next rows are taken as whole too. */
  hasLostNewlines = false;
  /** A limit truncated its partial line, and parts of that are still to come. */
  isInTruncatedLine = false;
  /** A header has shown that its lines were copied from a web page. */
  hasNoBreakSpaces = false;
  hasSentKlog = false;
  /** The envelope that came off its latest wrapped line, if the fast lane can match that. */
  repeated: RepeatedEnvelope | null = null;
  /** The prefixes that its lines have had, longest first. Each prefix stands for a writer inside this one. */
  prefixes: readonly PrefixOutline[] = [];
  /** Indentation, `> ` or the like before its lines. It is forgotten as soon as a line lacks it. */
  decoration = '';

  // Frame
  open: Slot<RecordDraft> | null = null;
  expects: Expectation = 'nothing';
  openBrackets = 0;
  /**
   * The blank lines after the open record. They join the record if a later line continues it, and otherwise become
   * entries.
   */
  blanks: Slot<TextDraft>[] = [];
  /** Its latest record was closed early, and lines of that may still come. */
  isInTruncatedRecord = false;
  isPanicking = false;

  // Assemble
  readonly clock: WriterClock;
  /** How often its time has risen and fallen from one entry to the next. */
  readonly trend = new Trend();
  lastStamp = '';
  lastClock: Instant | null = null;
  /** The latest time among its JSON rows so far. */
  latestRowStamp: string | null = null;
  /** `'late'` if its last row was out of order. Otherwise it says whether that row had a klog header. */
  lastRow: 'late' | 'header' | 'no-header' = 'header';

  constructor(
    readonly id: number,
    /** What its innermost envelope calls it. */
    readonly name: string,
    outer?: Writer,
  ) {
    this.outerId = outer?.id ?? -1;
    this.clock = createWriterClock(outer?.clock);
  }
}
