import type { KlogEntry, ParseOptions } from '../../index.js';
import { reportAfterMtime } from '../../input/files/mtime.js';
import { ResumableParser, type PlacedEntry } from '../../input/resumable.js';
import { startOfLog, type ResumePoint } from '../../parse/options.js';
import { LF } from '../../syntax/characters.js';
import type { FollowedFile } from './followed-file.js';
import { POSITION_VERSION, type StoredPosition } from './position.js';

/** Where one file's text begins within all the text that the parser has been given. */
interface FileSpan {
  file: FollowedFile;
  /**
   * `inParser` and `inFile` are the same line. The first is counted across all the files, and the second within this
   * one.
   */
  readonly inParser: ResumePoint;
  inFile: ResumePoint;
}

/** Parses one file after another, since a record may go on in the next, and counts each file's lines from 1. */
export class PositionParser {
  private parser: ResumableParser;
  private current: FileSpan;
  /** The files before the current one that the position may still be in, newest first. */
  private earlier: FileSpan[] = [];
  private isInLine = false;

  constructor(
    private readonly options: ParseOptions,
    file: FollowedFile,
    start: ResumePoint,
  ) {
    this.parser = new ResumableParser(options, start);
    this.current = { file, inParser: start, inFile: start };
  }

  /** The position after the entries that have been returned. */
  position(): StoredPosition {
    const { byte, offset, lineNumber, after } = this.parser.point;
    const { file, inParser, inFile } = this.spanAt(offset);
    return {
      version: POSITION_VERSION,
      file: file.identity(),
      byte: byte - inParser.byte + inFile.byte,
      offset: offset - inParser.offset + inFile.offset,
      lineNumber: lineNumber - inParser.lineNumber + inFile.lineNumber,
      after,
    };
  }

  /** Whether some of the bytes that have been pushed come after the position. */
  get holdsText(): boolean {
    return this.parser.point.byte < this.parser.pushedEnd.byte;
  }

  push(bytes: Buffer): KlogEntry[] {
    const { parser, current } = this;
    let start = 0;
    // A writer without O_APPEND keeps its offset when its file is truncated, which leaves NUL bytes before the first line.
    if (parser.pushedEnd.byte === current.inParser.byte && current.inFile.lineNumber === 1) {
      while (bytes[start] === 0) start++;
      current.inFile = { ...current.inFile, byte: current.inFile.byte + start, offset: current.inFile.offset + start };
    }
    if (start === bytes.length) return [];
    this.isInLine = bytes.at(-1) !== LF;
    if (this.options.referenceDate === undefined) parser.setReferenceDate(this.modifiedMs);
    return this.place(parser.push(bytes.subarray(start), false));
  }

  flush(): KlogEntry[] {
    return this.place(this.parser.flush());
  }

  /** Goes on at the same byte of a copy. */
  moveToCopy(file: FollowedFile): void {
    this.current.file = file;
  }

  /**
   * Goes on at the start of another file. Returns the entries that cannot continue there, because the old file ended in
   * the middle of a line or lines may be missing.
   */
  moveTo(file: FollowedFile, hasGap: boolean): KlogEntry[] {
    let entries: KlogEntry[] = [];
    if (hasGap || this.isInLine) {
      entries = this.place(this.parser.push(new Uint8Array(0), true));
      this.parser = new ResumableParser(this.options, startOfLog(this.parser.pushedEnd.after));
      this.earlier = [];
      this.isInLine = false;
    } else {
      const spans = [this.current, ...this.earlier];
      this.earlier = spans.slice(0, spans.indexOf(this.spanAt(this.parser.point.offset)) + 1);
    }
    this.current = { file, inParser: this.parser.pushedEnd, inFile: startOfLog() };
    return entries;
  }

  /** Gives each entry the `offset` and `lineNumber` that it has in its own file. */
  private place(placed: readonly PlacedEntry[]): KlogEntry[] {
    const entries = placed.map(({ entry }) => {
      const { inParser, inFile } = this.spanAt(entry.offset);
      if (inParser.offset === inFile.offset && inParser.lineNumber === inFile.lineNumber) return entry;
      const offset = entry.offset - inParser.offset + inFile.offset;
      return { ...entry, offset, lineNumber: entry.lineNumber - inParser.lineNumber + inFile.lineNumber };
    });
    return this.options.referenceDate === undefined ? reportAfterMtime(entries, this.modifiedMs) : entries;
  }

  private get modifiedMs(): number {
    return Number(this.current.file.stats.mtimeMs);
  }

  private spanAt(offset: number): FileSpan {
    if (offset >= this.current.inParser.offset) return this.current;
    return this.earlier.find(({ inParser }) => inParser.offset <= offset) ?? this.current;
  }
}
