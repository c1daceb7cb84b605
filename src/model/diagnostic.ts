/**
 * Something that was wrong with the input. The parser never throws on bad input, but adds one of these to the entry.
 *
 * @category Entries
 */
export interface Diagnostic {
  /** What went wrong, for a program to test. A code keeps its meaning between versions, and new ones may be added. */
  readonly code:
    | 'compressed-input'
    | 'duplicate-key'
    | 'entry-too-long'
    | 'export-file'
    | 'incomplete-trace'
    | 'invalid-date'
    | 'joined-lines'
    | 'lines-missed'
    | 'malformed-trace'
    | 'nesting-too-deep'
    | 'no-log-text'
    | 'unknown-wrapper'
    | 'unreadable-file'
    | 'unterminated-value'
    | 'wrong-encoding'
    | 'wrong-line-ends'
    | 'year-conflict'
    | (string & {});
  /** The cause and what to do about it, for people to read. The wording may change between versions. */
  readonly message: string;
}

/** Anything that collects diagnostics while it is being read. */
export interface Diagnosed {
  diagnostics: readonly Diagnostic[];
}

export const NO_DIAGNOSTICS: readonly Diagnostic[] = /* @__PURE__ */ Object.freeze([]);

/** Adds a diagnostic unless its code is already there, so that the list cannot grow with the input. */
export function report(target: Diagnosed, code: Diagnostic['code'], message: string): void {
  if (target.diagnostics.some((diagnostic) => diagnostic.code === code)) return;
  target.diagnostics = [...target.diagnostics, { code, message }];
}
