import type { KlogEntry } from '../model/entry.js';
import { toSettings, type ParseOptions, type ResumePoint, type Settings } from '../parse/options.js';
import { EntryBuilder } from '../parse/assemble/builder.js';
import { createPipeline, type Pipeline } from '../parse/pipeline.js';
import { Splitter } from '../parse/split/splitter.js';
import { createByteDecoder } from '../support/unicode.js';
import { LF } from '../syntax/characters.js';

/** An entry, and where it stands among the bytes of its log. */
export interface PlacedEntry {
  readonly entry: KlogEntry;
  /**
   * The position of its first byte. It is known only if an ASCII character, such as a line end, was read just before
   * it.
   */
  readonly byte: number | null;
  readonly startsLine: boolean;
  /** Whether an earlier entry has lines after this one's first. */
  readonly interrupts: boolean;
}

/**
 * The resume point normally moves only to a line that is between whole records. Where several writers' records always
 * overlap there is no such line, so after this many lines it moves to any line.
 */
const MAX_REPEATED_LINES = 1000;

/**
 * A push parser for UTF-8 bytes that can start at any line of a log. It keeps track of the point at which a new parser
 * could take over. It ignores the `where` option, because it needs every entry to account for the bytes.
 */
export class ResumableParser {
  /** A parser that starts here gives every entry that this one has not returned yet. */
  point: ResumePoint;
  private readonly settings: { -readonly [Key in keyof Settings]: Settings[Key] };
  private readonly builder: EntryBuilder;
  private readonly queue: Pipeline['queue'];
  private readonly splitter: Splitter;
  private readonly decoder: ByteCountingDecoder;
  /** The offset at which the parser started, plus the length of all the entries that it has returned. */
  private returnedEnd: number;
  private latestTime: ResumePoint['after'];

  constructor(options: ParseOptions, start: ResumePoint) {
    this.point = start;
    this.returnedEnd = start.offset;
    this.latestTime = start.after;
    this.decoder = new ByteCountingDecoder(start);
    this.settings = toSettings({ ...options, where: undefined }, start);
    this.builder = new EntryBuilder(this.settings, false);
    const { lines, root, queue } = createPipeline(this.settings, this.builder);
    this.queue = queue;
    this.splitter = new Splitter(lines, this.settings, root);
  }

  /**
   * The point after all the bytes that have been pushed. It is the start of a line only if the last byte was a newline.
   */
  get pushedEnd(): ResumePoint {
    return { ...this.splitter.position, byte: this.decoder.nextByte, after: this.latestTime };
  }

  /** Replaces the `referenceDate` option, for a log that may get its first record long after it was opened. */
  setReferenceDate(epochMs: number): void {
    this.settings.referenceEpochMs = epochMs;
  }

  /** `isLast` says that no bytes follow. */
  push(bytes: Uint8Array, isLast: boolean): PlacedEntry[] {
    this.splitter.push(this.decoder.decode(bytes, isLast), isLast);
    if (isLast) this.queue.end();
    else this.queue.pause();
    return this.take();
  }

  flush(): PlacedEntry[] {
    this.queue.flush();
    return this.take();
  }

  private take(): PlacedEntry[] {
    const held = this.queue.oldestLine() ?? this.splitter.position;
    const placed = this.builder.take().map((entry) => {
      // After a flush, entries may be returned while an earlier one is still held. The point must stay before the held
      // one.
      const place = entry.offset < held.offset ? this.advanceTo(entry) : null;
      const interrupts = this.returnedEnd > entry.offset;
      this.returnedEnd += entry.raw.length;
      if (entry.timestamp?.year != null) this.latestTime = entry.timestamp;
      return { entry, byte: place?.byte ?? null, startsLine: place?.startsLine ?? false, interrupts };
    });
    this.advanceTo(held);
    return placed;
  }

  /**
   * Moves the point to a place before which all text has been returned. If some text after that place has been returned
   * too, the place may be inside a record, so the point is not moved.
   */
  private advanceTo({ offset, lineNumber }: Pick<KlogEntry, 'offset' | 'lineNumber'>): BytePlace | null {
    const place = this.decoder.find(offset);
    const isDue = this.returnedEnd === offset || lineNumber - this.point.lineNumber > MAX_REPEATED_LINES;
    if (place?.startsLine && isDue) this.point = { byte: place.byte, offset, lineNumber, after: this.latestTime };
    return place;
  }
}

interface BytePlace {
  readonly byte: number;
  readonly startsLine: boolean;
}

const FIRST_NON_ASCII = 0x80;

/**
 * Decodes UTF-8, and finds the byte that belongs to an offset in the text. Encoding the text again would give the wrong
 * count where bytes were invalid. But each ASCII byte always becomes one ASCII character, so the two are matched by
 * counting those.
 */
class ByteCountingDecoder {
  nextByte: number;
  private readonly decoder = createByteDecoder('utf-8');
  /** The chunks that may still be needed. The first one holds the offset that was last asked for. */
  private readonly chunks: { readonly bytes: Uint8Array; readonly text: string; readonly firstByte: number }[] = [];
  private byteIndex = 0;
  private textIndex = 0;
  private offset: number;

  constructor({ byte, offset }: ResumePoint) {
    this.nextByte = byte;
    this.offset = offset;
  }

  decode(bytes: Uint8Array, isLast: boolean): string {
    const text = this.decoder.decode(bytes, { stream: !isLast });
    this.chunks.push({ bytes, text, firstByte: this.nextByte });
    this.nextByte += bytes.length;
    return text;
  }

  /**
   * Finds the byte for an offset. Returns `null` if the character before it is not ASCII, or if a later offset has
   * already been asked for.
   */
  find(offset: number): BytePlace | null {
    if (offset < this.offset) return null;
    for (let chunk = this.chunks[0]; chunk !== undefined; chunk = this.chunks[0]) {
      const { bytes, text, firstByte } = chunk;
      const textEnd = this.textIndex + offset - this.offset;
      if (textEnd > text.length) {
        this.offset += text.length - this.textIndex;
        this.byteIndex = this.textIndex = 0;
        this.chunks.shift();
        continue;
      }
      for (; this.textIndex < textEnd; this.textIndex++) {
        if (text.charCodeAt(this.textIndex) >= FIRST_NON_ASCII) continue;
        while ((bytes[this.byteIndex++] ?? 0) >= FIRST_NON_ASCII);
      }
      this.offset = offset;
      const before = text.charCodeAt(textEnd - 1);
      return before < FIRST_NON_ASCII ? { byte: firstByte + this.byteIndex, startsLine: before === LF } : null;
    }
    return null;
  }
}
