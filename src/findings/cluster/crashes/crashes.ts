import { combine, mapResult, select, type KlogEntry, type Reducer } from '../../../index.js';
import { joinCounts, listCrashes, type Crash, type CrashRow } from './crash-counts.js';
import { crashInputOf, type CrashInput } from './crash-event.js';
import { errorLines } from './error-lines.js';
import { panicsAndExits } from './panics-and-exits.js';

/**
 * Why a process died, or nearly did. A crash loop is one row.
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
