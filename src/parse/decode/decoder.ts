import { describe } from '../../support/arguments.js';
import { createByteDecoder, decodeUtf8, type ByteDecoder } from '../../support/unicode.js';

/**
 * A piece of a log, as text or as bytes. Bytes are read as UTF-8, or as UTF-16 if the log starts with its byte order
 * mark.
 *
 * @category Parsing
 */
export type Chunk = string | Uint8Array;

const NO_BYTES = /* @__PURE__ */ new Uint8Array(0);

/** Turns chunks into text, the same wherever they are split. */
export class Decoder {
  /** The start of a character, or of a byte order mark, that the next chunk completes. */
  private carried: Uint8Array = NO_BYTES;
  private isAtStart = true;
  private utf16: ByteDecoder | null = null;

  decode(chunk: Chunk): string {
    if (typeof chunk === 'string') return chunk === '' ? '' : this.end() + chunk;
    checkIsBytes(chunk);
    const bytes = this.carried.length === 0 ? chunk : concatenate(this.carried, chunk);
    if (this.isAtStart && bytes.length >= 2) {
      this.isAtStart = false;
      if (bytes[0] === 0xff && bytes[1] === 0xfe) this.utf16 = createByteDecoder('utf-16le');
      if (bytes[0] === 0xfe && bytes[1] === 0xff) this.utf16 = createByteDecoder('utf-16be');
    }
    // Keeping the bytes of a split character for the next chunk is four times faster than TextDecoder's streaming mode.
    const wholeLength = this.utf16 ? bytes.length : this.isAtStart ? 0 : lengthOfWholeCharacters(bytes);
    // The caller may reuse its buffer, so what is carried is a copy.
    this.carried = wholeLength === bytes.length ? NO_BYTES : Uint8Array.from(bytes.subarray(wholeLength));
    try {
      return this.utf16?.decode(bytes, { stream: true }) ?? decodeUtf8(bytes.subarray(0, wholeLength));
    } catch (cause) {
      throw new RangeError(
        `${bytes.length} bytes are too many for one string. Pass them in chunks to parseKlogStream.`,
        { cause },
      );
    }
  }

  /** Decodes what is still carried. */
  end(): string {
    const rest = this.utf16?.decode() ?? (this.carried.length === 0 ? '' : decodeUtf8(this.carried));
    this.carried = NO_BYTES;
    this.isAtStart = false;
    return rest;
  }
}

function checkIsBytes(chunk: unknown): void {
  // `instanceof` would reject the bytes of another realm, such as a test runner's sandbox.
  if (ArrayBuffer.isView(chunk) && Object.prototype.toString.call(chunk) === '[object Uint8Array]') return;
  throw new TypeError(
    `A log must be a string or a Uint8Array, but got ${describe(chunk)}. ` +
      'Wrap an ArrayBuffer in new Uint8Array(), await a Promise, and give a stream to parseKlogStream.',
  );
}

function lengthOfWholeCharacters(bytes: Uint8Array): number {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes[bytes.length - back] ?? 0;
    if (byte < 0x80) break;
    const characterLength = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 0;
    if (characterLength > 0) return characterLength > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

function concatenate(first: Uint8Array, second: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(first.length + second.length);
  bytes.set(first);
  bytes.set(second, first.length);
  return bytes;
}
