import { withoutColors } from '../../envelope/color.js';
import { findKlog } from '../../envelope/find-klog.js';
import { endsInValue } from '../../envelope/form.js';
import { readEnvelope } from '../../envelope/formats.js';
import { findForeignSign } from '../../syntax/foreign.js';
import { findHeader, MAX_HEADER_LENGTH } from '../../syntax/header/header.js';
import { JSON_RECORD_OPENING, scanJsonRecord } from '../../syntax/json/record.js';

const MAX_PREFIX_LENGTH = 512;
/** Where a known envelope could start behind a prefix: after a separator, or at a colour code or a JSON object. */
const LAYER_BOUNDARY = /(?<=[\s:|\]>])(?=[^\s])|(?=\p{Cc}\[|\{")/gu;

/** How much text precedes the first record in the content and the known envelopes around it; -1 if it holds none. */
export function findPrefixLength(content: string): number {
  const recordStart = findRecordStart(content);
  if (recordStart <= 0) return recordStart;
  if (recordStart > MAX_PREFIX_LENGTH || findForeignSign(withoutColors(content).trimStart())?.quotesHeaders === true) {
    return -1;
  }
  const lead = content.slice(0, recordStart);
  for (const { index } of lead.matchAll(LAYER_BOUNDARY)) {
    if (index > 0 && wrapsRecord(content.slice(index))) return endsInValue(lead.slice(0, index)) ? -1 : index;
  }
  return endsInValue(lead) ? -1 : recordStart;
}

function findRecordStart(content: string): number {
  const front = content.slice(0, MAX_PREFIX_LENGTH + MAX_HEADER_LENGTH);
  const headerStart = findHeader(front);
  const jsonStart = front.indexOf(JSON_RECORD_OPENING);
  const isJsonFirst = jsonStart >= 0 && (headerStart < 0 || jsonStart < headerStart);
  return isJsonFirst && scanJsonRecord(content, jsonStart, content.length, null) !== null ? jsonStart : headerStart;
}

/** Behind unknown text, JSON that says nothing of its time or writer is some tool's result, and no collector's row. */
function wrapsRecord(wrapped: string): boolean {
  const wrapping = readEnvelope(wrapped);
  if (wrapping === null) return false;
  const isBelieved = wrapping.format.trust !== 'if-klog' || Object.values(wrapping.layer.facts).some(Boolean);
  return isBelieved && findKlog(wrapped) === 'record';
}
