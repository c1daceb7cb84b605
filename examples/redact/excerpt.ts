import { parseKlog, tokenize, type Token } from 'klog-parser';

/** Text as a reader sees it, without envelopes or escapes, which still knows where it is written. */
export interface Excerpt {
  readonly text: string;
  /** The offsets in the original of all that spells a stretch of `text`. An envelope may interrupt them. */
  readonly offsets: (start: number, end: number) => number[];
}

/** What a range of an excerpt reads as. Text of another length stands for the whole range. */
interface Part {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export function whole(text: string): Excerpt {
  return { text, offsets: (start, end) => Array.from({ length: end - start }, (_, index) => start + index) };
}

export function slice({ text, offsets }: Excerpt, from: number, to: number): Excerpt {
  return { text: text.slice(from, to), offsets: (start, end) => offsets(from + start, from + end) };
}

export function assemble(outer: Excerpt, parts: readonly Part[]): Excerpt {
  const rangesOf = ({ text, start, end }: Part): [number, number][] =>
    text.split('').map((_, index) => (text.length === end - start ? [start + index, start + index + 1] : [start, end]));
  let ranges: [number, number][] | undefined;
  return {
    text: parts.map(({ text }) => text).join(''),
    offsets: (start, end) =>
      (ranges ??= parts.flatMap(rangesOf)).slice(start, end).flatMap((range) => outer.offsets(...range)),
  };
}

/** Reads each match as one character, or as none. The pattern has one group, around all of it. */
export function decode(outer: Excerpt, pattern: RegExp, read: (match: string) => string): Excerpt {
  let end = 0;
  const parts = outer.text.split(pattern).map((text, index) => {
    return { text: index % 2 === 1 ? read(text) : text, start: end, end: (end += text.length) };
  });
  return assemble(outer, parts);
}

const ESCAPE = /(\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[abfnrtv\\"/]))/;
const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Takes off one level of Go's or JSON's escapes. */
export function unescaped(outer: Excerpt): Excerpt {
  return decode(outer, ESCAPE, ([, letter = '', ...hex]) =>
    hex.length > 0 ? String.fromCharCode(parseInt(hex.join(''), 16)) : (CONTROLS[letter] ?? letter),
  );
}

/** An entry's text, as what its writer wrote and what collectors put around that. */
export function splitEnvelopes(raw: string, hasEnvelope: boolean): { content: Excerpt; envelopes: Excerpt[] } {
  const original = whole(raw);
  if (!hasEnvelope) return { content: original, envelopes: [] };
  const parts: Part[] = [];
  const envelopes: Excerpt[] = [];
  let line: Token[] = [];
  for (const token of tokenize(raw)) {
    const { kind, start, end } = token;
    line.push(token);
    if (kind === 'envelope') envelopes.push(slice(original, start, end));
    else if (kind !== 'newline') parts.push(token);
    else {
      if (end === raw.length || !isPartial(line)) parts.push({ text: '\n', start, end: start });
      line = [];
    }
  }
  return { content: unescapeWithin(envelopes[0]?.text ?? '', assemble(original, parts)), envelopes };
}

/** An envelope that leaves a quotation open has the content in a string, as JSON rows and logfmt do. Rows may nest. */
function unescapeWithin(envelope: string, content: Excerpt): Excerpt {
  const quotes = [...envelope.matchAll(/\\.|"/g)].filter(([match]) => match === '"');
  if (quotes.length % 2 === 0) return content;
  const inner = whole(envelope.slice((quotes.at(-1)?.index ?? 0) + 1));
  return unescapeWithin(unescaped(inner).text, unescaped(content));
}

/** Runtimes split long lines, and each marks that in its own way. So ask the parser whether more text would join it. */
function isPartial(line: readonly Token[]): boolean {
  const more = line.map(({ kind, text }) => (kind === 'envelope' || kind === 'newline' ? text : 'x'));
  const twoLines = [...line.map(({ text }) => text), ...more].join('');
  return parseKlog(twoLines, { collapsed: false, multiline: 'strict' }).length === 1;
}
