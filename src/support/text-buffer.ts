/** Each piece costs some 40 bytes until it is joined, which millions of tiny lines could not afford. */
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
