import { detachString } from '../../support/detach.js';
import type { Source } from '../../model/entry.js';
import { digitsStart, digitsValue, hasAt } from '../characters.js';

/** The part of a header between its clock and its bracket: `       1 options.go:220`. */
export interface Caller {
  readonly text: string;
  readonly pid: number;
  /** Positions in `text`. */
  readonly pidStart: number;
  readonly pidEnd: number;
  /** klog pads the pid to seven columns, so a wider pid has `'none'` to lose. */
  readonly padding: 'kept' | 'lost' | 'none';
  /** Records share it, so it is frozen. */
  readonly source: Source;
}

export const PID_COLUMNS = 7;

/** klog leaves the columns of pid 0 blank. */
const PARTS = /^(?:( +)(\d{1,20})| {8}) ([^]{1,255}):(\d{1,10})$/;
const SLOT_COUNT = 2048;

/** A log has few callers, and comparing one with the text is faster than reading it again. */
let recentCallers: (Caller | undefined)[] | undefined;

/** `null` if a part is longer than a header allows. */
export function scanCaller(text: string, start: number, end: number): Caller | null {
  recentCallers ??= new Array<Caller | undefined>(SLOT_COUNT).fill(undefined);
  const line = digitsValue(text, digitsStart(text, end), end);
  const slot = (line * 31 + end - start) & (SLOT_COUNT - 1);
  const recent = recentCallers[slot];
  if (recent?.text.length === end - start && hasAt(text, recent.text, start)) return recent;
  const caller = parseCaller(detachString(text.slice(start, end)));
  if (caller !== null) recentCallers[slot] = caller;
  return caller;
}

function parseCaller(text: string): Caller | null {
  const [, spaces = ' '.repeat(PID_COLUMNS), pid = ' ', file, line] = PARTS.exec(text) ?? [];
  if (file === undefined) return null;
  return {
    text,
    pid: Number(pid),
    pidStart: spaces.length,
    pidEnd: spaces.length + pid.length,
    padding: spaces.length > 1 ? 'kept' : pid.length < PID_COLUMNS ? 'lost' : 'none',
    source: Object.freeze({ file, line: Number(line) }),
  };
}
