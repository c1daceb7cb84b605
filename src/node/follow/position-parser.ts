import { createParser, type KlogEntry, type KlogParser, type ParseOptions, type Timestamp } from '../../index.js';
import { createByteDecoder } from '../../support/unicode.js';
import { LF } from '../../syntax/characters.js';
import type { FollowedFile } from './followed-file.js';
import { FILE_START, POSITION_VERSION, type LineStart, type Position } from './position.js';

/** A line that the position has not passed yet. */
interface PendingLine extends LineStart {
  readonly file: FollowedFile;
  /** What turns the parser's offsets into the file's. */
  readonly offsetShift: number;
  /** Its text that no entry has had so far. */
  rest: string;
  /** How many lines further down the entries that start on it end. */
  reach: number;
  timestamp: Timestamp | null;
}

/** Writers that always overlap leave no line at which every record is whole. Past this many, a record is split. */
const MAX_REPEATED_LINES = 1000;
/**
 * A parser reports an export once, by its first lines. In mid-file those show nothing, so this line uses the report up.
 */
const CSV_HEADER = 'time,message\n';
/** A reference date holds for records up to a day after it. */
const MAX_REFERENCE_AGE_MS = 3_600_000;

/**
 * A push parser for the bytes of one file after another, which knows the position behind the entries that it has
 * returned. A record or a line in parts may go on in the next file.
 */
export class PositionParser {
  private readonly decoder = createByteDecoder('utf-8');
  private parser: KlogParser | null = null;
  private referenceMs = 0;
  /** The last one is still being read, and may be empty. */
  private lines: PendingLine[] = [];
  /** The parser's number for the first of `lines`, and the length of the text that it has had. */
  private firstLineNumber = 1;
  private textLength = 0;
  private nextByte = 0;

  constructor(
    private readonly options: ParseOptions,
    private after: Timestamp | null,
    file: FollowedFile,
    start: LineStart,
  ) {
    this.startLine(file, start);
  }

  position(): Position {
    const { file, byte, offset, lineNumber } = this.lineAt(0);
    return { version: POSITION_VERSION, file: file.identity(), byte, offset, lineNumber, after: this.after };
  }

  push(bytes: Buffer): KlogEntry[] {
    const parser = this.currentParser();
    const text = this.decoder.decode(bytes, { stream: true });
    let line = this.lineAt(-1);
    const { file, offsetShift } = line;
    let textAt = 0;
    // However invalid the bytes around it are, each newline byte becomes one newline.
    for (let lf = bytes.indexOf(LF); lf >= 0; lf = bytes.indexOf(LF, lf + 1)) {
      line.rest += text.slice(textAt, (textAt = text.indexOf('\n', textAt) + 1));
      const offset = this.textLength + textAt + offsetShift;
      const [byte, lineNumber] = [this.nextByte + lf + 1, line.lineNumber + 1];
      line = { file, offsetShift, byte, offset, lineNumber, rest: '', reach: 0, timestamp: null };
      this.lines.push(line);
    }
    line.rest += text.slice(textAt);
    this.textLength += text.length;
    this.nextByte += bytes.length;
    return this.deliver(parser.push(text), true);
  }

  flush(): KlogEntry[] {
    return this.deliver(this.parser?.flush() ?? [], false);
  }

  /** Goes on at the same byte of a copy. */
  moveToCopy(file: FollowedFile): void {
    this.lines.splice(-1, 1, { ...this.lineAt(-1), file });
  }

  /**
   * Goes on at the start of another file. Nothing can continue half a line, or a record before a gap, so those are
   * returned.
   */
  moveTo(file: FollowedFile, hasGap: boolean): KlogEntry[] {
    const { parser } = this;
    let entries: KlogEntry[] = [];
    if (parser !== null && (hasGap || this.nextByte > this.lineAt(-1).byte)) {
      entries = this.deliver([...parser.push(this.decoder.decode()), ...parser.end()], true);
      this.pass(this.lines.length);
      this.parser = null;
    }
    this.lines.pop();
    this.startLine(file, FILE_START);
    return entries;
  }

