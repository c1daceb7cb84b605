/** An open record closes after this many lines in a row that are blank or from other writers, which bounds memory. */
export const MAX_IDLE_LINES = 1000;
