import { writerKey } from '../../envelope/layer.js';
import type { KlogEntry, KlogRecord } from '../../model/entry.js';
import type { ParseOptions } from '../../parse/options.js';
import { createParser, type KlogParser } from '../text.js';
import { BytePositions } from './byte-positions.js';
import { readBytes, type RandomAccess } from './random-access.js';

export const LF = 0x0a;

/** A record as a parser sees it that began somewhere before it. */
export interface Sighting {
  readonly record: KlogRecord;
  /** Its first byte; `null` if neither a line end nor another ASCII character precedes it. */
  readonly start: number | null;
  readonly startsLine: boolean;
  /** Whether an earlier entry has lines after this one's first. */
  readonly interrupts: boolean;
  /** The first line that is seen of a stream may be the rest of one that its collector cut. */
  readonly isFirstOfStream: boolean;
}

export interface WindowOptions {
  readonly start: number;
  readonly firstReadBytes: number;
  /** Whether to drop the bytes up to the first line end. */
  readonly skipsLine: boolean;
  readonly parseOptions: ParseOptions;
  readonly onEntry?: (entry: KlogEntry) => void;
}

const MAX_READ_BYTES = 2 ** 20;

/** Runs the parser on a log from some byte on, and reads only as far as it is asked to. */
export class Window {
  /** The bytes before it have been read. */
  position: number;
  private readBytes: number;
  private isSkipping: boolean;
  private readonly parser: KlogParser;
  private readonly positions = new BytePositions();
  private readonly streams = new Set<string>();
  private coveredLength = 0;
  private sightings: Sighting[] = [];
  private index = 0;

  constructor(
    private readonly log: RandomAccess,
    private readonly options: WindowOptions,
  ) {
    this.position = options.start;
    this.readBytes = options.firstReadBytes;
    this.isSkipping = options.skipsLine;
    this.parser = createParser(options.parseOptions);
  }

  /** The next record; `null` if none is complete once the bytes before `limit` are read. */
  async peek(limit: number): Promise<Sighting | null> {
    while (this.index === this.sightings.length && this.position < Math.min(limit, this.log.size)) await this.read();
    return this.sightings[this.index] ?? null;
  }

  async take(limit: number): Promise<Sighting | null> {
    const sighting = await this.peek(limit);
    if (sighting !== null) this.index++;
    return sighting;
  }

  private async read(): Promise<void> {
    const end = Math.min(this.position + this.readBytes, this.log.size);
    const bytes = await readBytes(this.log, this.position, end);
    this.position = end;
    this.readBytes = Math.min(2 * this.readBytes, MAX_READ_BYTES);

    const wanted = this.isSkipping ? this.afterLineEnd(bytes) : bytes;
    const isLast = end === this.log.size;
    const entries = this.parser.push(this.positions.decode(wanted, end - wanted.length, isLast));
    this.sightings = [];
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
      this.sightings.push({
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
