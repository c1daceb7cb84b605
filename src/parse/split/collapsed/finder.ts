import { SPACE } from '../../../syntax/characters.js';
import { endsInString } from '../../../syntax/go-string.js';
import type { Caller } from '../../../syntax/header/caller.js';
import {
  CANDIDATE_LENGTH,
  MAX_HEADER_LENGTH,
  nextHeaderCandidate,
  scanHeader,
  severityOfLetter,
  type Header,
} from '../../../syntax/header/header.js';
import type { Settings } from '../../options.js';
import type { Ending } from '../../shared/ending.js';

/** An index past the end of any string. `Infinity` would make V8 store every position as a float, which is slower. */
const NOWHERE = 0x3fffffff;
/** Where a header with a padded pid has its second space. */
const PADDING_COLUMN = 'I0303 21:14:16.709255 '.length;
/** How much of a line `isIntact` needs. */
export const LENGTH_TO_JUDGE = PADDING_COLUMN + 1;
/**
 * Shows that text before a header is a later line of a record. It matches indentation, which a collapsed log would have
 * lost, and the id or the durations of a Trace line.
 */
const LATER_LINE = /^ |\t| {2}|#011|Trace\[|s\] \[-?\d/;

/**
 * Finds where the records start in a log that has lost its newlines. Whatever removed the newlines also squeezed the
 * spaces before each pid into one. A header that a message merely quotes still has those spaces.
 */
export class RecordStartFinder {
  /** No record starts before this index. `NOWHERE` once the line is known to be intact. */
  searchedTo = 0;
  /** The header of the part that is being read, while it lies in the current text. */
  header: Header | null = null;
  /** Whether the latest line with a header showed no sign of collapsing. */
  isUnderIntactLine = false;
  private openCaller: Caller | null = null;
  private lineStart = 0;
  private hasSplit = false;
  /**
   * Where the last search found a possible header. It may lie in a later line, and is kept so that no text is searched
   * twice.
   */
  private candidate = -1;

  constructor(private readonly settings: Settings) {}

  /**
   * Whether the start of a line shows that it has kept its newline, so that it need not be searched for more records.
   */
  isIntact(text: string, start: number, end: number): boolean {
    if (this.settings.collapsed !== 'auto') return !this.settings.collapsed;
    if (end - start < LENGTH_TO_JUDGE) return true;
    const isPadded =
      severityOfLetter(text.charCodeAt(start)) !== null &&
      text.charCodeAt(start + PADDING_COLUMN) === SPACE &&
      text.charCodeAt(start + PADDING_COLUMN - 1) === SPACE;
    if (isPadded) this.isUnderIntactLine = true;
    return isPadded;
  }

  startLine(text: string, start: number, end: number): void {
    this.searchedTo = this.isIntact(text, start, end) ? NOWHERE : start;
    this.lineStart = start;
    this.header = this.openCaller = null;
    this.hasSplit = false;
  }

  /** The text has changed: it has lost its first characters, or gained new last ones. */
  rebase(droppedLength: number): void {
    if (this.searchedTo !== NOWHERE) this.searchedTo = Math.max(0, this.searchedTo - droppedLength);
    if (this.openCaller === null) this.lineStart -= droppedLength;
    this.header = null;
    this.candidate = -1;
  }

  /**
   * The index of the next record's header, or -1. `held` precedes `text`; `isWhole` says that the line ends at `end`.
   */
  nextRecordStart(held: string, text: string, end: number, isWhole: boolean): number {
    while (this.searchedTo < end) {
      if (this.candidate < this.searchedTo) this.candidate = nextHeaderCandidate(text, this.searchedTo);
      const at = this.candidate;
      if (at >= end) {
        this.searchedTo = Math.max(this.searchedTo, end - CANDIDATE_LENGTH);
        break;
      }
      const header = scanHeader(text, at, end);
      const mayChange = header === null ? end - at < MAX_HEADER_LENGTH : header.bodyStart >= end;
      if (mayChange && !isWhole) {
        this.searchedTo = at;
        break;
      }
      this.searchedTo = header?.bodyStart ?? at + 1;
      if (header === null) continue;
      if (this.openCaller === null) {
        this.takeFirstHeader(header, held, text);
      } else if (text.charCodeAt(at - 1) === SPACE && this.startsRecord(header.caller, this.openCaller)) {
        this.header = header;
        this.openCaller = header.caller;
        this.hasSplit = true;
        this.isUnderIntactLine = false;
        return at;
      }
    }
    return -1;
  }

  /**
   * Whether the line that has just ended was collapsed. A single record at the end of the input counts if its pid has
   * lost its padding.
   */
  hasLostNewlines(ending: Ending): boolean {
    return this.hasSplit || (ending === 'none' && this.searchedTo !== NOWHERE && this.openCaller?.padding === 'lost');
  }

  private takeFirstHeader(header: Header, held: string, text: string): void {
    const { padding } = header.caller;
    const isForced = this.settings.collapsed === true;
    this.header = header;
    this.openCaller = header.caller;
    if ((padding === 'kept' && !isForced) || header.start - this.lineStart > this.settings.maxEntryLength) {
      this.searchedTo = NOWHERE;
    } else if (header.start > this.lineStart) {
      const lead = held + text.slice(Math.max(0, this.lineStart), header.start);
      const isQuoted = endsInString(lead) || (this.isUnderIntactLine && !isForced && LATER_LINE.test(lead));
      if (isQuoted) this.searchedTo = NOWHERE;
    }
    if (padding !== 'lost') this.isUnderIntactLine = true;
  }

  private startsRecord(next: Caller, open: Caller): boolean {
    if (this.settings.collapsed === true) return true;
    if (next.padding === 'kept') return false;
    // A pid of seven digits has no padding that could be lost. Until the line has proved to be collapsed, such a header
    // starts a record only if it has the same pid as the record before.
    return this.hasSplit || next.pid === open.pid || (next.padding === 'lost' && open.padding === 'lost');
  }
}
