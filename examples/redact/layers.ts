import { parseKlog, tokenize } from 'klog-parser';
import { assemble, slice, unescaped, whole, type Excerpt, type Part } from './excerpt.js';

/** An entry's text, as what its writer wrote and what collectors put around that. */
export interface Layers {
  readonly content: Excerpt;
  readonly envelopes: readonly Excerpt[];
}

export function layersOf(raw: string, hasEnvelope: boolean): Layers {
  const original = whole(raw);
  if (!hasEnvelope) return { content: original, envelopes: [] };
  const parts: Part[] = [];
  const envelopes: Excerpt[] = [];
  let lineStart = 0;
  for (const { kind, text, start, end } of tokenize(raw)) {
    if (kind === 'envelope') envelopes.push(slice(original, start, end));
    else if (kind !== 'newline') parts.push({ text, start, end });
    else {
      if (end === raw.length || !isPartial(raw.slice(lineStart, end))) parts.push({ text: '\n', start, end: start });
      lineStart = end;
    }
  }
  const content = assemble(original, parts);
  // An envelope that leaves a quotation open has the content in a string, as JSON rows and logfmt do.
  const isEscaped = (envelopes[0]?.text ?? '').replace(/\\.|[^"]/g, '').length % 2 === 1;
  return { content: isEscaped ? unescaped(content) : content, envelopes };
}

/** Runtimes cut long lines, even within an address. Each marks that in its own way, so ask the parser: a part joins its copy. */
function isPartial(line: string): boolean {
  return parseKlog(line + line, { collapsed: false, multiline: 'strict' }).length === 1;
}
