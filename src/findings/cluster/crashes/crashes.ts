import { combine, mapResult, select, type KlogEntry, type Reducer } from '../../../index.js';
import { joinCounts, listCrashes, type Crash, type CrashRow } from './crash-counts.js';
import { crashInputOf, type CrashInput } from './crash-event.js';
import { errorLines } from './error-lines.js';
import { panicsAndExits } from './panics-and-exits.js';

/**
 * Lists the panics, fatal errors and exits in a log, with the most frequent first. Crashes that are alike are counted
 * together, so a crash loop is one item. Pass it the text entries too, because a panic's lines are not records.
 *
 * @example
 * ```ts
 * for (const { kind, count, message, origin } of run(parseKlog(text), crashes())) {
 *   console.log(`${count} x ${kind} in ${origin}: ${message}`);
 * }
 * ```
 */
export function crashes(): Reducer<KlogEntry, Crash[]> {
  return mapResult(select(crashInputOf, crashRows()), (rows) => rows.map(({ crash }) => crash));
}

export function crashRows(): Reducer<CrashInput, CrashRow[]> {
  return mapResult(combine({ certain: panicsAndExits(), bare: errorLines() }), ({ certain, bare }) =>
    listCrashes(joinCounts(certain, bare)),
  );
}
