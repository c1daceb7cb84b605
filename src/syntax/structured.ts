import type { Json } from '../model/fields.js';
import type { Marks } from '../model/token.js';
import { scanBlock, scanCollapsedBlock } from './block.js';
import { CR, EQUALS, LESS_THAN, LF, QUOTE, SPACE, trimmedEnd } from './characters.js';
import { findClosingQuote, scanQuoted, unescape, unescapeCut } from './go-string.js';
import { opensCompound, readScalar, scanCompound } from './json-value.js';
import { readKey } from './keys.js';
import { addField, createPayload, reportUnterminated, type Payload } from './payload.js';
import { findBalancedEnd, findNextPair } from './unquoted.js';

/** Reads `"message" key="text" n=3`; `null` unless all of the text has that form. */
export function scanStructured(
  text: string,
  start: number,
  end: number,
  isCollapsed: boolean,
  marks: Marks,
): Payload | null {
  const message = scanQuoted(text, start, end);
  if (message === null) return null;
  marks?.push({ kind: 'message', start, end: message.end });
  const payload = createPayload(message.value);
  if (message.end === end) return payload;
  const scanner = new PairScanner(
    text,
    message.end,
    trimmedEnd(text, message.end + 2, end),
    isCollapsed,
    payload,
    marks,
  );
  return scanner.readPairs(true) ? payload : null;
}

/** Reads the pairs that follow a block's closing ` >`. */
export function scanPairsAfterBlock(text: string, start: number, end: number): Payload | null {
  const payload = createPayload('');
  return new PairScanner(text, start, trimmedEnd(text, start, end), false, payload, null).readPairs(false)
    ? payload
    : null;
}

class PairScanner {
  constructor(
    private readonly text: string,
    private at: number,
    private readonly end: number,
    private readonly isCollapsed: boolean,
    private readonly payload: Payload,
    private readonly marks: Marks,
  ) {}

  readPairs(followsMessage: boolean): boolean {
    const { text, end } = this;
    for (let isFirst = followsMessage; this.at < end; isFirst = false) {
      if (text.charCodeAt(this.at) !== SPACE) return false;
      const keyStart = this.at + 1;
      const keyEnd = this.findKeyEnd(keyStart, isFirst);
      if (keyEnd < 0) return false;
      this.at = keyEnd + 1;
      const value = this.readValue();
      if (value === undefined) return false;
      addField(this.payload, readKey(text, keyStart, keyEnd), value);
      this.marks?.push(
        { kind: 'key', start: keyStart, end: keyEnd },
        { kind: 'value', start: keyEnd + 1, end: this.at },
      );
    }
    return true;
  }

  /** klog does not escape keys, so they may hold spaces. Returns the index of the `=`, or -1. */
  private findKeyEnd(start: number, isFirst: boolean): number {
    const { text, end } = this;
    let spaces = 0;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code > EQUALS) continue;
      if (code === EQUALS) return isFirst && this.readsAsProse(start, at, spaces) ? -1 : at;
      if (code === QUOTE || code === LF) break;
      if (code === SPACE) spaces++;
    }
    return -1;
  }

  /** A first key could be words of a printf message, as in `"job" failed: code=5`. */
  private readsAsProse(start: number, equals: number, spaces: number): boolean {
    if (spaces === 0) return equals === start;
    const isTwoWords = /^[^ ]*[^ :,;] [^ ]+$/.test(this.text.slice(start, equals));
    const hasDelimitedValue =
      equals + 1 < this.end && (this.text.charCodeAt(equals + 1) === QUOTE || this.opensBlock(equals + 1));
    return !(isTwoWords && hasDelimitedValue);
  }

  /** Moves past the value; `undefined` if klog could not have written it. */
  private readValue(): Json | undefined {
    if (this.at === this.end) return '';
    const first = this.text.charCodeAt(this.at);
    if (first === QUOTE) return this.readQuoted();
    if (first === LESS_THAN && this.opensBlock(this.at)) return this.readBlock();
    return (opensCompound(first) ? this.readCompactJson() : undefined) ?? this.readUnquoted();
  }

  private readQuoted(): string | undefined {
    const { text, at, end } = this;
    const close = findClosingQuote(text, at, end);
    if (close >= 0) {
      this.at = close + 1;
      return unescape(text.slice(at + 1, close)) ?? undefined;
    }
    this.at = end;
    reportUnterminated(this.payload, 'quote');
    return unescapeCut(text.slice(at + 1, end)) ?? undefined;
  }

  private opensBlock(at: number): boolean {
    if (this.text.charCodeAt(at) !== LESS_THAN) return false;
    const next = at + 1 < this.end ? this.text.charCodeAt(at + 1) : LF;
    return next === LF || next === CR || (next === SPACE && this.isCollapsed);
  }

  private readBlock(): string {
    const start = this.at + 1;
    const isOnOneLine = start < this.end && this.isCollapsed && this.text.charCodeAt(start) === SPACE;
    const block = (isOnOneLine ? scanCollapsedBlock : scanBlock)(this.text, start, this.end);
    if (!block.isClosed) {
      this.payload.unclosed = 'block';
      reportUnterminated(this.payload, '`key=<` block');
    }
    this.at = block.end;
    return block.value;
  }

  private readCompactJson(): Json | undefined {
    const json = scanCompound(this.text, this.at, this.end, false, this.payload);
    if (json === null || (json.end < this.end && !this.isAtKey(json.end))) return undefined;
    this.at = json.end;
    return json.value;
  }

  private isAtKey(at: number): boolean {
    return this.text.charCodeAt(at) === SPACE && this.findKeyEnd(at + 1, false) >= 0;
  }

  /** A number, a boolean, or Go's `%+v` of anything. */
  private readUnquoted(): Json {
    const { text, at: start, end, payload } = this;
    // Once one value has failed to balance, trying again for each later one would be quadratic.
    this.at = payload.unclosed === null ? findBalancedEnd(text, start, end) : -1;
    if (this.at < 0) {
      this.at = findNextPair(text, start, end);
      if (payload.unclosed === null) reportUnterminated(payload, 'bracket');
      payload.unclosed = 'bracket';
    }
    const value = text.slice(start, this.at);
    if (!opensCompound(value.charCodeAt(0))) return readScalar(value);
    const spacedJson = value.includes(' ') ? scanCompound(value, 0, value.length, true, payload) : null;
    return spacedJson?.end === value.length ? spacedJson.value : value;
  }
}
