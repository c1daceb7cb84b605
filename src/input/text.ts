import type { KlogEntry } from '../model/entry.js';
import { EntryBuilder } from '../parse/assemble/builder.js';
import { Decoder, type Chunk } from '../parse/decode/decoder.js';
import { toSettings, type ParseOptions, type Settings } from '../parse/options.js';
import { createPushParser, parseWhole, type Feeder, type PushParser } from '../parse/parser.js';
import { createPipeline, type Pipeline } from '../parse/pipeline.js';
import { Splitter } from '../parse/split/splitter.js';

/**
 * A parser to which you give the input piece by piece. Its functions do not use `this`, so you can pass them around.
 *
 * @category Streams and files
 */
export interface KlogParser {
  /** Takes the next chunk, and returns the entries that it completed. */
  readonly push: (chunk: Chunk) => KlogEntry[];
  /**
   * Returns the entries that are only waiting to see whether another line continues them. Call it when a live log has
   * gone quiet.
   */
  readonly flush: () => KlogEntry[];
  /** Ends the input, and returns all the entries that were still held. A later `push` throws. */
  readonly end: () => KlogEntry[];
}

/**
 * Parses a whole log into entries, in the order in which they start.
 *
 * Bad input never throws, and nothing is dropped: each character is in the `raw` of exactly one entry. Joining every
 * `raw` gives the input back, unless the lines of several writers were mixed. Bytes are read as UTF-8, or as UTF-16
 * after a byte order mark, which stays in `raw`.
 *
 * @example
 * ```ts
 * const [entry] = parseKlog('E0412 10:00:00.000100       1 mount.go:54] "Mount failed" tries=3\n');
 * console.log(entry?.severity, entry?.message, entry?.fields); // error Mount failed { tries: 3 }
 * ```
 *
 * @throws TypeError or RangeError for an invalid argument; the message says how to fix it.
 * @category Parsing
 */
export function parseKlog(input: Chunk, options?: ParseOptions): KlogEntry[] {
  return parseText(input, toSettings(options));
}

export function parseText(input: Chunk, settings: Settings): KlogEntry[] {
  return parseWhole(openChunkFeeder, [input], settings);
}

/**
 * Creates a parser that takes text or bytes in chunks, which may end anywhere.
 *
 * Unless you call `flush`, it gives the same entries as {@link parseKlog}, with one exception. If a log shows its year
 * or zone only part of the way in, this parser cannot go back to date the earlier records. Pass `year` and `timeZone`
 * to avoid that.
 *
 * @example
 * ```ts
 * const parser = createParser({ year: 2026 });
 * parser.push('I0412 10:00:00.000100       1 ma');
 * console.log(parser.push('in.go:3] "Up"\n')[0]?.message); // Up
 * console.log(parser.end()); // []
 * ```
 *
 * @category Streams and files
 */
export function createParser(options?: ParseOptions): KlogParser {
  const { push, flush, end } = createChunkParser(options);
  return { push, flush, end };
}

/** {@link createParser} with the members that only the library's own streams use. */
export function createChunkParser(options?: ParseOptions): PushParser<Chunk> {
  return createPushParser(openChunkFeeder, toSettings(options));
}

/**
 * When a full garbage collection finds no instance of a class, V8 discards the code that it optimised for that class,
 * and the next parse is a third slower. This parser is never ended, so that one instance of each class stays alive. It
 * is left in the middle of a record of two lines with envelopes, where all the classes are in use.
 */
let idleFeeder: Feeder<Chunk> | null | undefined;

function openChunkFeeder({ lines, root }: Pipeline, settings: Settings): Feeder<Chunk> {
  if (idleFeeder === undefined) {
    idleFeeder = null;
    const defaults = toSettings({});
    idleFeeder = openChunkFeeder(createPipeline(defaults, new EntryBuilder(defaults, false)), defaults);
    idleFeeder.push('Jan 1 00:00:00 a: I0101 00:00:00.000000       1 a:1] a\nJan 1 00:00:00 a: b\n');
  }
  const decoder = new Decoder();
  const splitter = new Splitter(lines, settings, root);
  return {
    push(chunk) {
      splitter.push(decoder.decode(chunk), false);
    },
    end() {
      splitter.push(decoder.end(), true);
    },
  };
}
