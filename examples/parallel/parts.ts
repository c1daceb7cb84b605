import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { parseKlogStream, splitKlog, toDate, type KlogEntry, type KlogRange } from 'klog-parser';
import { openLog, readLog, readLogs } from 'klog-parser/node';
import { READ_OPTIONS, STDIN } from '../lib/input.js';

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

  const referenceDate = await findFirstDate(path);
  if (referenceDate === null) return whole;
  const log = await openLog(path);
  try {
    const ranges = await splitKlog(log, rangeBytes, { referenceDate });
    return ranges.map((range) => ({ path, range, bytes: range.end - range.start }));
  } catch (error) {
    if (error instanceof RangeError) return whole;
    throw error;
  } finally {
    await log.close();
  }
}

export function entriesOf({ path, range }: Part): AsyncIterable<KlogEntry> {
  if (range === null) return readLog(path, READ_OPTIONS);
  // Unlike a range's, a Node stream's `end` is its last byte.
  return parseKlogStream(createReadStream(path, { start: range.start, end: range.end - 1 }), range.options);
}

/** The date that a single pass gives the first record, for the ranges' years; `null` if that pass reorders the file. */
async function findFirstDate(path: string): Promise<Date | null> {
  for await (const { entry, line } of readLogs(path)) {
    if (line === null || entry.kind === 'record') return line === null ? null : toDate(entry.timestamp);
  }
  return null;
}
