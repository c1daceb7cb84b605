import { scanDurationMs } from '../../model/duration.js';
import { NO_FIELDS } from '../../model/fields.js';
import type { Marks } from '../../model/token.js';
import type { TraceStep } from '../../model/trace.js';
import { CLOSE_BRACKET, fixedDigits, hasAt, isDigit, MINUS, OPEN_BRACKET, skipSpaces, SPACE } from '../characters.js';
import { scanQuoted } from '../go-string.js';
import { findKeyColon, scanTraceFields } from './fields.js';

/** A later line of a Trace block. */
export interface TraceLine {
  readonly step: TraceStep;
  /** The list in `step`, if it is a span, for later lines to fill. */
  readonly children: TraceStep[] | null;
  readonly closedSpans: number;
}

/** A line of the form `[1.2s] [700ms] text`: an END line, or a step before Kubernetes 1.19. */
export interface BracketedLine {
  readonly sinceStartMs: number;
  readonly sincePreviousMs: number;
  readonly textStart: number;
}

const NO_STEPS: readonly TraceStep[] = /* @__PURE__ */ Object.freeze([]);
const TIMING = /ms \(\d\d:\d\d:\d\d\.\d{3}\)/y;
const TIMING_LENGTH = 'ms (04:55:47.285)'.length;
const MAX_MS_DIGITS = 15;
const BRACKETS = /\[[^\] \n]{1,40}\] \[[^\] \n]{1,40}\]/y;

/** Reads `---"step" k:v 12ms (04:55:47.285)` or `["span" k:v 12ms (04:55:45.960)`, and any `]` after it. */
export function scanNestedLine(text: string, lineStart: number, end: number, marks: Marks): TraceLine | null {
  const start = skipSpaces(text, lineStart, end);
  const isSpan = text.charCodeAt(start) === OPEN_BRACKET;
  if (!isSpan && !hasAt(text, '---', start)) return null;
  const nameStart = start + (isSpan ? 1 : 3);
  const name = scanQuoted(text, nameStart, end);
  if (name === null) return null;

  let timingEnd = end;
  while (text.charCodeAt(timingEnd - 1) === CLOSE_BRACKET) timingEnd--;
  const digitsEnd = timingEnd - TIMING_LENGTH;
  TIMING.lastIndex = digitsEnd;
  if (digitsEnd <= name.end || !TIMING.test(text)) return null;
  let firstDigit = digitsEnd;
  while (isDigit(text.charCodeAt(firstDigit - 1))) firstDigit--;
  if (firstDigit === digitsEnd || digitsEnd - firstDigit > MAX_MS_DIGITS) return null;
  const magnitudeMs = fixedDigits(text, firstDigit, digitsEnd - firstDigit);
  // A step that ended before the span ahead of it is printed with a negative time.
  const durationStart = text.charCodeAt(firstDigit - 1) === MINUS ? firstDigit - 1 : firstDigit;
  if (text.charCodeAt(durationStart - 1) !== SPACE) return null;

  const clockStart = digitsEnd + 'ms ('.length;
  marks?.push({ kind: 'trace-name', start: nameStart, end: name.end });
  const fields = scanTraceFields(text, name.end + 1, durationStart - 1, marks);
  marks?.push(
    { kind: 'duration', start: durationStart, end: digitsEnd + 'ms'.length },
    { kind: 'value', start: clockStart, end: timingEnd - 1 },
  );
  const children = isSpan ? [] : null;
  const step: TraceStep = {
    kind: isSpan ? 'span' : 'step',
    name: name.value,
    fields,
    durationMs: durationStart < firstDigit ? 0 - magnitudeMs : magnitudeMs,
    clock: text.slice(clockStart, timingEnd - 1),
    steps: children ?? NO_STEPS,
  };
  return { step, children, closedSpans: end - timingEnd };
}

export function scanBracketedLine(text: string, lineStart: number, end: number, marks: Marks): BracketedLine | null {
  // From February 2017 until ids came, the END line started with the trace's name.
  const name = scanQuoted(text, lineStart, end);
  const start = name === null ? lineStart : name.end + 1;
  BRACKETS.lastIndex = start;
  if (!BRACKETS.test(text) || BRACKETS.lastIndex > end) return null;
  const secondEnd = BRACKETS.lastIndex - 1;
  const firstEnd = text.indexOf(']', start);
  const secondStart = firstEnd + '] ['.length;
  const sinceStartMs = scanDurationMs(text, start + 1, firstEnd);
  const sincePreviousMs = scanDurationMs(text, secondStart, secondEnd);
  if (sinceStartMs === null || sincePreviousMs === null) return null;
  if (name !== null) marks?.push({ kind: 'trace-name', start: lineStart, end: name.end });
  marks?.push(
    { kind: 'duration', start: start + 1, end: firstEnd },
    { kind: 'duration', start: secondStart, end: secondEnd },
  );
  return { sinceStartMs, sincePreviousMs, textStart: Math.min(end, secondEnd + '] '.length) };
}

/** Whether a bracketed line, which ends at `end`, is the one that ends its block. */
export function isEndLine(text: string, line: BracketedLine | null, end: number): boolean {
  return line?.textStart === end - 'END'.length && hasAt(text, 'END', line.textStart);
}

/** Reads the unquoted text of a bracketed step. Its fields begin at the first ` key:` that no space follows. */
export function readBracketedStep(
  text: string,
  line: BracketedLine,
  end: number,
  mayHaveFields: boolean,
  marks: Marks,
): TraceStep {
  let nameEnd = mayHaveFields ? line.textStart : end;
  for (; nameEnd < end; nameEnd++) {
    const colon = text.charCodeAt(nameEnd) === SPACE ? findKeyColon(text, nameEnd + 1, end) : -1;
    if (colon >= 0 && (colon + 1 === end || text.charCodeAt(colon + 1) !== SPACE)) break;
  }
  marks?.push({ kind: 'trace-name', start: line.textStart, end: nameEnd });
  return {
    kind: 'step',
    name: text.slice(line.textStart, nameEnd),
    fields: nameEnd < end ? scanTraceFields(text, nameEnd + 1, end, marks) : NO_FIELDS,
    durationMs: line.sincePreviousMs,
    clock: null,
    steps: NO_STEPS,
  };
}
