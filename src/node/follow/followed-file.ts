import { createHash } from 'node:crypto';
import type { BigIntStats } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { ignore } from '../../input/stream/reader.js';
import { LF } from '../../syntax/characters.js';
import type { FileIdentity } from './position.js';

export const CHUNK_BYTES = 2 ** 16;
const HEAD_BYTES = 1024;
const NO_BYTES = /* @__PURE__ */ Buffer.alloc(0);

/** One open file of a log: the one that grows, or a rotated one, which may be gzipped. */
export class FollowedFile {
  /** Where the next read starts. Set it only before the first. */
  byte = 0;
  /** It is gzipped, and could not be read to its end. */
  isDamaged = false;
  private head: Buffer = NO_BYTES;
  private inflated: AsyncGenerator<Buffer, undefined> | null = null;

  /** `stats` are those of the last read. */
  private constructor(
    private readonly handle: FileHandle,
    readonly isGzipped: boolean,
    public stats: BigIntStats,
  ) {}

  /** `null` if it is not there. */
  static async open(path: string, isGzipped: boolean): Promise<FollowedFile | null> {
    const handle = await open(path).catch(nullIfMissing);
    if (handle === null) return null;
    try {
      const file = new FollowedFile(handle, isGzipped, await handle.stat({ bigint: true }));
      file.head = isGzipped ? await file.inflateHead() : await file.readAt(0, HEAD_BYTES);
      return file;
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  get inode(): string {
    return String(this.stats.ino);
  }

  get modifiedMs(): number {
    return Number(this.stats.mtimeMs);
  }

  identity(): FileIdentity {
    const { inode, head, modifiedMs } = this;
    return { inode, headHash: hash(head), headBytes: head.length, modifiedMs };
  }

  startsLike({ headHash, headBytes }: FileIdentity): boolean {
    return hash(this.head.subarray(0, headBytes)) === headHash;
  }

  /** The next bytes, and none at the end; `null` if the file has been truncated. */
  async read(): Promise<Buffer | null> {
    const bytes = this.isGzipped
      ? ((await (this.inflated ??= this.inflate(this.byte)).next()).value ?? NO_BYTES)
      : await this.readStored();
    this.byte += bytes?.length ?? 0;
    return bytes;
  }

  async readAt(position: number, length: number): Promise<Buffer> {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, (await this.handle.read(buffer, 0, length, position)).bytesRead);
  }

  /** The byte after the last newline, so that a line that is half written is read whole. */
  async findLastLineStart(): Promise<number> {
    for (let end = Number(this.stats.size); end > 0; end -= CHUNK_BYTES) {
      const start = Math.max(0, end - CHUNK_BYTES);
      const lf = (await this.readAt(start, end - start)).lastIndexOf(LF);
      if (lf >= 0) return start + lf + 1;
    }
    return 0;
  }

  async close(): Promise<void> {
    await this.inflated?.return(undefined);
    await this.handle.close();
  }

  /** Looking for truncation after the read proves that the bytes are still the old file's. */
  private async readStored(): Promise<Buffer | null> {
    const bytes = await this.readAt(this.byte, CHUNK_BYTES);
    const [head, stats] = await Promise.all([this.readAt(0, HEAD_BYTES), this.handle.stat({ bigint: true })]);
    if (stats.size < this.byte + bytes.length || !head.subarray(0, this.head.length).equals(this.head)) return null;
    this.head = head;
    this.stats = stats;
    return bytes;
  }

  private async inflateHead(): Promise<Buffer> {
    let head: Buffer = NO_BYTES;
    for await (const chunk of this.inflate(0)) {
      head = Buffer.concat([head, chunk], Math.min(HEAD_BYTES, head.length + chunk.length));
      if (head.length === HEAD_BYTES) break;
    }
    return head;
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
    for (let at = 0; at < this.stats.size; at += CHUNK_BYTES) yield await this.readAt(at, CHUNK_BYTES);
  }
}

/** A file may go at any moment of a rotation. */
export function nullIfMissing(error: unknown): null {
  if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  return null;
}

function hash(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}
