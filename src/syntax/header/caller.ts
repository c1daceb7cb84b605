import type { Source } from '../../model/entry.js';
import { detachString } from '../../support/strings.js';
import { hasAt, SPACE } from '../characters.js';

/** The part of a header between its clock and its bracket: `       1 options.go:220`. */
export interface Caller {
  readonly text: string;
  /** `null` in ktesting's header, which ends after its clock. */
  readonly pid: number | null;
  /**
   * klog pads the pid with spaces to seven columns. They are `'lost'` in a collapsed log, and a pid of seven digits has
   * `'none'`.
   */
  readonly padding: 'kept' | 'lost' | 'none';
  /** Records share it, so it is frozen. */
  readonly source: Source;
}

export const PID_COLUMNS = 7;
export const MAX_CALLER_LENGTH = 370;

/**
 * klog leaves the columns of pid 0 blank. A file name may hold spaces and up to three colons, so it ends only at the
 * first `:digits]` before a space, a colour code or the end of the line.
 */
const CALLER =
  // eslint-disable-next-line no-control-regex -- a colour code starts with ESC
  /^(?:( +)(\d+) | {9}(?! ))([^:\n]+(?::[^:\n]*){0,3}?):(\d+)(?=\](?:[ \x1b]|\r?(?:\n|$)))/;
/** What klog itself writes for a call site that it does not know. */
export const UNKNOWN_SOURCE: Source = /* @__PURE__ */ Object.freeze({ file: '???', line: 1 });
/**
 * The caller of a ktesting header. It has no pid that could show lost padding, so its line never counts as collapsed.
 */
const NO_CALLER: Caller = { text: '', pid: null, padding: 'kept', source: UNKNOWN_SOURCE };
const SLOT_COUNT = 4096;

/** A log has few callers, and comparing one with the text is faster than reading it again. */
let recentCallers: (Caller | undefined)[] | undefined;

/** Reads the caller that starts at `start`, in a line that ends at `end`. */
export function scanCaller(text: string, start: number, end: number): Caller | null {
  // Searches in a slice cannot run on through the rest of the input.
  const rest = text.slice(start, Math.min(end, start + MAX_CALLER_LENGTH + ']\r\n'.length));
  const length = rest.indexOf(']');
  if (length <= 0) return length === 0 && /^\](?:\s|$)/.test(rest) ? NO_CALLER : null;
  const bracket = start + length;
  const lineDigits =
    (text.charCodeAt(bracket - 3) * 10 + text.charCodeAt(bracket - 2)) * 10 + text.charCodeAt(bracket - 1);
  const slot = (lineDigits + length * 1009) & (SLOT_COUNT - 1);
  recentCallers ??= new Array<Caller | undefined>(SLOT_COUNT).fill(undefined);
  const recent = recentCallers[slot];
  const isRecent = recent?.text.length === length && hasAt(text, recent.text, start);
  if (isRecent && bracket + 1 < end && text.charCodeAt(bracket + 1) === SPACE) return recent;
  const caller = parseCaller(rest);
  if (caller !== null) recentCallers[slot] = caller;
  return caller;
}

function parseCaller(rest: string): Caller | null {
  const [text, spaces, pid = '', file = '', line = ''] = CALLER.exec(rest) ?? [];
  if (text === undefined || text.length > MAX_CALLER_LENGTH) return null;
  if (pid.length > 20 || file.length > 255 || line.length > 10) return null;
  return {
    text: detachString(text),
    pid: Number(pid),
    padding: spaces !== ' ' ? 'kept' : pid.length < PID_COLUMNS ? 'lost' : 'none',
    source: Object.freeze({ file: detachString(file), line: Number(line) }),
  };
}

/** Reads `file.go:12`. */
export function parseSource(text: string): Source | null {
  const [, file, line] = /^(.+):(\d{1,10})$/.exec(text) ?? [];
  return file === undefined ? null : { file, line: Number(line) };
}

/** ktesting leaves the call site to `go test`, which prints it just before the header, as `a_test.go:12: `. */
export function parseTestSource(prefix: string): Source | null {
  return parseSource(/(?<!\S)\S*(?=: $)/.exec(prefix)?.[0] ?? '');
}
