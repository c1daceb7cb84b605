import { scanHeader } from '../syntax/header/header.js';
import { scanJsonRecord } from '../syntax/json/record.js';
import { readEnvelope } from './formats.js';
import { wrappedText } from './layer.js';

/** Real logs stack three or four; the limit keeps a line of nothing but envelopes linear. */
export const MAX_LAYERS = 8;

const TRACE_LINE = /^Trace\[\d{1,20}\]: /;

/**
 * What a line starts with, perhaps inside known envelopes and indented there. A `'part'` is text that a collector cut, which could become
 * anything.
 */
export function findKlog(line: string): 'record' | 'trace-line' | 'part' | null {
  let text = line;
  let isPart = false;
  for (let depth = 0; depth <= MAX_LAYERS; depth++) {
    if (text.startsWith('\ufeff')) text = text.slice(1);
    if (scanHeader(text, 0, text.length) ?? scanJsonRecord(text, 0, text.length, null)) return 'record';
    if (TRACE_LINE.test(text)) return 'trace-line';
    const layer = readEnvelope(text)?.layer;
    if (layer === undefined) break;
    isPart ||= layer.isPartial === true;
    text = wrappedText(text, layer).trimStart();
  }
  return isPart ? 'part' : null;
}
