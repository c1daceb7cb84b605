import { skipColorsAndSpace } from '../envelope/color.js';
import type { KlogRecord } from '../model/entry.js';
import { NO_FIELDS } from '../model/fields.js';
import type { WallClock } from '../model/timestamp.js';
import type { Mark, Marks, Token } from '../model/token.js';
import { describe } from '../support/arguments.js';
import { scanPayload } from '../syntax/fields/call.js';
import { endsInString } from '../syntax/go-string.js';
import { parseTestSource } from '../syntax/header/caller.js';
import { findHeader, NO_BREAK_SPACE, scanMarkedHeader, withPlainSpaces } from '../syntax/header/header.js';
import { fillGaps, INSIDE_CONTENT } from './gaps.js';

/** What one line says by itself. */
export interface KlogLine extends Pick<KlogRecord, 'format' | 'severity' | 'pid' | 'source' | 'message' | 'fields'> {
  /** The clock as logged, with no year and no zone. */
  readonly clock: WallClock;
  /** Where the header starts in the line. */
  readonly start: number;
}

/**
 * Reads one line of klog's text format, with no state, for a viewer that labels lines as they come; `null` if it has no
 * header. The header may stand behind a prefix that ends in a space or a tab, but not inside a quoted value. For a bare
 * record of one line, the members equal {@link parseKlog}'s. Nothing after the first line end is read.
 *
 * @example
 * ```ts
 * const found = matchKlog('[pod/cart-0/app] E0412 10:00:00.000100       1 main.go:3] "Failed" port=443');
 * console.log(found?.severity, found?.fields); // error { port: 443 }
 * ```
 */
export function matchKlog(line: string): KlogLine | null {
  return scanLine(withoutLineEnd(line), null);
}

/**
 * Non-empty tokens that cover one line, with no state. For a bare record of one line they are those of
 * {@link tokenize}. A prefix is one `'envelope'` token, a line with no header one `'text'`, and what follows the header
 * of a Trace one `'message'`. A line end is a `'newline'`, and all that follows it is one `'text'`.
 *
 * @example
 * ```ts
 * const tokens = tokenizeLine('I0412 10:00:00.000100       1 main.go:3] "Up" port=443');
 * console.log(tokens.filter(({ kind }) => kind === 'key').map(({ text }) => text)); // [ 'port' ]
 * ```
 */
export function tokenizeLine(line: string): Token[] {
  const content = withoutLineEnd(line);
  const marks: Mark[] = [];
  if (scanLine(content, marks) === null) marks.push({ kind: 'text', start: 0, end: content.length });
  const nextLineStart = line.indexOf('\n') + 1 || line.length;
  marks.push(
    { kind: 'newline', start: content.length, end: nextLineStart },
    { kind: 'text', start: nextLineStart, end: line.length },
  );
  return Array.from(fillGaps(marks, line, 0, line.length, INSIDE_CONTENT), ({ kind, start, end }) => ({
    kind,
    text: line.slice(start, end),
    start,
    end,
  }));
}

function withoutLineEnd(line: string): string {
  if (typeof line !== 'string') throw new TypeError(`line must be a string, but got ${describe(line)}.`);
  return line.slice(0, line.search(/\r?(?:\n|$)/));
}

function scanLine(line: string, marks: Marks): KlogLine | null {
  const start = findHeader(line);
  // A line that was copied from a web page may have no-break spaces in its header.
  if (start < 0) return line.includes(NO_BREAK_SPACE) ? scanLine(withPlainSpaces(line), marks) : null;
  const prefix = line.slice(0, start);
  if (prefix.slice(-1).trim() !== '' || endsInString(prefix)) return null;
  marks?.push({ kind: 'envelope', start: 0, end: start });
  const header = scanMarkedHeader(line, start, line.length, marks);
  if (header === null) return null;

  const { severity, month, day, hour, minute, second, microsecond, caller } = header;
  const bodyStart = line[header.bodyStart - 1] === ' ' ? header.bodyStart : skipColorsAndSpace(line, header.bodyStart);
  const { pid } = caller;
  const isCollapsed = caller.padding !== 'kept';
  const payload = scanPayload(line, bodyStart, line.length, isCollapsed, { marks, keepsFields: true }, pid !== null);
  if (payload === null) marks?.push({ kind: 'message', start: bodyStart, end: line.length });
  return {
    format: payload === null ? 'printf' : 'structured',
    severity,
    clock: { month, day, hour, minute, second, microsecond },
    pid,
    source: (pid === null ? parseTestSource(prefix) : null) ?? caller.source,
    message: payload?.message ?? line.slice(bodyStart),
    fields: payload?.fields ?? NO_FIELDS,
    start,
  };
}
