import type { KlogEntry } from '../model/entry.js';
import { backfillTimes } from '../time/backfill.js';
import { Dater } from '../time/dater.js';
import { EntryBuilder } from './build.js';
import { Decoder, type Chunk } from './decode.js';
import { toSettings, type ParseOptions, type Settings } from './options.js';
import { Router } from './route.js';
import { Splitter } from './split.js';

/** A parser that is fed by hand. Its functions need no `this`. */
export interface KlogParser {
  /** Returns the entries that this chunk completed. */
  readonly push: (chunk: Chunk) => KlogEntry[];
  /** For live tails: returns the entries that only wait to see whether another line continues them. */
  readonly flush: () => KlogEntry[];
  /** Returns everything still held. A later `push` throws. */
  readonly end: () => KlogEntry[];
}

/**
 * Parses a whole log into entries, ordered by where they start. Bad input never throws and
 * nothing is dropped: each character is in exactly one entry's `raw`, so unless sources
 * interleave, joining every `raw` gives back the decoded input. Bytes are UTF-8, or UTF-16
 * after a byte order mark, which stays in `raw`.
 *
 * @example
 * ```ts
 * const [entry] = parseKlog('E0412 10:00:00.000100       1 mount.go:54] "Mount failed" tries=3\n');
 * console.log(entry?.severity, entry?.message, entry?.fields); // error Mount failed { tries: 3 }
 * ```
 *
 * @throws TypeError or RangeError for an invalid argument; the message says how to fix it.
 */
export function parseKlog(input: Chunk, options?: ParseOptions): KlogEntry[] {
  const settings = toSettings(options);
  const parser = openPipeline(settings);
  const entries = parser.push(input);
  for (const entry of parser.end()) entries.push(entry);
  backfillTimes(entries, settings);
  return entries;
}

/**
 * The push parser behind {@link parseKlog} and {@link parseKlogStream}. Unless `flush` is called, it gives
 * `parseKlog`'s entries however the input is cut, except that entries before the log's first
 * evidence of its year or zone are dated from the options alone.
 *
 * @example
 * ```ts
 * const parser = createParser({ year: 2026 });
 * parser.push('I0412 10:00:00.000100       1 ma');
 * console.log(parser.push('in.go:3] "Up"\n')[0]?.message); // Up
 * console.log(parser.end()); // []
 * ```
 */
export function createParser(options?: ParseOptions): KlogParser {
  return openPipeline(toSettings(options));
}

/**
 * V8 discards the code that it optimised for a class once the last instance has been collected, so
 * each parse would start cold. This pipeline is never fed; it only keeps one instance of each stage alive.
 */
let idlePipeline: KlogParser | undefined;

function openPipeline(settings: Settings): KlogParser {
  idlePipeline ??= createPipeline(toSettings());
  return createPipeline(settings);
}

function createPipeline(settings: Settings): KlogParser {
  let hasEnded = false;
  const builder = new EntryBuilder(new Dater(settings));
  const router = new Router(settings, builder);
  const splitter = new Splitter(router, settings);
  const decoder = new Decoder();

  return {
    push(chunk) {
      if (hasEnded) throw new Error('push was called after end. Create a new parser for more input.');
      splitter.push(decoder.decode(chunk), false);
      return builder.take();
    },
    flush() {
      router.flush();
      return builder.take();
    },
    end() {
      if (!hasEnded) {
        hasEnded = true;
        splitter.push(decoder.end(), true);
        router.end();
      }
      return builder.take();
    },
  };
}
