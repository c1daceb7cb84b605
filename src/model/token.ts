/** A piece of the input. Each structured pair, duplicates included, has one `'key'` token, without its `=`. */
export interface Token {
  /** Treat a kind that you do not know as `'text'`. `'time'` includes the fraction. */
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
  /** `input.slice(start, end)`, with quotes and escapes intact. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** Where a scanner found a token, in the text that it was given. */
export type Mark = Omit<Token, 'text'>;

/** The tokenizer passes a list for scanners to add to, in order; the parser passes `null`. */
export type Marks = Mark[] | null;
