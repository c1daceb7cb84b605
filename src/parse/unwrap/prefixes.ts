import { withoutColors } from '../../envelope/color.js';
import { endsInValue } from '../../envelope/form.js';
import { findKlog, readEnvelope } from '../../envelope/formats.js';
import type { Wrapping } from '../../envelope/layer.js';
import { ANY_RFC_3339 } from '../../envelope/time.js';
import { detachString } from '../../support/strings.js';
import { findForeignSign } from '../../syntax/foreign.js';
import { findHeader, MAX_HEADER_LENGTH, withPlainSpaces } from '../../syntax/header/header.js';
import { JSON_RECORD_OPENING, scanJsonRecord } from '../../syntax/json/record.js';
import type { PrefixOutline, Writer } from '../shared/state.js';
import type { Writers } from '../shared/writers.js';

const PREFIX: Wrapping['format'] = { name: 'prefix', trust: 'guess' };
/** A prefix has at most 512 characters, so this leaves room for one outline of each length. */
const MAX_OUTLINES = 512;
/** A time of day, perhaps behind its date, or the seconds since boot. */
const CLOCK = /(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?|\[[ \d]{1,12}\.\d{6}\]/g;
const DATE_AND_TIME = /* @__PURE__ */ new RegExp(ANY_RFC_3339);
/** What `go test` puts before a test's message. It indents the message's later lines by four more spaces. */
const TEST_CALL_SITE = /^( *)\S+\.go:\d+: $/;
/** The side of a box that a viewer such as k9s draws around a log. */
const BAR = /^[│┃║]/;
const LETTER_OR_DIGIT = /[\p{L}\d]/u;

/**
 * Reads the text before a header, such as stern's, compose's or indentation, and expects it on the writer's later
 * lines.
 */
export function learnPrefix(content: string, outer: Writer): Wrapping | null {
  const fullLength = findPrefixLength(withPlainSpaces(content));
  if (fullLength <= 0) return null;
  const text = content.slice(0, fullLength);
  const decoration = text.replace(TEST_CALL_SITE, '$1    ');
  if (!LETTER_OR_DIGIT.test(withoutColors(decoration))) {
    outer.decoration = detachString(decoration);
    return toWrapping(content, decoration, fullLength);
  }
  // Indentation behind a name is learnt as a separate prefix, because later lines may have the name without it.
  const name = text.slice(0, text.trimEnd().length + 1);
  const shape = maskClocks(name);
  addOutline(outer, { length: name.length, lastCharacter: shape.slice(-1), hasClock: shape !== name });
  return toWrapping(content, shape);
}

/** Reads a prefix that has been learnt. */
export function matchPrefix(content: string, outer: Writer, writers: Writers): Wrapping | null {
  for (const { length, lastCharacter, hasClock } of outer.prefixes) {
    // Editors trim the space from the prefix of an empty line.
    const isTrimmed = content.length === length - 1 && lastCharacter.trim() === '';
    if (!isTrimmed && (hasClock ? length > content.length : content[length - 1] !== lastCharacter)) continue;
    const name = isTrimmed ? content + lastCharacter : content.slice(0, length);
    const shape = hasClock ? maskClocks(name) : name;
    if (writers.find(outer, writerName(shape)) !== undefined) return toWrapping(content, shape);
  }
  const { decoration } = outer;
  if (decoration === '') return null;
  if (content.startsWith(decoration) || content.trimEnd() === decoration.trimEnd()) {
    return toWrapping(content, decoration);
  }
  if (content.trim() !== '') outer.decoration = '';
  return null;
}

function addOutline(outer: Writer, added: PrefixOutline): void {
  const isSame = ({ length, lastCharacter, hasClock }: PrefixOutline): boolean =>
    length === added.length && lastCharacter === added.lastCharacter && hasClock === added.hasClock;
  if (outer.prefixes.some(isSame)) return;
  outer.prefixes = [added, ...outer.prefixes.slice(1 - MAX_OUTLINES)].sort((a, b) => b.length - a.length);
}

/** Replaces clocks with zeros, so that prefixes that differ only in their time are equal. */
function maskClocks(text: string): string {
  return text.replace(CLOCK, (clock) => '0'.repeat(clock.length));
}

function writerName(shape: string): string {
  return `prefix ${shape}`;
}

function toWrapping(content: string, shape: string, length = shape.length): Wrapping {
  const start = Math.min(length, content.length);
  const prefix = withoutColors(content.slice(0, start));
  const facts = { prefix, time: DATE_AND_TIME.exec(prefix)?.[0] };
  const end = BAR.test(prefix) ? Math.max(start, withoutRightSide(content).length) : content.length;
  return { format: PREFIX, layer: { content: { start, end }, writer: writerName(shape), facts } };
}

/** A box pads each line with spaces up to its right bar. */
function withoutRightSide(content: string): string {
  return content
    .trimEnd()
    .replace(/[│┃║]$/, '')
    .trimEnd();
}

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

/**
 * Whether the text is a record inside a known envelope. Behind a prefix, JSON that names neither a time nor a writer is
 * taken for some tool's output, and not for a collector's row.
 */
function wrapsRecord(wrapped: string): boolean {
  const wrapping = readEnvelope(wrapped);
  if (wrapping === null) return false;
  const isBelieved = wrapping.format.trust !== 'if-klog' || Object.values(wrapping.layer.facts).some(Boolean);
  return isBelieved && findKlog(wrapped) === 'record';
}
