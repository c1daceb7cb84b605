/** A list of labels is looked for only this far into a line, since a pattern's stack grows with what it repeats. */
export const MAX_FRONT_LENGTH = 8192;
