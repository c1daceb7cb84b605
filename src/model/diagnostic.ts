/** Damage that the parser found in an entry. */
export interface Diagnostic {
  /** Stable between versions. */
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
  /** For people: the cause, and what to do about it. The wording may change. */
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
