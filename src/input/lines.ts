import type { KlogEntry } from '../model/entry.js';
import type { LogLine } from '../model/log-line.js';
import { toSettings, type ParseOptions, type Settings } from '../parse/options.js';
import { createPushParser, parseWhole, type Feeder } from '../parse/parser.js';
import type { Pipeline } from '../parse/pipeline.js';
import { ItemSplitter, type Item } from '../parse/split/item-splitter.js';
import { describe, hasMethod } from '../support/arguments.js';
import { toItem } from './item.js';
import type { KlogParser } from './text.js';

/** A {@link KlogParser} for lines that something else has cut. */
export interface KlogLineParser extends Omit<KlogParser, 'push'> {
  /** Returns the entries that this line completed. */
  readonly push: (line: string | LogLine) => KlogEntry[];
}

/**
 * Parses lines from `split`, `readline`, a queue or a query, oldest first. Bare strings give the records of
 * {@link parseKlog} on the lines joined by newlines. `lineNumber` counts the items given, so
 * `lines[entry.lineNumber - 1]` is where an entry starts. `raw` and `offset` refer to the items' texts in a row, each
 * ending in one newline unless it is `partial`.
 *
 * @example
 * ```ts
 * const [entry] = parseKlogLines([
 *   { pod: 'api-0', time: '2026-04-12T08:00:00.2Z', text: 'E0412 10:00:00.000100       1 db.go:9] "Query failed" err=<' },
 *   { pod: 'api-1', text: 'I0412 10:00:00.000150       1 main.go:3] up' },
 *   { pod: 'api-0', text: '\tno route' },
 *   { pod: 'api-0', text: ' >' },
 * ]);
 * console.log(entry?.envelope?.pod, entry?.timestamp?.year, entry?.fields); // api-0 2026 { err: 'no route\n' }
 * ```
 *
 * @throws TypeError for a bare string, or an item that is neither a string nor a {@link LogLine}.
 */
export function parseKlogLines(lines: Iterable<string | LogLine> & object, options?: ParseOptions): KlogEntry[] {
  if (typeof lines === 'string' || !hasMethod(lines, Symbol.iterator)) {
    throw new TypeError(
      `parseKlogLines takes an array or another iterable of lines, but got ${describe(lines)}. ` +
        'For one string, use parseKlog; for an async iterable, parseKlogLineStream.',
    );
  }
  return parseWhole(openLineFeeder, lines, toSettings(options));
}

/** The push parser behind {@link parseKlogLines}. It differs from that as {@link createParser} does from `parseKlog`. */
export function createLineParser(options?: ParseOptions): KlogLineParser {
  return createPushParser(openLineFeeder, toSettings(options));
}

/** As `parseKlogLines`, for lines whose envelopes have already been read. */
export function parseItems(items: Iterable<Item>, settings: Settings): KlogEntry[] {
  return parseWhole((pipeline) => openFeeder(pipeline, settings, (item: Item) => item), items, settings);
}

function openLineFeeder(pipeline: Pipeline, settings: Settings): Feeder<string | LogLine> {
  return openFeeder(pipeline, settings, toItem);
}

function openFeeder<Input>({ lines, root }: Pipeline, settings: Settings, read: (input: Input) => Item): Feeder<Input> {
  const splitter = new ItemSplitter(lines, settings, root);
  const drain = (): void => {
    splitter.drain();
  };
  return {
    push(input) {
      splitter.push(read(input));
    },
    drain,
    end: drain,
  };
}
