/**
 * What ended a line. `'space'` parts the records of a collapsed log, `'limit'` is `maxEntryLength`,
 * and `'none'` is the end of the input.
 */
export type Ending = 'lf' | 'crlf' | 'space' | 'limit' | 'none';
