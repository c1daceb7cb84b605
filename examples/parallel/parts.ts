import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import {
  parseKlog,
  parseKlogStream,
  splitKlog,
  toDate,
  type KlogEntry,
  type KlogRange,
  type RandomAccess,
} from 'klog-parser';
import { formOf, HEAD_BYTES } from '../lib/form.js';
import { readLog, STDIN } from '../lib/input.js';

/** A piece of work, as plain JSON. */
export interface Part {
  readonly path: string;
  /** `null` for the whole log. */
  readonly range: KlogRange | null;
  readonly bytes: number;
}

/** A log's ranges, or the whole of one that is small or cannot be cut: a pipe, gzip, a document, a newest-first log. */
export async function partsOf(path: string, rangeBytes: number): Promise<Part[]> {
  const file = path === STDIN ? null : await stat(path);
  const whole = [{ path, range: null, bytes: file?.size ?? 0 }];
  if (!file?.isFile() || file.size <= rangeBytes) return whole;

  const log = { size: file.size, read: (start: number, end: number) => buffer(readRange(path, start, end)) };
  if (!(await isCuttable(log))) return whole;
  const ranges = await splitKlog(log, rangeBytes, { referenceDate: await firstDateOf(path) });
  return ranges.map((range) => ({ path, range, bytes: range.end - range.start }));
}

export function entriesOf({ path, range }: Part): AsyncIterable<KlogEntry> {
  return range === null ? readLog(path) : parseKlogStream(readRange(path, range.start, range.end), range.options);
}

/** Unlike a range's, a Node stream's `end` is its last byte. */
function readRange(path: string, start: number, end: number): Readable {
  return createReadStream(path, { start, end: end - 1 });
}

async function isCuttable(log: RandomAccess): Promise<boolean> {
  try {
    await splitKlog(log, Infinity);
    return formOf(parseKlog(await log.read(0, Math.min(log.size, HEAD_BYTES)))).kind === 'log';
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

/** The date that a single pass gives the first record, so that the ranges get the same years. */
async function firstDateOf(path: string): Promise<Date | undefined> {
  for await (const { timestamp } of readLog(path)) if (timestamp !== null) return toDate(timestamp) ?? undefined;
  return undefined;
}
