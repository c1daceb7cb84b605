export interface ByteDecoder {
  decode(bytes?: Uint8Array, options?: { stream: boolean }): string;
}

// Every runtime has these, but only the DOM's and Node's types declare them.
declare const TextDecoder: new (encoding: string, options: { ignoreBOM: boolean }) => ByteDecoder;
declare const TextEncoder: new () => { encode(text: string): Uint8Array };

/** Keeps a byte order mark, and replaces invalid bytes with U+FFFD. */
export function createByteDecoder(encoding: 'utf-8' | 'utf-16le' | 'utf-16be'): ByteDecoder {
  return new TextDecoder(encoding, { ignoreBOM: true });
}

let utf8: ByteDecoder | undefined;

export function decodeUtf8(bytes: Uint8Array): string {
  utf8 ??= createByteDecoder('utf-8');
  return utf8.decode(bytes);
}

export function encodeUtf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}
