import type { ParseOptions } from '../../parse/options.js';
import { readHead, type Head } from './head.js';
import { checkRandomAccess, type RandomAccess } from './random-access.js';

/** A log that has been found fit to cut. */
export interface CuttableLog {
  readonly log: RandomAccess;
  readonly head: Head;
  readonly options: ParseOptions;
  /** The options that decide where entries start. With none for the time, any date is the log's own. */
  readonly framing: ParseOptions;
  /** How far before a cut the parser starts, to fall into step with the log. */
  readonly runUpBytes: number;
}

export const RUN_UP_BYTES = 2 ** 14;

/** `null` if the log has no record. Throws if it is not UTF-8 text in lines. */
export async function openCuttable(
  log: RandomAccess,
  options: ParseOptions,
  runUpBytes: number,
): Promise<CuttableLog | null> {
  checkRandomAccess(log);
  const { multiline, isForeign, collapsed, maxEntryLength } = options;
  const framing = { multiline, isForeign, collapsed, maxEntryLength };
  const head = await readHead(log, framing, 4 * runUpBytes);
  return head && { log, head, options, framing, runUpBytes };
}
