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

/**
 * What {@link matchKlog} reads from one line, without looking at the lines around it.
 *
 * @category Tokens and single lines
 */
export interface KlogLine extends Pick<KlogRecord, 'format' | 'severity' | 'pid' | 'source' | 'message' | 'fields'> {
  /** The date and time as they were logged, with no year and no zone. */
  readonly clock: WallClock;
  /** The index in the line at which the header starts. */
  readonly start: number;
}

/**
 * Reads one line of klog's text format, for a viewer that labels lines as they come. It keeps no state, and returns
 * `null` if the line has no header.
 *
 * The header may follow any prefix that ends in a space or a tab, but it does not count inside a quoted value. For a
 * record of one line with no prefix, the result has the values that {@link parseKlog} gives. Nothing after the first
 * line end is read.
 *
 * @example
 * ```ts
 * const found = matchKlog('[pod/cart-0/app] E0412 10:00:00.000100       1 main.go:3] "Failed" port=443');
 * console.log(found?.severity, found?.fields); // error { port: 443 }
 * ```
 *
 * @category Tokens and single lines
 */
export function matchKlog(line: string): KlogLine | null {
  return scanLine(withoutLineEnd(line), null);
}

/**
 * Splits one line into tokens that cover it with no gap, and keeps no state. For a record of one line with no prefix,
 * they are the tokens that {@link tokenize} gives.
 *
 * A prefix is one `'envelope'` token, and a line with no header is one `'text'` token. In the first line of a Trace,
 * all that follows the header is one `'message'`. A line end is a `'newline'`, and anything after it is one `'text'`.
 *
 * @example
 * ```ts
 * const tokens = tokenizeLine('I0412 10:00:00.000100       1 main.go:3] "Up" port=443');
 * console.log(tokens.filter(({ kind }) => kind === 'key').map(({ text }) => text)); // [ 'port' ]
 * ```
 *
 * @category Tokens and single lines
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
