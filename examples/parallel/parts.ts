import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createLogNamer, parseKlogStream, splitKlog, toDate, type KlogRange, type Timestamp } from 'klog-parser';
import { openLog, readLogs } from 'klog-parser/node';
import { STDIN } from '../lib/input.js';

/** A piece of work, as plain JSON. */
export interface Part {
  readonly path: string;
  /** What its logs' names start with. */
  readonly name: string;
  readonly bytes: number;
  /** `null` for the whole file. */
  readonly range: Range | null;
}

/** With what a single pass would know when it got there. */
interface Range extends KlogRange {
  readonly linesBefore: number;
  readonly charactersBefore: number;
  readonly firstTime: Timestamp;
}

/** A log's ranges, or the whole of one that is small, a pipe, gzipped, a document or newest first. */
export async function partsOf(path: string, name: string, minBytes: number, maxCount = Infinity): Promise<Part[]> {
  const file = path === STDIN ? null : await stat(path);
  const size = file?.size ?? 0;
  const whole = [{ path, name, range: null, bytes: size }];
  const rangeBytes = Math.max(minBytes, Math.ceil(size / maxCount));
  const firstTime = file?.isFile() && size > rangeBytes ? await findFirstTime(path) : null;
  const referenceDate = toDate(firstTime);
  if (firstTime === null || referenceDate === null) return whole;

  const log = await openLog(path);
  try {
    const parts: Part[] = [];
    let [linesBefore, charactersBefore] = [0, 0];
    for (const range of await splitKlog(log, rangeBytes, { referenceDate })) {
      parts.push({
        path,
        name,
        bytes: range.end - range.start,
        range: { ...range, linesBefore, charactersBefore, firstTime },
      });
      if (range.end === log.size) break;
      for await (const text of bytesOf(path, range).setEncoding('utf8') as AsyncIterable<string>) {
        charactersBefore += text.length;
        for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) linesBefore++;
      }
    }
    return parts;
  } catch (error) {
    if (error instanceof RangeError) return whole;
    throw error;
  } finally {
    await log.close();
  }
}

/** Unlike a range's, a Node stream's `end` is its last byte. */
const bytesOf = (path: string, { start, end }: KlogRange) => createReadStream(path, { start, end: end - 1 });

export const readRange = (path: string, range: KlogRange) => parseKlogStream(bytesOf(path, range), range.options);

/** `null` if a single pass would reorder the file, or name its logs by titles that a range cannot see. */
async function findFirstTime(path: string): Promise<Timestamp | null> {
  const nameOf = createLogNamer('');
  for await (const { entry, line } of readLogs(path)) {
    if (line === null || nameOf(entry) !== createLogNamer('')(entry)) break;
    if (entry.kind === 'record') return entry.timestamp;
  }
  return null;
}
