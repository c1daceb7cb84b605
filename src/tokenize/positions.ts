import type { Mark } from '../model/token.js';
import type { GatheredLines } from '../parse/shared/gathered-lines.js';
import type { Draft, Line } from '../parse/shared/state.js';

/**
 * Calls `found` with each stretch of the input in which the text from `start` up to `end` is written. Successive calls
 * must move forwards through the text.
 */
type Locate = (start: number, end: number, found: (inputStart: number, inputEnd: number) => void) => void;

/**
 * Converts marks, which must be in order, from positions in a draft's content to positions in the input. A mark that a
 * line end or an envelope interrupts becomes several.
 */
export function toInputMarks(marks: Iterable<Mark>, draft: Draft): Mark[] {
  const lines = draft.kind === 'record' ? draft.lines : null;
  const locate = lines === null ? locateInContent(draft.first) : locateInJoined(lines);
  const placed: Mark[] = [];
  for (const { kind, start, end } of marks) {
    locate(start, end, (inputStart, inputEnd) => {
      if (inputStart < inputEnd) placed.push({ kind, start: inputStart, end: inputEnd });
    });
  }
  return placed;
}

/** Where the last line that holds some of the draft ends. */
export function endInInput(draft: Draft): number {
  return endOfLine((draft.kind === 'record' ? draft.lines?.last : null) ?? draft.first);
}

function endOfLine({ origin, offset, raw }: Line): number {
  const outer = origin.kind === 'input' ? undefined : origin.kind === 'joined' ? origin.parts.last : origin.outer;
  return outer === undefined ? offset + raw.length : endOfLine(outer);
}

function locateInContent({ origin, textOffset, start: contentStart }: Line): Locate {
  const shift = textOffset + contentStart;
  if (origin.kind === 'input') {
    return (start, end, found) => {
      found(start + shift, end + shift);
    };
  }
  const locate = origin.kind === 'joined' ? locateInJoined(origin.parts) : locateInContent(origin.outer);
  const positions = origin.kind === 'decoded' ? origin.positions() : null;
  const inOrigin = (index: number): number => positions?.[index + shift] ?? positions?.at(-1) ?? index + shift;
  return (start, end, found) => {
    locate(inOrigin(start), inOrigin(end), found);
  };
}

function locateInJoined(gathered: GatheredLines<Line>): Locate {
  const { lines } = gathered;
  let index = 0;
  let lineStart = 0;
  let locate: Locate | null = null;
  return (start, end, found) => {
    for (let line = lines[index]; line !== undefined && lineStart < end; line = lines[++index]) {
      const length = line.end - line.start;
      locate ??= locateInContent(line);
      if (start < lineStart + length) locate(Math.max(0, start - lineStart), Math.min(length, end - lineStart), found);
      if (end < lineStart + length) return;
      lineStart += length + breakLength(gathered, line);
      locate = null;
    }
  };
}

/** How many characters stand in the gathered content between this line and the next. */
function breakLength(gathered: GatheredLines<Line>, line: Line): number {
  return Number(gathered.hasBareLf && gathered.endsInCr(line)) + Number(gathered.hasBreaks);
}
