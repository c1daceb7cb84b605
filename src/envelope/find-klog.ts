import { scanHeader } from '../syntax/header/header.js';
import { scanJsonRecord } from '../syntax/json/record.js';
import { readEnvelope } from './formats.js';
import { wrappedText } from './layer.js';

/** Real logs stack three or four; the limit keeps a line of nothing but envelopes linear. */
export const MAX_LAYERS = 8;

export const TRACE_LINE = /^Trace\[\d{1,20}\]: /;

/** What a line starts with, perhaps inside known envelopes and indented there. */
export function findKlog(line: string): 'record' | 'trace-line' | null {
  let text = line;
  for (let depth = 0; depth <= MAX_LAYERS; depth++) {
    if (text.startsWith('\ufeff')) text = text.slice(1);
    if (scanHeader(text, 0, text.length) ?? scanJsonRecord(text, 0, text.length, null)) return 'record';
    if (TRACE_LINE.test(text)) return 'trace-line';
    const layer = readEnvelope(text)?.layer;
    if (layer === undefined) break;
    // Colour may end in the middle of a prefix.
    text = layer.writer === '' ? wrappedText(text, layer) : wrappedText(text, layer).trimStart();
  }
  return null;
}
