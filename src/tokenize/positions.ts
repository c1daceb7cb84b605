import type { Mark } from '../model/token.js';
import { lineBreaksOf } from '../parse/draft.js';
import type { Line, Piece } from '../parse/line.js';

/** Content that stands in the input as it is, or one character of it that stands there as an escape. */
interface Run {
  readonly start: number;
  readonly end: number;
  readonly inputStart: number;
  readonly inputEnd: number;
}

/**
 * Carries marks, in order, from the joined contents of some lines to the input. A mark that a line
 * end or an envelope interrupts becomes several.
 */
export function toInputMarks(marks: readonly Mark[], lines: readonly Line[]): Mark[] {
  const runs = runsOfLines(lines);
  const placed: Mark[] = [];
  let index = 0;
  for (const { kind, start, end } of marks) {
    const firstOfMark = placed.length;
    for (let run = runs[index]; run !== undefined && run.start < end; run = runs[++index]) {
      if (run.end <= start) continue;
      const inputStart = run.inputStart + Math.max(0, start - run.start);
      const inputEnd = run.inputEnd - Math.max(0, run.end - end);
      const adjacent = placed.length > firstOfMark && placed.at(-1)?.end === inputStart ? placed.pop() : undefined;
      placed.push({ kind, start: adjacent?.start ?? inputStart, end: inputEnd });
      if (run.end > end) break;
    }
  }
  return placed;
}

function runsOfLines(lines: readonly Line[]): Run[] {
  const breakAfter = lineBreaksOf(lines);
  const runs: Run[] = [];
  let contentStart = 0;
  for (const line of lines) {
    const shift = contentStart - line.start;
    for (const run of runsOfText(line)) {
      const [start, end] = [Math.max(run.start, line.start), Math.min(run.end, line.end)];
      const inputStart = run.inputStart + start - run.start;
      if (start < end) {
        runs.push({ start: start + shift, end: end + shift, inputStart, inputEnd: run.inputEnd + end - run.end });
      }
    }
    contentStart += line.end - line.start + breakAfter(line).length;
  }
  return runs;
}

/** The runs of all of `line.text`. */
function runsOfText({ text, textOffset, pieces }: Line): Run[] {
  if (pieces === null) {
    return [{ start: 0, end: text.length, inputStart: textOffset, inputEnd: textOffset + text.length }];
  }
  const runs: Run[] = [];
  let start = 0;
  for (const piece of pieces) {
    for (const { 0: written, index } of stretchesOf(piece)) {
      const end = start + (piece.isJsonEscaped && written.startsWith('\\') ? 1 : written.length);
      runs.push({ start, end, inputStart: piece.offset + index, inputEnd: piece.offset + index + written.length });
      start = end;
    }
  }
  return runs;
}

function stretchesOf({ written, isJsonEscaped }: Piece): Iterable<RegExpExecArray> {
  return written.matchAll(isJsonEscaped ? /\\u.{4}|\\.|[^\\]+/g : /[^]+/g);
}
