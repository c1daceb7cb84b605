import { ignore } from '../stream/reader.js';

/** The platform's decompressor of gzip. A call settles once its output has been handed over, and rejects on bad data. */
export interface Decompressor {
  write(bytes: Uint8Array): Promise<void>;
  end(): Promise<void>;
  destroy(): void;
}

export type OpenDecompressor = (onOutput: (bytes: Uint8Array) => void) => Decompressor;

/** Deflate cannot turn one byte into more than this many. */
const MAX_EXPANSION = 1032;

export const DATA_AFTER_GZIP = 'other data follows the end of the gzip data';

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && (start[1] ?? 0x8b) === 0x8b;
}

/**
 * Decompresses a gzip file, which consists of one or more compressed parts that the format calls members. If it fails,
 * all the output before the failure is yielded first.
 *
 * Each write must end where a member ends, for two reasons. A browser's decompressor takes only one member. And if text
 * follows a member within one write, that write fails and its output is dropped. A member's last four bytes give the
 * size of its output, so each write ends at the first four bytes that could be that size.
 */
export async function* gunzip(chunks: AsyncIterable<Uint8Array>, open: OpenDecompressor): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  // These two are unsigned 32-bit numbers, as the size in a member's last four bytes is.
  let outputSize = 0;
  let lastFourBytes = -1;
  let isAfterMember = false;
  const onOutput = (bytes: Uint8Array): void => {
    output.push(bytes);
    outputSize = (outputSize + bytes.length) >>> 0;
  };
  let decompressor = open(onOutput);
  try {
    for await (const chunk of chunks) {
      for (let start = 0, end = 0; end < chunk.length; start = end) {
        if (lastFourBytes === outputSize && isGzip(chunk.subarray(start))) {
          await decompressor.end();
          decompressor = open(onOutput);
          outputSize = 0;
        }
        // A gzip header may hold four zero bytes, which equal the size before any output has come but do not end a
        // member.
        isAfterMember = outputSize > 0 && lastFourBytes === outputSize;
        do lastFourBytes = ((lastFourBytes >>> 8) | ((chunk[end++] ?? 0) << 24)) >>> 0;
        while (end < chunk.length && (lastFourBytes - outputSize) >>> 0 > MAX_EXPANSION * (end - start + 1));
        // The caller parses the earlier output while this part is being decompressed.
        const earlier = output.splice(0);
        const writing = decompressor.write(chunk.subarray(start, end));
        writing.catch(ignore);
        yield* earlier;
        await writing;
      }
      yield* output.splice(0);
    }
    await decompressor.end();
    yield* output.splice(0);
  } catch (error) {
    yield* output;
    throw isAfterMember ? new Error(DATA_AFTER_GZIP, { cause: error }) : error;
  } finally {
    decompressor.destroy();
  }
}
