/**
 * What ended a line. `'space'` is the space between two records of a log that has lost its newlines. `'limit'` means
 * that the line reached `maxEntryLength`, and `'none'` that the input ended.
 */
export type Ending = 'lf' | 'crlf' | 'space' | 'limit' | 'none';