  private startLine(file: FollowedFile, { byte, offset, lineNumber }: LineStart): void {
    const offsetShift = offset - this.textLength;
    this.lines.push({ file, offsetShift, byte, offset, lineNumber, rest: '', reach: 0, timestamp: null });
    this.nextByte = byte;
  }

  /** Until a record has been dated, the reference date keeps up with the file, whose first record may be days away. */
  private currentParser(): KlogParser {
    const line = this.lineAt(0);
    const { modifiedMs } = this.lineAt(-1).file;
    const isStale = this.after?.year == null && modifiedMs > this.referenceMs + MAX_REFERENCE_AGE_MS;
    const holdsText = this.lines.length > 1 || this.nextByte > line.byte;
    if (this.parser !== null && (holdsText || !isStale)) return this.parser;

    const { options, after } = this;
    this.referenceMs = Math.max(0, modifiedMs);
    // Every entry is needed to account for its lines, so `where` is applied afterwards.
    this.parser = createParser({
      ...options,
      after,
      where: undefined,
      referenceDate: options.referenceDate ?? this.referenceMs,
    });
    const opening = line.byte > 0 ? CSV_HEADER : '';
    this.parser.push(opening);
    this.textLength = opening.length;
    this.firstLineNumber = opening === '' ? 1 : 2;
    this.lines = [];
    this.startLine(line.file, line);
    return this.parser;
  }

  /** Gives entries their place in their file, and moves the position. Only a flush lets one overtake an earlier one. */
  private deliver(entries: readonly KlogEntry[], areInOrder: boolean): KlogEntry[] {
    const placed = entries.map((entry) => {
      const index = entry.lineNumber - this.firstLineNumber;
      const line = this.lineAt(index);
      this.claimLines(entry.raw, index);
      if (entry.timestamp?.year != null) line.timestamp = entry.timestamp;
      const isInPlace = line.offsetShift === 0 && line.lineNumber === entry.lineNumber;
      return isInPlace ? entry : { ...entry, lineNumber: line.lineNumber, offset: entry.offset + line.offsetShift };
    });
    const last = areInOrder ? entries.at(-1) : undefined;
    this.pass(this.countPassable(last === undefined ? 0 : last.lineNumber - this.firstLineNumber));
    const { where } = this.options;
    return where
      ? placed.filter((entry) => (entry.kind === 'record' ? where(entry) : entry.diagnostics.length > 0))
      : placed;
  }

  /** Takes an entry's text off its lines. Other writers' may lie between them, but those differ in their envelopes. */
  private claimLines(raw: string, firstIndex: number): void {
    const first = this.lineAt(firstIndex);
    for (let at = 0, index = firstIndex; at < raw.length && index < this.lines.length; index++) {
      const line = this.lineAt(index);
      const piece = raw.slice(at, raw.indexOf('\n', at) + 1 || raw.length);
      if (line.rest.startsWith(piece)) {
        line.rest = line.rest.slice(piece.length);
        first.reach = Math.max(first.reach, index - firstIndex);
        at += piece.length;
      } else if (index === firstIndex) {
        // It is not the front of its line. The position passes that line with a later entry.
        return;
      }
    }
  }

  /**
   * How many lines have been delivered, up to one inside no entry. The first `deliveredCount` are known to have been.
   */
  private countPassable(deliveredCount: number): number {
    let [count, reachedIndex, index] = [0, 0, 0];
    for (; index < this.lines.length - 1 && (index < deliveredCount || this.lineAt(index).rest === ''); index++) {
      reachedIndex = Math.max(reachedIndex, index + this.lineAt(index).reach);
      if (reachedIndex === index) count = index + 1;
    }
    return index - count > MAX_REPEATED_LINES ? index : count;
  }

  private pass(count: number): void {
    for (const { timestamp } of this.lines.splice(0, count)) this.after = timestamp ?? this.after;
    this.firstLineNumber += count;
  }

  private lineAt(index: number): PendingLine {
    const line = this.lines.at(index);
    if (line === undefined) throw new Error(`The parser returned line ${index} of ${this.lines.length}.`);
    return line;
  }
}
