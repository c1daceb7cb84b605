import { writerKey } from '../../envelope/layer.js';
import type { KlogRecord } from '../../model/entry.js';
import { startOfLog, type ParseOptions } from '../../parse/options.js';
import { checkFunction, checkNumber, describe } from '../../support/arguments.js';
import { LF } from '../../syntax/characters.js';
import { ResumableParser, type PlacedEntry } from '../resumable.js';

/**
 * A UTF-8 log that can be read from any byte, such as a file, a Blob or a URL that answers range requests.
 *
 * @category Large logs
 */
export interface RandomAccess {
  /** The length of the log in bytes. */
  readonly size: number;
  /** Returns the bytes from `start` up to, but not including, `end`. `end` is never greater than `size`. */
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
 * Reads bytes of the log and copies them, since the caller may reuse its buffer. It throws if it gets too many or too
 * few, because every boundary after them would be wrong.
 */
export async function readRange(log: RandomAccess, start: number, end: number): Promise<Uint8Array> {
  const bytes: unknown = await log.read(start, end);
  const call = `log.read(${start}, ${end})`;
  if (!ArrayBuffer.isView(bytes)) throw new TypeError(`${call} must give a Uint8Array, but gave ${describe(bytes)}.`);
  if (bytes.byteLength !== end - start) {
    const advice = 'Check that `end` is left out, and that the log has not shrunk.';
    throw new RangeError(`${call} must give ${end - start} bytes, but gave ${bytes.byteLength}. ${advice}`);
  }
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice();
}

/** A record as it was parsed by a scanner, which may have started in the middle of the log. */
export interface ScannedRecord extends PlacedEntry {
  readonly entry: KlogRecord;
  /**
   * Whether it is the first line that the scanner saw of its writer. If so, it may be the rest of a line that a
   * collector split.
   */
  readonly isFirstOfStream: boolean;
}

interface ScannerOptions {
  readonly start: number;
  readonly firstReadBytes: number;
  /** Whether to drop the bytes up to the first line end. */
  readonly skipsLine: boolean;
  readonly parseOptions: ParseOptions;
}

const MAX_READ_BYTES = 1_048_576;

/** Runs the parser on a log from some byte on, and reads only as far as it is asked to. */
export class Scanner {
  /** The bytes before it have been read. */
  nextByte: number;
  private bytesPerRead: number;
  /** The parser is created once the first line end has been found, if the scanner has to skip to one. */
  private parser: ResumableParser | null = null;
  private readonly streams = new Set<string>();
  private records: ScannedRecord[] = [];
  private index = 0;

  constructor(
    private readonly log: RandomAccess,
    private readonly options: ScannerOptions,
  ) {
    this.nextByte = options.start;
    this.bytesPerRead = options.firstReadBytes;
  }

  /** Returns the next record without taking it, or `null` if no further record ends before the byte `limit`. */
  async peek(limit: number): Promise<ScannedRecord | null> {
    while (this.index === this.records.length && this.nextByte < Math.min(limit, this.log.size)) await this.read();
    return this.records[this.index] ?? null;
  }

  async take(limit: number): Promise<ScannedRecord | null> {
    const scanned = await this.peek(limit);
    if (scanned !== null) this.index++;
    return scanned;
  }

  private async read(): Promise<void> {
    const { skipsLine, parseOptions } = this.options;
    const start = this.nextByte;
    this.nextByte = Math.min(start + this.bytesPerRead, this.log.size);
    this.bytesPerRead = Math.min(2 * this.bytesPerRead, MAX_READ_BYTES);
    const bytes = await readRange(this.log, start, this.nextByte);

    const isSkipping = skipsLine && this.parser === null;
    const skipped = isSkipping ? bytes.indexOf(LF) + 1 : 0;
    if (isSkipping && skipped === 0) return;
    this.parser ??= new ResumableParser(parseOptions, { ...startOfLog(parseOptions.after), byte: start + skipped });
    this.records = [];
    this.index = 0;
    for (const placed of this.parser.push(bytes.subarray(skipped), this.nextByte === this.log.size)) {
      const { entry } = placed;
      // The key leaves out the prefix, which in the rest of a partial line is only some of its text.
      const stream = entry.envelope === null ? '' : writerKey(entry.envelope);
      if (entry.kind === 'record') this.records.push({ ...placed, entry, isFirstOfStream: !this.streams.has(stream) });
      this.streams.add(stream);
    }
  }
}
