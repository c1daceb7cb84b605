import type { KlogEntry } from '../../model/entry.js';
import type { ParseOptions } from '../../parse/options.js';
import { checkNumber } from '../../support/arguments.js';
import { BatchIterator } from './batch-iterator.js';
import { EntryBatches, type PushParser } from './entry-batches.js';
import { openReader, type Input } from './reader.js';
import { MAX_TIMER_MS } from './timer.js';

/** The options of {@link parseKlogStream} and {@link parseKlogLineStream}. */
export interface StreamOptions extends ParseOptions {
  /** For live tails: flush when the input has been silent for this long. Default: never. */
  readonly flushAfterMs?: number | undefined;
}

/** The entries that a push parser makes of an input's items. */
export function streamEntries<Item>(
  input: Input<Item>,
  parser: PushParser<Item>,
  { flushAfterMs }: StreamOptions = {},
): AsyncIterableIterator<KlogEntry> {
  if (flushAfterMs !== undefined) {
    const expected = `from 0 to ${MAX_TIMER_MS} milliseconds`;
    checkNumber('flushAfterMs', flushAfterMs, expected, (ms) => ms >= 0 && ms <= MAX_TIMER_MS);
  }
  return new BatchIterator(new EntryBatches(openReader(input), parser, flushAfterMs ?? null));
}
