/**
 * A piece of the input with its part in klog's grammar, for colouring a log or editing it in place.
 *
 * @category Tokens and single lines
 */
export interface Token {
  /**
   * What the piece is. Later versions may add kinds, so treat one that you do not know as `'text'`. A `'time'` includes
   * the fraction of the second. Each pair of a structured record has one `'key'`, without its `=`, even if the key
   * occurs twice.
   */
  readonly kind:
    | 'envelope'
    | 'severity'
    | 'date'
    | 'time'
    | 'pid'
    | 'file'
    | 'line'
    | 'message'
    | 'key'
    | 'value'
    | 'trace-id'
    | 'trace-name'
    | 'duration'
    | 'punctuation'
    | 'whitespace'
    | 'newline'
    | 'text'
    | (string & {});
  /** The piece as it stands in the input, with its quotes and escapes. It equals `input.slice(start, end)`. */
  readonly text: string;
  /** The index of the token's first character in the input. */
  readonly start: number;
  /** The index after the token's last character. */
  readonly end: number;
}

/** Where a scanner found a token, in the text that it was given. */
export type Mark = Omit<Token, 'text'>;

/**
 * The list to which scanners add the tokens that they find, in order. The parser needs no tokens, and passes `null`.
 */
export type Marks = Mark[] | null;
