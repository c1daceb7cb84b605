import type { Mark, Token } from '../model/token.js';

/**
 * Matches every stretch of a gap between marks; the first group that takes part gives its kind. Runs are bounded,
 * because V8 may need stack for each character of one.
 */
interface GapRule {
  readonly pattern: RegExp;
  readonly kinds: readonly Token['kind'][];
}

export const INSIDE_CONTENT: GapRule = {
  // eslint-disable-next-line no-control-regex -- `\p{Cc}` needs the slower Unicode mode
  pattern: /(\s{1,1000000})|([\0-\x1f\x7f-\x9f]\[[\d;:]*[mK])|([^\s\0-\x1f\x7f-\x9f]{1,1000000}|[^])/g,
  kinds: ['whitespace', 'envelope', 'punctuation'],
};
export const AROUND_CONTENT: GapRule = {
  pattern: /(\r?\n|\r$)|([ \ufeff]$)|([^\r\n]{1,1000000}|\r)/g,
  kinds: ['newline', 'whitespace', 'envelope'],
};

/** The non-empty marks, and marks for all that lies between them. */
export function* fillGaps(
  marks: readonly Mark[],
  text: string,
  start: number,
  end: number,
  rule: GapRule,
): Iterable<Mark> {
  let at = start;
  for (const mark of marks) {
    if (mark.end <= mark.start) continue;
    if (at < mark.start) yield* marksOfGap(text, at, mark.start, rule);
    yield mark;
    at = mark.end;
  }
  if (at < end) yield* marksOfGap(text, at, end, rule);
}

function* marksOfGap(text: string, start: number, end: number, { pattern, kinds }: GapRule): Iterable<Mark> {
  for (const match of text.slice(start, end).matchAll(pattern)) {
    const kind = kinds[match.indexOf(match[0], 1) - 1] ?? 'text';
    yield { kind, start: start + match.index, end: start + match.index + match[0].length };
  }
}
