import type { KlogEntry, KlogRecord } from '../../model/entry.js';
import type { DatedTimestamp } from '../../model/timestamp.js';
import type { ParseOptions } from '../../parse/options.js';
import { layoutOf, leastIndented, type Layout } from './layout.js';
import { readBytes, type RandomAccess } from './random-access.js';
import { Window } from './window.js';

/** What the start of a log shows. Only there is the parser sure to be right. */
export interface Head {
  readonly first: KlogRecord;
  /** The first time whose year the log shows. */
  readonly evidence: DatedTimestamp | null;
  readonly layout: Layout | null;
  readonly isCollapsed: boolean;
}

const UTF_16_MARKS = ['255,254', '254,255'];
/** These say that the bytes are not a log's lines, oldest first. */
const UNCUTTABLE_CODES = ['compressed-input', 'wrong-encoding', 'export-file'];

/** Reads up to the first record at least; `null` if the log has none. Throws if the log cannot be cut. */
export async function readHead(log: RandomAccess, framing: ParseOptions, headBytes: number): Promise<Head | null> {
  if (log.size >= 2 && UTF_16_MARKS.includes((await readBytes(log, 0, 2)).join())) {
    throw uncuttable('It is in UTF-16. Convert it to UTF-8, or read all of it with parseKlogStream.');
  }
  const window = new Window(log, {
    start: 0,
    firstReadBytes: headBytes,
    skipsLine: false,
    parseOptions: framing,
    onEntry,
  });
  const records: KlogRecord[] = [];
  for (let seen = await window.take(Infinity); seen !== null; seen = await window.take(headBytes)) {
    records.push(seen.record);
  }
  const [first] = records;
  if (first === undefined) return null;
  return {
    first,
    evidence: records.map(({ timestamp }) => timestamp).find((time) => time.year !== null) ?? null,
    layout: records.map(layoutOf).reduce(leastIndented),
    isCollapsed: framing.collapsed === true || records.some(({ raw }) => raw.endsWith(' ')),
  };
}

function onEntry({ diagnostics }: KlogEntry): void {
  const fault = diagnostics.find(({ code }) => UNCUTTABLE_CODES.includes(code));
  if (fault !== undefined) throw uncuttable(fault.message);
}

function uncuttable(reason: string): RangeError {
  return new RangeError(`The log cannot be cut into ranges. ${reason}`);
}
