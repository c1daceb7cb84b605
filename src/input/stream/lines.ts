import type { KlogEntry } from '../../model/entry.js';
import type { LogLine } from '../../model/log-line.js';
import { describe } from '../../support/arguments.js';
import { createLineParser } from '../lines.js';
import { streamEntries, type StreamOptions } from './entries.js';
import { isInput, isReadline } from './reader.js';

/**
 * {@link parseKlogLines} for lines that arrive over time, in constant memory. Leaving the loop cancels the input.
 *
 * @example
 * ```ts
 * const { createInterface } = await import('node:readline');
 * for await (const entry of parseKlogLineStream(createInterface({ input: process.stdin }))) {
 *   if (isAtLeast(entry, 'error')) console.log(entry.lineNumber, entry.message);
 * }
 * ```
 */
export function parseKlogLineStream(
  lines: AsyncIterable<string | LogLine> | (Iterable<string | LogLine> & object),
  options?: StreamOptions,
): AsyncIterableIterator<KlogEntry> {
  checkLines(lines);
  return streamEntries(lines, createLineParser(options), options);
}

function checkLines(lines: unknown): void {
  if (typeof lines === 'string' || ArrayBuffer.isView(lines)) {
    throw new TypeError('parseKlogLineStream takes an iterable of lines. For one string or buffer, use parseKlog.');
  }
  if (!isInput(lines)) throw new TypeError(`lines must be an iterable of lines, but got ${describe(lines)}.`);
  // Its iterator would wait for ever.
  if (isReadline(lines) && lines.closed === true) {
    throw new TypeError(
      'readline has closed, and its lines are lost. Call parseKlogLineStream as soon as you create it.',
    );
  }
  // Its chunks end anywhere, and would pass for lines once it has an encoding.
  if ((lines as { readableObjectMode?: unknown }).readableObjectMode === false) {
    throw new TypeError('This stream gives chunks, not lines. Use parseKlogStream.');
  }
}
