export interface Range {
  readonly start: number;
  readonly end: number;
}

/** Text as a reader sees it, without envelopes or escapes, which still knows where it is written. */
export interface Excerpt {
  readonly text: string;
  /** Where a stretch of `text` stands in the original: in several places, if an envelope interrupts it. */
  readonly locate: (start: number, end: number) => Range[];
}

/** What a range of an excerpt reads as. Text of another length stands for the whole range. */
export interface Part extends Range {
  readonly text: string;
}

export interface Edit {
  readonly ranges: readonly Range[];
  readonly replacement: string;
}

export function whole(text: string): Excerpt {
  return { text, locate: (start, end) => [{ start, end }] };
}

export function slice({ text, locate }: Excerpt, from: number, to: number): Excerpt {
  return { text: text.slice(from, to), locate: (start, end) => locate(from + start, from + end) };
}

export function assemble(outer: Excerpt, parts: readonly Part[]): Excerpt {
  let length = 0;
  const placed = parts.map((part) => ({ part, from: length, to: (length += part.text.length) }));
  return {
    text: parts.map(({ text }) => text).join(''),
    locate(start, end) {
      const overlapping = placed.slice(
        countLeading(placed, ({ to }) => to <= start),
        countLeading(placed, ({ from }) => from < end),
      );
      return overlapping.flatMap(({ part, from, to }) => {
        if (part.start === part.end) return [];
        if (part.text.length !== part.end - part.start) return outer.locate(part.start, part.end);
        return outer.locate(part.start + Math.max(0, start - from), part.end - Math.max(0, to - end));
      });
    },
  };
}

/** Bisects a list in which all the items that pass come first. */
function countLeading<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Reads each match as one character. */
export function decode(outer: Excerpt, pattern: RegExp, read: (match: string) => string): Excerpt {
  const parts: Part[] = [];
  let at = 0;
  const keepUntil = (end: number): void => void parts.push({ start: at, end, text: outer.text.slice(at, end) });
  for (const { 0: match, index } of outer.text.matchAll(pattern)) {
    keepUntil(index);
    at = index + match.length;
    parts.push({ start: index, end: at, text: read(match) });
  }
  if (at === 0) return outer;
  keepUntil(outer.text.length);
  return assemble(outer, parts);
}

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[abfnrtv\\"/])/g;
const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Takes off one level of Go's or JSON's escapes. */
export function unescaped(outer: Excerpt): Excerpt {
  return decode(outer, ESCAPE, (escape) =>
    escape.length > 2
      ? String.fromCharCode(parseInt(escape.slice(2), 16))
      : (CONTROLS[escape.charAt(1)] ?? escape.charAt(1)),
  );
}

/** Puts each replacement in its first range and empties the others. Of edits that overlap, the first to start wins. */
export function applyEdits(original: string, edits: readonly Edit[]): string {
  const cuts = edits.flatMap(({ ranges, replacement }) =>
    ranges.map((range, index) => ({ ...range, replacement: index === 0 ? replacement : '' })),
  );
  let [edited, at] = ['', 0];
  for (const { start, end, replacement } of cuts.sort((a, b) => a.start - b.start)) {
    if (start >= at) edited += original.slice(at, start) + replacement;
    at = Math.max(at, end);
  }
  return edited + original.slice(at);
}
