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
 * What the stages hand on, up to the framer. Each envelope that comes off gives a line with a narrower content. It is a
 * class because V8 may take the objects of a literal for long-lived, and then makes every later one costly.
 */
export class Line {
  /** `text` starts at `textOffset` in its origin. */
  origin: Origin = INPUT;
  textOffset: number;
  /** A header in `text` that the splitter has already had to read. */
  header: Header | null = null;
  envelope: Envelope | null = null;
  /** The innermost envelope that has come off. */
  format: Wrapping['format'] | null = null;
  /** The collector's time, in the spelling that tells most. */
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
  /** All its lines, unless `first` holds them. */
  lines: GatheredLines<Line> | null;
  /** The limit that ended it before its time. */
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

/** A line that its collector split. It keeps a place in the queue for whatever it turns out to be. */
export interface PartialDraft {
  readonly kind: 'partial';
  readonly first: Line;
  readonly parts: GatheredLines<Line>;
}

/**
 * Why a holder is asked about its slot. It must let go when the slot is `'idle'` or `'crowded'`, and at the `'end'`.
 * It may at a `'pause'` between chunks, at a `'flush'`, and after the `'last-line'`.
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
  /** The count of lines, and of characters, up to the draft's latest line. */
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
 * What could continue an open record. Its first line stays `'unread'` until the answer is needed, which it seldom is:
 * most records are followed by a header.
 */
export type Expectation =
  | 'unread'
  | 'nothing'
  /** The message looks complete: it is one line, or its brackets have closed. */
  | 'unlikely-text'
  /** It announces more, or already spans lines. */
  | 'quoted-text'
  /** It has a rule of dashes that no second one has answered. */
  | 'ruled-text'
  /** A Trace from before Kubernetes 1.19, which may have no END line, and one since. */
  | 'old-trace'
  | 'trace'
  /** A `key=<` block, before and after a line has shown that its tabs are intact. */
  | 'block'
  | 'tabbed-block'
  | 'bracket';

/** Enough of a learnt prefix to tell quickly that a line lacks it. */
export interface PrefixOutline {
  readonly length: number;
  readonly lastCharacter: string;
  readonly hasClock: boolean;
}

/** Whoever sends lines through one stack of envelopes. Each stage keeps what it knows of them in its own section. */
export class Writer {
  // The table of writers
  readonly outerId: number;
  lastInner: Writer | null = null;
  lastUse = 0;

  // Unwrap
  partial: Slot<PartialDraft> | null = null;
  lastPartContinues: LineContinuation = 'no';
  /** A Docker row of its has proved whole although it had no newline, so the next ones are whole too. */
  hasLostNewlines = false;
  /** A limit truncated its partial line, and parts of that are still to come. */
  isInTruncatedLine = false;
  /** A header has shown that its lines were copied from a web page. */
  hasNoBreakSpaces = false;
  hasSentKlog = false;
  /** The envelope that came off its latest wrapped line, if the fast lane can match that. */
  repeated: RepeatedEnvelope | null = null;
  /** Longest first. Each of these prefixes is a writer inside this one. */
  prefixes: readonly PrefixOutline[] = [];
  /** Indentation, `> ` or the like, which holds only until a line lacks it. */
  decoration = '';

  // Frame
  open: Slot<RecordDraft> | null = null;
  expects: Expectation = 'nothing';
  openBrackets = 0;
  /** Blank lines since the open record's last. They are entries of their own unless another line continues it. */
  blanks: Slot<TextDraft>[] = [];
  /** Its latest record was closed early, and lines of that may still come. */
  isInTruncatedRecord = false;
  isPanicking = false;

  // Assemble
  readonly clock: WriterClock;
  /** How its time has gone from entry to entry, by its collector's stamps and its own clock. */
  readonly trend = new Trend();
  lastStamp = '';
  lastClock: Instant | null = null;
  /** The latest time among its JSON rows so far. */
  latestRowStamp: string | null = null;
  /** Whether its last row came late, and if not, whether it had a header. */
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
