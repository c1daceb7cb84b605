import { writerKey } from '../../envelope/layer.js';
import type { KlogEntry, KlogRecord } from '../../model/entry.js';
import type { ParseOptions } from '../../parse/options.js';
import { checkFunction, checkNumber, describe } from '../../support/arguments.js';
import { createByteDecoder } from '../../support/unicode.js';
import { LF } from '../../syntax/characters.js';
import { createParser, type KlogParser } from '../text.js';

/** A UTF-8 log that can be read at any byte: a file handle, a Blob, an HTTP range request. */
export interface RandomAccess {
  /** In bytes. */
  readonly size: number;
  /** The bytes from `start` up to `end`, which is never past `size`. */
  readonly read: (start: number, end: number) => Promise<Uint8Array> | Uint8Array;
}

export function checkRandomAccess(log: unknown): void {
  if (typeof log !== 'object' || log === null) {
    throw new TypeError(`log must be an object such as { size, read(start, end) }, but got ${describe(log)}.`);
  }
  const { size, read } = log as Partial<RandomAccess>;
  checkNumber('log.size', size, 'a whole number of bytes', (bytes) => Number.isSafeInteger(bytes) && bytes >= 0);
  checkFunction('log.read', read);
}

/**
 * A copy, since the caller may reuse its buffer. Too many or too few bytes would move every boundary, so they throw.
 */
export async function readBytes(log: RandomAccess, start: number, end: number): Promise<Uint8Array> {
  const bytes: unknown = await log.read(start, end);
  const call = `log.read(${start}, ${end})`;
  if (!ArrayBuffer.isView(bytes)) throw new TypeError(`${call} must give a Uint8Array, but gave ${describe(bytes)}.`);
  if (bytes.byteLength !== end - start) {
    const advice = 'Check that `end` is left out, and that the log has not shrunk.';
    throw new RangeError(`${call} must give ${end - start} bytes, but gave ${bytes.byteLength}. ${advice}`);
  }
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice();
}

/** A record as a parser sees it that began somewhere before it. */
export interface ScannedRecord {
  readonly record: KlogRecord;
  /** Its first byte; `null` if neither a line end nor another ASCII character precedes it. */
  readonly start: number | null;
  readonly startsLine: boolean;
  /** Whether an earlier entry has lines after this one's first. */
  readonly interrupts: boolean;
  /** The first line that is seen of a stream may be the rest of one that its collector split. */
  readonly isFirstOfStream: boolean;
}

interface ScannerOptions {
  readonly start: number;
  readonly firstReadBytes: number;
  /** Whether to drop the bytes up to the first line end. */
  readonly skipsLine: boolean;
  readonly parseOptions: ParseOptions;
  readonly onEntry?: (entry: KlogEntry) => void;
}

const MAX_READ_BYTES = 2 ** 20;

/** Runs the parser on a log from some byte on, and reads only as far as it is asked to. */
export class Scanner {
  /** The bytes before it have been read. */
  position: number;
  private readBytes: number;
  private isSkipping: boolean;
  private readonly parser: KlogParser;
  private readonly positions = new BytePositions();
  private readonly streams = new Set<string>();
  private coveredLength = 0;
  private records: ScannedRecord[] = [];
  private index = 0;

  constructor(
    private readonly log: RandomAccess,
    private readonly options: ScannerOptions,
  ) {
    this.position = options.start;
    this.readBytes = options.firstReadBytes;
    this.isSkipping = options.skipsLine;
    this.parser = createParser(options.parseOptions);
  }

  /** The next record; `null` if none is complete once the bytes before `limit` are read. */
  async peek(limit: number): Promise<ScannedRecord | null> {
    while (this.index === this.records.length && this.position < Math.min(limit, this.log.size)) await this.read();
    return this.records[this.index] ?? null;
  }

  async take(limit: number): Promise<ScannedRecord | null> {
    const scanned = await this.peek(limit);
    if (scanned !== null) this.index++;
    return scanned;
  }

  private async read(): Promise<void> {
    const end = Math.min(this.position + this.readBytes, this.log.size);
    const bytes = await readBytes(this.log, this.position, end);
    this.position = end;
    this.readBytes = Math.min(2 * this.readBytes, MAX_READ_BYTES);

    const wanted = this.isSkipping ? this.afterLineEnd(bytes) : bytes;
    const isLast = end === this.log.size;
    const entries = this.parser.push(this.positions.decode(wanted, end - wanted.length, isLast));
    this.records = [];
    this.index = 0;
    for (const entry of isLast ? [...entries, ...this.parser.end()] : entries) this.see(entry);
  }

  private afterLineEnd(bytes: Uint8Array): Uint8Array {
    const lineEnd = bytes.indexOf(LF);
    this.isSkipping = lineEnd < 0;
    return bytes.subarray(this.isSkipping ? bytes.length : lineEnd + 1);
  }

  private see(entry: KlogEntry): void {
    this.options.onEntry?.(entry);
    const { envelope, offset, raw } = entry;
    // The key leaves out the prefix, which in the rest of a partial line is only some of its text.
    const stream = envelope === null ? '' : writerKey(envelope);
    const place = this.positions.find(offset);
    if (entry.kind === 'record') {
      this.records.push({
        record: entry,
        start: place?.position ?? null,
        startsLine: place?.byteBefore === LF,
        interrupts: this.coveredLength > offset,
        isFirstOfStream: !this.streams.has(stream),
      });
    }
    this.streams.add(stream);
    this.coveredLength += raw.length;
  }
}

const FIRST_NON_ASCII = 0x80;

/**
 * Decodes UTF-8, and finds the byte at which an offset in the text lies. Encoding the text again would miscount
 * invalid bytes. But whatever else is damaged, each ASCII byte becomes one ASCII character, so those are counted.
 */
class BytePositions {
  private readonly decoder = createByteDecoder('utf-8');
  /** The first holds the place that was last asked for. */
  private readonly chunks: { readonly bytes: Uint8Array; readonly text: string; readonly start: number }[] = [];
  private byteIndex = 0;
  private textIndex = 0;
  private offset = 0;

  /** `start` is the position of the bytes in the log. */
  decode(bytes: Uint8Array, start: number, isLast: boolean): string {
    const text = this.decoder.decode(bytes, { stream: !isLast });
    this.chunks.push({ bytes, text, start });
    return text;
  }

  /** The position of the offset, and the byte before it; `null` unless that is ASCII. Offsets must not fall. */
  find(offset: number): { readonly position: number; readonly byteBefore: number } | null {
    for (let chunk = this.chunks[0]; chunk !== undefined; chunk = this.chunks[0]) {
      const { bytes, text, start } = chunk;
      const textEnd = this.textIndex + offset - this.offset;
      if (textEnd > text.length) {
        this.offset += text.length - this.textIndex;
        this.byteIndex = this.textIndex = 0;
        this.chunks.shift();
        continue;
      }
      for (; this.textIndex < textEnd; this.textIndex++) {
        if (text.charCodeAt(this.textIndex) >= FIRST_NON_ASCII) continue;
        while ((bytes[this.byteIndex++] ?? 0) >= FIRST_NON_ASCII);
      }
      this.offset = offset;
      const byteBefore = text.charCodeAt(textEnd - 1);
      return byteBefore < FIRST_NON_ASCII ? { position: start + this.byteIndex, byteBefore } : null;
    }
    return null;
  }
}
