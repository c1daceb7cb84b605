import { withoutColors } from '../envelope/color.js';
import { readEnvelope } from '../envelope/formats.js';
import { wrappedText, type Wrapping } from '../envelope/layer.js';
import { detachString } from '../support/detach.js';
import { findForeignSign } from '../syntax/foreign.js';
import { findHeader, MAX_HEADER_LENGTH, scanHeader } from '../syntax/header/header.js';
import { JSON_RECORD_OPENING, scanJsonRecord } from '../syntax/json/record.js';
import { MAX_LAYERS } from './unwrap.js';

/** Text that has stood before a header, and so may stand before that record's later lines. */
interface Prefix {
  readonly outerSource: string;
  /** With any clock masked, since that changes from line to line. */
  readonly shape: string;
  readonly hasClock: boolean;
  /** Indentation, `> ` and the like name no writer. They hold only until a line lacks them. */
  readonly isDecoration: boolean;
}

const MAX_PREFIX_LENGTH = 512;
const MAX_REMEMBERED = 64;
/** A time of day, or the seconds since boot. */
const CLOCK = /\d\d:\d\d:\d\d(?:[.,]\d{1,9})?|\[[ \d]{1,12}\.\d{6}\]/g;
const OPEN_VALUE = /[=:]"[^"]*$/;
const LETTER_OR_DIGIT = /[\p{L}\d]/u;
/** Where a known envelope could start behind a prefix: after a separator, or at a colour code or a JSON object. */
const LAYER_BOUNDARY = /(?<=[\s:|\]>])(?=[^\s])|(?=\p{Cc}\[|\{")/gu;

/** Learns the prefixes of stern, compose, CI services and indentation from the lines that have a header. */
export class Prefixes {
  /** The latest to be learnt comes first. */
  private remembered: Prefix[] = [];

  /**
   * Reads the prefix of content that no known envelope explains. `isQuoted` says whether the source
   * behind a layer has an open record that a header in the rest of the line would belong to.
   */
  read(content: string, outerSource: string, isQuoted: (writer: string, rest: string) => boolean): Wrapping | null {
    const carried = this.match(content, outerSource);
    const known = carried && toLayer(carried, content);
    const rest = known === null ? content : wrappedText(content, known.layer);
    if (carried !== null && startsRecord(rest)) {
      this.forgetDecorations(outerSource, carried.shape);
      return known;
    }
    if ((known !== null && readEnvelope(rest) !== null) || isQuoted(known?.layer.writer ?? '', rest)) return known;

    const length = findPrefixLength(content);
    if (length <= 0 || isInOtherLine(rest, content.slice(0, length))) return known;
    const text = detachString(content.slice(0, length));
    const shape = maskClocks(text);
    const prefix = { outerSource, shape, hasClock: shape !== text, isDecoration: isDecoration(text) };
    this.forgetDecorations(outerSource, shape);
    this.remembered = [prefix, ...this.remembered.slice(0, MAX_REMEMBERED - 1)];
    return toLayer(prefix, content);
  }

  /** A record that starts right behind this prefix ends any decoration that had been added to it. */
  forgetDecorations(outerSource: string, bareShape: string): void {
    if (this.remembered.length === 0) return;
    this.forgetWhere(
      ({ shape, outerSource: source }) =>
        shape.length > bareShape.length &&
        source === outerSource &&
        shape.startsWith(bareShape) &&
        isDecoration(shape.slice(bareShape.length)),
    );
  }

  private match(content: string, outerSource: string): Prefix | null {
    let longest: Prefix | null = null;
    for (const prefix of this.remembered) {
      if (prefix.outerSource !== outerSource) continue;
      if (!carries(content, prefix)) {
        if (prefix.isDecoration && content.trim() !== '') this.forgetWhere((other) => other === prefix);
      } else if (longest === null || prefix.shape.length > longest.shape.length) {
        longest = prefix;
      }
    }
    return longest;
  }

  private forgetWhere(isStale: (prefix: Prefix) => boolean): void {
    this.remembered = this.remembered.filter((prefix) => !isStale(prefix));
  }
}

function isDecoration(text: string): boolean {
  return !LETTER_OR_DIGIT.test(withoutColors(text));
}

/** Whether a header is only quoted: by a line that is another logger's or a Trace's, or in the value of some key. */
function isInOtherLine(line: string, beforeHeader: string): boolean {
  const kind = findForeignSign(line.trimStart())?.kind;
  return kind === 'logger' || kind === 'trace-fragment' || OPEN_VALUE.test(beforeHeader);
}

/** Editors trim the space from the prefix of an empty line. */
function carries(content: string, { shape, hasClock }: Prefix): boolean {
  const start = hasClock ? maskClocks(content.slice(0, shape.length)) : content;
  return start.startsWith(shape) || (content.length < shape.length && start.trimEnd() === shape.trimEnd());
}

function maskClocks(text: string): string {
  return text.replace(CLOCK, (clock) => '0'.repeat(clock.length));
}

function toLayer({ shape }: Prefix, content: string): Wrapping {
  const start = Math.min(shape.length, content.length);
  const facts = { prefix: withoutColors(content.slice(0, start)) };
  return {
    format: { name: 'prefix', trust: 'guess' },
    layer: { content: { start, end: content.length }, writer: `prefix ${shape}`, facts },
  };
}

/** How much text precedes the first record in the content and the known envelopes around it; -1 if it holds none. */
function findPrefixLength(content: string): number {
  const front = content.slice(0, MAX_PREFIX_LENGTH + MAX_HEADER_LENGTH);
  const headerStart = findHeader(front);
  const jsonStart = front.indexOf(JSON_RECORD_OPENING);
  const isJsonFirst =
    jsonStart >= 0 && (headerStart < 0 || jsonStart < headerStart) && startsRecord(content.slice(jsonStart));
  const recordStart = isJsonFirst ? jsonStart : headerStart;
  if (recordStart < 0 || recordStart > MAX_PREFIX_LENGTH) return -1;
  for (const { index } of content.slice(0, recordStart).matchAll(LAYER_BOUNDARY)) {
    if (index > 0 && wrapsRecord(content.slice(index))) return index;
  }
  return recordStart;
}

function wrapsRecord(wrapped: string): boolean {
  let content = wrapped;
  for (let depth = 0; depth < MAX_LAYERS; depth++) {
    const layer = readEnvelope(content)?.layer;
    if (layer === undefined) break;
    content = wrappedText(content, layer);
    if (startsRecord(content)) return true;
  }
  return false;
}

function startsRecord(content: string): boolean {
  return scanHeader(content, 0, content.length) !== null || scanJsonRecord(content, 0, content.length, null) !== null;
}
