import type { Continuation } from '../../envelope/layer.js';
import { detachString } from '../../support/strings.js';
import type { Instant } from '../../time/stamp.js';
import { Trend } from '../../time/trend.js';
import { createWriterClock, type WriterClock } from '../../time/writer-clock.js';
import type { PartialDraft, RecordDraft, TextDraft } from './draft.js';
import type { Slot } from './queue.js';
import type { RepeatedEnvelope } from './repeated-envelope.js';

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
  lastPartContinues: Continuation = 'no';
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

/** Past this many, the half that has been silent for longest is forgotten. */
const MAX_WRITERS = 10_000;
const MAX_NAME_LENGTH = 1024;

/** The writers of one input. */
export class Writers {
  /** Who wrote a line from which no envelope has come off. */
  readonly root = new Writer(0, '');
  private byKey = new Map<string, Writer>();
  private count = 0;
  private useCount = 0;

  /** The writer that an envelope names on a line of the outer one, if it is known. */
  find(outer: Writer, name: string): Writer | undefined {
    if (name === '') return outer;
    // Lines mostly come from the same writer as the one before, which is spared the map.
    const inner = outer.lastInner?.name === name ? outer.lastInner : this.byKey.get(keyOf(outer, name));
    if (inner !== undefined) this.use(outer, inner);
    return inner;
  }

  get(outer: Writer, name: string): Writer {
    return this.find(outer, name) ?? this.create(outer, name);
  }

  private create(outer: Writer, name: string): Writer {
    if (this.byKey.size === MAX_WRITERS) this.forgetSilentHalf();
    const inner = new Writer(++this.count, detachString(name.slice(0, MAX_NAME_LENGTH)), outer);
    this.byKey.set(keyOf(outer, inner.name), inner);
    this.use(outer, inner);
    return inner;
  }

  private use(outer: Writer, inner: Writer): void {
    outer.lastInner = inner;
    inner.lastUse = ++this.useCount;
  }

  private forgetSilentHalf(): void {
    const latestFirst = [...this.byKey].sort(([, a], [, b]) => b.lastUse - a.lastUse);
    for (const [, writer] of latestFirst) writer.lastInner = null;
    this.byKey = new Map(latestFirst.slice(0, MAX_WRITERS / 2));
  }
}

function keyOf({ id }: Writer, name: string): string {
  return `${id} ${name.slice(0, MAX_NAME_LENGTH)}`;
}
