import { createHash } from 'node:crypto';
import type { BigIntStats } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { ignore } from '../../input/stream/reader.js';
import { LF } from '../../syntax/characters.js';
import type { FileIdentity, HeadHash } from './position.js';

const CHUNK_BYTES = 2 ** 16;
/** How many bytes at the file's start, and before the next read, are kept to recognise it. */
const SAMPLE_BYTES = 1024;
const NO_BYTES = /* @__PURE__ */ Buffer.alloc(0);

/** One open file of a log: the one that grows, or a rotated one, which may be gzipped. */
export class FollowedFile {
  /** Where the next read starts. */
  byte = 0;
  /** Whether the file has lost bytes that were already read. Nothing more is read from it then. */
  isTruncated = false;
  /** Whether the file is gzipped and could not be decompressed to its end. */
  isDamaged = false;
  /**
   * How the file came about: whether it is a copy, and which file came before it. A position stores this for the next
   * run.
   */
  origin: Pick<FileIdentity, 'isCopy' | 'previous'> = {};
  private head: Buffer = NO_BYTES;
  private tail: Buffer = NO_BYTES;
  private inflated: AsyncGenerator<Buffer, undefined> | null = null;

  /** `stats` are those of the last read. */
  private constructor(
    readonly handle: FileHandle,
    private readonly isGzipped: boolean,
    public stats: BigIntStats,
  ) {}

  /** Opens a file, or returns `null` if it does not exist. */
  static async open(path: string, isGzipped: boolean): Promise<FollowedFile | null> {
    const handle = await open(path).catch(nullIfMissing);
    if (handle === null) return null;
    try {
      const file = new FollowedFile(handle, isGzipped, await handle.stat({ bigint: true }));
      file.head = await file.slice(0, SAMPLE_BYTES);
      return file;
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  identity(): FileIdentity {
    const { stats, head, tail, byte } = this;
    return {
      inode: String(stats.ino),
      headHash: hash(head),
      headBytes: head.length,
      createdMs: Number(stats.birthtimeMs),
      modifiedMs: Number(stats.mtimeMs),
      tail: { hash: hash(tail), start: byte - tail.length, end: byte },
      ...this.origin,
    };
  }

  get isEmpty(): boolean {
    return this.head.length === 0;
  }

  startsLike({ headHash, headBytes }: HeadHash): boolean {
    return hash(this.head.subarray(0, headBytes)) === headHash;
  }

  /**
   * Whether this file has the content that was read from the file with this identity. If so, the next read starts at
   * `byte`.
   */
  async resumes(identity: FileIdentity, byte: number): Promise<boolean> {
    const { tail } = identity;
    if (!this.startsLike(identity)) return false;
    if (tail !== undefined && hash(await this.slice(tail.start, tail.end)) !== tail.hash) return false;
    await this.seek(byte);
    return this.tail.length === Math.min(byte, SAMPLE_BYTES);
  }

  /** Moves to the byte after the last newline, so that a line that is half written is later read whole. */
  async seekLastLine(): Promise<void> {
    for (let end = Number(this.stats.size); end > 0; end -= CHUNK_BYTES) {
      const start = Math.max(0, end - CHUNK_BYTES);
      const lf = (await this.slice(start, end)).lastIndexOf(LF);
      if (lf >= 0) return this.seek(start + lf + 1);
    }
  }

  /** Reads the next bytes, or returns `null` if there are none yet. */
  async read(): Promise<Buffer | null> {
    if (this.isTruncated) return null;
    const bytes = this.isGzipped
      ? (await (this.inflated ??= this.inflate(this.byte)).next()).value
      : await this.readUnlessTruncated();
    if (!bytes?.length) return null;
    this.byte += bytes.length;
    this.tail = Buffer.concat([this.tail, bytes.subarray(-SAMPLE_BYTES)]).subarray(-SAMPLE_BYTES);
    return bytes;
  }

  /** The content from `start` up to `end`, or as much of that as there is. */
  async slice(start: number, end: number): Promise<Buffer> {
    if (!this.isGzipped) return this.readStored(start, end - start);
    let bytes: Buffer = NO_BYTES;
    for await (const chunk of this.inflate(start)) {
      bytes = Buffer.concat([bytes, chunk], Math.min(end - start, bytes.length + chunk.length));
      if (bytes.length === end - start) break;
    }
    return bytes;
  }

  async close(): Promise<void> {
    await this.inflated?.return(undefined);
    await this.handle.close();
  }

  private async seek(byte: number): Promise<void> {
    this.byte = byte;
    this.tail = await this.slice(Math.max(0, byte - SAMPLE_BYTES), byte);
  }

  /**
   * Reads the next bytes, unless the file was truncated. Its size cannot show that, because it may have grown again
   * since. So its first bytes and the last ones that were read are compared with what they were.
   */
  private async readUnlessTruncated(): Promise<Buffer | null> {
    const { head, tail } = this;
    const bytes = await this.readStored(this.byte - tail.length, tail.length + CHUNK_BYTES);
    const [newHead, stats] = await Promise.all([this.readStored(0, SAMPLE_BYTES), this.handle.stat({ bigint: true })]);
    this.isTruncated = !startsWith(bytes, tail) || !startsWith(newHead, head);
    if (this.isTruncated) return null;
    this.head = newHead;
    this.stats = stats;
    return bytes.subarray(tail.length);
  }

  private async readStored(start: number, length: number): Promise<Buffer> {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, (await this.handle.read(buffer, 0, length, start)).bytesRead);
  }

  private async *inflate(from: number): AsyncGenerator<Buffer, undefined> {
    const gunzip: AsyncIterable<Buffer> = pipeline(
      this.storedChunks(),
      createGunzip({ chunkSize: CHUNK_BYTES }),
      ignore,
    );
    let skipped = from;
    try {
      for await (const chunk of gunzip) {
        if (skipped < chunk.length) yield chunk.subarray(skipped);
        skipped = Math.max(0, skipped - chunk.length);
      }
    } catch {
      this.isDamaged = true;
    }
  }

  private async *storedChunks(): AsyncGenerator<Buffer> {
    for (let at = 0; at < this.stats.size; at += CHUNK_BYTES) yield await this.readStored(at, CHUNK_BYTES);
  }
}

/** Turns the error for a missing file into `null`, since a rotation can remove a file at any moment. */
export function nullIfMissing(error: unknown): null {
  if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  return null;
}

function startsWith(bytes: Buffer, start: Buffer): boolean {
  return bytes.subarray(0, start.length).equals(start);
}

function hash(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}
