import { isRecord, type KlogRecord } from '../../model/entry.js';
import { parseKlog } from '../text.js';
import type { CuttableLog } from './cuttable.js';
import { zoneOffsetMs } from './instants.js';
import { isSameLayout, layoutOf, mayBeQuoted } from './layout.js';
import type { Sighting } from './window.js';

/** Whether a parser that had read the log from its start might see no record here. */
export function mayBeMirage({ record, isFirstOfStream }: Sighting, { head }: CuttableLog): boolean {
  const layout = layoutOf(record);
  const mayBeInBlock = layout !== null && !isSameLayout(layout, head.layout) && mayBeQuoted(layout, head.layout);
  return mayBeInBlock || isFirstOfStream || mayBeRow(record);
}

/** Only the rows before it tell a collector's `{"ts":…,"msg":…}` from a JSON record with no level and no caller. */
function mayBeRow({ format, verbosity, source }: KlogRecord): boolean {
  return format === 'json' && verbosity === null && source.file === '???';
}

/** Parses the records' text by itself, and gives the first; `null` if they do not come out the same. */
export function readAlone(records: readonly KlogRecord[], { framing }: CuttableLog): KlogRecord | null {
  const alone = parseKlog(records.map(({ raw }) => raw).join(''), framing).filter(isRecord);
  const isSame = records.every(
    ({ raw, message }, index) => alone[index]?.raw === raw && alone[index].message === message,
  );
  return isSame ? (alone[0] ?? null) : null;
}

/** Whether a cut at a true record is better made at a later one. */
export function isDoubtful(
  { record, interrupts }: Sighting,
  alone: KlogRecord,
  { head, options }: CuttableLog,
): boolean {
  const layout = layoutOf(record);
  // An unusual prefix may be the start of a line in another record's message.
  if (interrupts || (layout !== null && !isSameLayout(layout, head.layout))) return true;
  // A line that was collected late would give its range the wrong zone.
  const learnsZone =
    options.timeZone === undefined && [record, alone].some(({ timestamp }) => timestamp.zoneFrom === 'envelope');
  return learnsZone && zoneOffsetMs(alone.timestamp) !== zoneOffsetMs(record.timestamp);
}
