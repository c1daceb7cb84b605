import { scanHeader } from '../syntax/header/header.js';
import { scanJsonRecord } from '../syntax/json/record.js';
import { readEnvelope } from './formats.js';
import { wrappedText } from './layer.js';

/** Real logs stack three or four; the limit keeps a line of nothing but envelopes linear. */
export const MAX_LAYERS = 8;

const TRACE_LINE = /^Trace\[\d{1,20}\]: /;

/**
 * What a line starts with, perhaps inside known envelopes and indented there. A `'part'` may lead to any record: it
 * is text that a collector cut, text of several lines, or a Trace line that makes its writer's later rows believed.
 */
export function findKlog(line: string): 'record' | 'trace-line' | 'part' | null {
  let text = line;
  let isPart = false;
  let isDoubted = false;
  for (let depth = 0; depth <= MAX_LAYERS; depth++) {
    if (text.startsWith('\ufeff')) text = text.slice(1);
    if (scanHeader(text, 0, text.length) ?? scanJsonRecord(text, 0, text.length, null)) return 'record';
    if (TRACE_LINE.test(text)) return isPart || isDoubted ? 'part' : 'trace-line';
    const wrapping = readEnvelope(text);
    if (wrapping === null) break;
    const inner = wrappedText(text, wrapping.layer);
    isDoubted ||= wrapping.format.trust === 'if-klog';
    isPart ||= wrapping.layer.isPartial === true || (!isDoubted && inner.includes('\n'));
    // Colour may end in the middle of a prefix.
    text = wrapping.layer.writer === '' ? inner : inner.trimStart();
  }
  return isPart ? 'part' : null;
}
