import type { Mark, Token } from '../model/token.js';

/**
 * How to split the text between two marks into tokens. `pattern` matches each piece, and the group that matched is the
 * index of its kind in `kinds`. Repeats in the pattern are bounded, because V8 may need stack space for each character
 * of one.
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

/** Yields the marks that are not empty, and adds marks for all the text between them. */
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
