import type { Caller } from '../syntax/header/caller.js';
import { SPACE } from '../syntax/characters.js';
import {
  CANDIDATE_LENGTH,
  MAX_HEADER_LENGTH,
  nextHeaderCandidate,
  scanHeader,
  type Header,
} from '../syntax/header/header.js';

/** Past the end of any string. Unlike `Infinity`, it keeps the positions that it meets small integers. */
const NOWHERE = 0x3fffffff;

/**
 * Finds where the records of a line that lost its newlines begin. Collapsing also squeezes the
 * padding of the pid, and that tells a record from a header that a message quotes.
 */
export class CollapsedCutter {
  /** No cut lies before this index. `NOWHERE` once the line is known to be intact. */
  searchedTo = 0;
  private openHeader: Header | null = null;
  private openHeaderStart = -1;
  private hasCut = false;
  /** The result of the last search, which may lie in a later line, so that no text is searched twice. */
  private candidate = -1;

  constructor(private readonly isForced: boolean) {}

  startLine(start: number, mayBeCollapsed: boolean): void {
    this.searchedTo = mayBeCollapsed ? start : NOWHERE;
    this.openHeader = null;
    this.hasCut = false;
  }

  /** The text has changed: it has lost its first characters, or gained new last ones. */
  rebase(droppedLength: number): void {
    if (this.searchedTo !== NOWHERE) this.searchedTo = Math.max(0, this.searchedTo - droppedLength);
    this.candidate = this.openHeaderStart = -1;
  }

  /** The latest header that was found, if it starts at this index. */
  headerAt(start: number): Header | null {
    return start === this.openHeaderStart ? this.openHeader : null;
  }

  /** The index of the next record's header, or -1. `isWhole` says that the line ends at `end`. */
  nextCut(text: string, end: number, isWhole: boolean): number {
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
      if (this.openHeader === null) {
        this.openHeader = header;
        if (!this.isForced && header.caller.padding === 'kept') this.searchedTo = NOWHERE;
      } else if (text.charCodeAt(at - 1) === SPACE && this.startsRecord(header.caller, this.openHeader.caller)) {
        this.openHeader = header;
        this.openHeaderStart = at;
        this.hasCut = true;
        return at;
      }
    }
    return -1;
  }

  private startsRecord(next: Caller, open: Caller): boolean {
    if (this.isForced) return true;
    if (next.padding === 'kept') return false;
    // A wide pid has no padding to lose, so until the line has proved to be collapsed, it must repeat.
    return this.hasCut || next.pid === open.pid || (next.padding === 'lost' && open.padding === 'lost');
  }
}
