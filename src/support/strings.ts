export function firstLine(text: string): string {
  const lineBreak = text.indexOf('\n');
  return lineBreak < 0 ? text : text.slice(0, lineBreak);
}

/** Engines copy shorter slices, and make longer ones point into their parent. */
const MIN_SLICE_LENGTH = 13;

/** An equal string that does not keep the chunk that it was sliced from alive. */
export function detachString(text: string): string {
  return text.length < MIN_SLICE_LENGTH ? text : [text.slice(0, 1), text.slice(1)].join('');
}

/**
 * Pieces are joined after this many, because each costs some 40 bytes until then, which adds up over millions of short
 * lines.
 */
const MAX_LOOSE_PIECES = 1024;

/** A long text that arrives in pieces. */
export class TextBuffer {
  length = 0;
  private joined = '';
  private pieces: string[] = [];

  add(piece: string): void {
    this.length += piece.length;
    if (this.pieces.push(piece) < MAX_LOOSE_PIECES) return;
    this.joined = this.toString();
    this.pieces = [];
  }

  toString(): string {
    return this.joined + this.pieces.join('');
  }
}
