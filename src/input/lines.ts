import { writerKey } from '../envelope/layer.js';
import type { KlogEntry } from '../model/entry.js';
import type { LogLine } from '../model/log-line.js';
import { YEAR_10000_EPOCH_MS } from '../model/timestamp.js';
import { toSettings, type ParseOptions, type Settings } from '../parse/options.js';
import { createPushParser, parseWhole, type Feeder, type PushParser } from '../parse/parser.js';
import type { Pipeline } from '../parse/pipeline.js';
import type { GivenWrapping } from '../parse/shared/line.js';
import { ItemSplitter, type Item } from '../parse/split/item-splitter.js';
import { describe, epochMsOfDate, hasMethod } from '../support/arguments.js';
import type { KlogParser } from './text.js';

/**
 * A {@link KlogParser} that takes one line at a time.
 *
 * @category Streams and files
 */
export interface KlogLineParser extends Omit<KlogParser, 'push'> {
  /** Takes the next line, and returns the entries that it completed. */
  readonly push: (line: string | LogLine) => KlogEntry[];
}

/**
 * Parses a log that is already split into lines, such as the rows of a query. The oldest line must come first. Strings
 * give the records that {@link parseKlog} gives for the lines joined by newlines.
 *
 * `lineNumber` counts the items, so an entry starts in `lines[entry.lineNumber - 1]`. `raw` and `offset` refer to the
 * text that results from joining the items, where each ends in one newline unless it is `partial`.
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
 * @category Parsing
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

/**
 * Creates a parser that takes lines one at a time, as from a queue. It gives the entries of {@link parseKlogLines},
 * with the exceptions that {@link createParser} describes.
 *
 * @example
 * ```ts
 * const parser = createLineParser();
 * parser.push({ pod: 'api-0', text: 'E0412 10:00:00.000100       1 db.go:9] query failed:' });
 * parser.push({ pod: 'api-0', text: 'no route' });
 * console.log(parser.end().map(({ message }) => message)); // [ 'query failed:\nno route' ]
 * ```
 *
 * @category Streams and files
 */
export function createLineParser(options?: ParseOptions): KlogLineParser {
  const { push, flush, end } = createItemParser(options);
  return { push, flush, end };
}

/** {@link createLineParser} with the members that only the library's own streams use. */
export function createItemParser(options?: ParseOptions): PushParser<string | LogLine> {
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

const LINE: GivenWrapping['format'] = { name: 'line', trust: 'sure' };

/** Checks a caller's line, and turns what it says beside its text into an envelope. */
export function toItem(line: string | LogLine): Item {
  if (typeof line === 'string') return { text: line, wrapping: null };
  checkHasText(line);
  const facts = {
    time: timeText(line.time),
    stream: line.stream === 'stdout' || line.stream === 'stderr' ? line.stream : null,
    namespace: nameOf(line.namespace),
    pod: nameOf(line.pod),
    container: nameOf(line.container),
    host: nameOf(line.host),
    program: nameOf(line.program),
    writer: nameOf(line.writer),
  };
  const continues = line.partial === true ? 'yes' : 'no';
  return { text: line.text, wrapping: { format: LINE, layer: { writer: writerKey(facts), facts, continues } } };
}

function checkHasText(line: unknown): void {
  if (typeof (line as Partial<LogLine> | null | undefined)?.text === 'string') return;
  throw new TypeError(
    `A line must be a string, or an object with a string under \`text\`, but got ${describe(line)}. ` +
      "Read a collector's row with toLogLine, and give bytes to parseKlog or parseKlogStream.",
  );
}

function nameOf(name: unknown): string | null {
  if (typeof name === 'string' || name === null || name === undefined) return name ?? null;
  throw new TypeError(
    `A line's namespace, pod, container, host, program and writer must be strings, but one is ${describe(name)}.`,
  );
}

/**
 * Converts a line's time to text. An invalid time is bad data and not the caller's mistake, so it gives `null` and does
 * not throw.
 */
function timeText(time: LogLine['time']): string | null {
  if (typeof time === 'string') return time;
  const epochMs = epochMsOfDate(time) ?? time;
  return typeof epochMs === 'number' && epochMs >= 0 && epochMs < YEAR_10000_EPOCH_MS
    ? new Date(epochMs).toISOString()
    : null;
}
