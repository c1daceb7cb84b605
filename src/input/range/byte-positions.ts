import { createByteDecoder } from '../../support/unicode.js';

const FIRST_NON_ASCII = 0x80;

/**
 * Decodes UTF-8, and finds the byte at which an offset in the text lies. Encoding the text again would miscount
 * invalid bytes. But whatever else is damaged, each ASCII byte becomes one ASCII character, so those are counted.
 */
export class BytePositions {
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
