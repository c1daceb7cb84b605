// Cobra prints a line that starts with `Error: ` when a command fails, but a message may also quote such a line from
// another command. The records before and after the line show which of the two it is.
import { elapsedMs, type Reducer, type Timestamp } from '../../../index.js';
import { toReducer } from '../../../reducers/core/reducer.js';
import { filterInOrder } from '../../../reducers/structures/ordered-map.js';
import { countOne, joinCounts, NO_CRASHES, type CrashCounts } from './crash-counts.js';
import type { CrashInput } from './crash-event.js';

/** What matters of the record before or after an `Error: ` line. */
interface Neighbour {
  readonly pid: number | null;
  readonly timestamp: Timestamp;
}

interface NextRecord extends Neighbour {
  /** The message of the crash that the record itself logs, if any. */
  readonly crashMessage: string | null;
}

/**
 * A log may be folded in parts. The lines before a part's first record (`leading`) and after its last (`trailing`)
 * cannot be judged until the parts beside it are merged.
 */
interface ErrorLinesState {
  readonly leading: CrashCounts;
  readonly first: NextRecord | null;
  readonly exits: CrashCounts;
  last: Neighbour | null;
  readonly trailing: CrashCounts;
}

/** No process is restarted this fast under the same pid. */
const SAME_PROCESS_MS = 1000;

/** Counts the `Error: ` lines after which a process ended. */
export function errorLines(): Reducer<CrashInput, CrashCounts> {
  return toReducer<ErrorLinesState, CrashInput, CrashCounts>({
    init,
    step,
    merge,
    finish: ({ leading, first, exits, trailing }) =>
      [exitsBetween(null, leading, first), exits, trailing].reduce((all, counts) => joinCounts(all, counts)),
  });
}

function init(): ErrorLinesState {
  return { leading: NO_CRASHES, first: null, exits: NO_CRASHES, last: null, trailing: NO_CRASHES };
}

function step(part: ErrorLinesState, { entry, crash, errorLine: line }: CrashInput, isOwned: boolean): ErrorLinesState {
  if (entry.kind === 'text') return line === null ? part : merge(part, { ...init(), leading: countOne(line) });
  const last = { pid: entry.pid, timestamp: entry.timestamp };
  if (line !== null || part.first === null || part.trailing.size > 0) {
    const trailing = line === null ? NO_CRASHES : countOne(line);
    return merge(part, { ...init(), first: { ...last, crashMessage: crash?.message ?? null }, last, trailing });
  }
  const next = isOwned ? part : { ...part };
  next.last = last;
  return next;
}

function merge(earlier: ErrorLinesState, later: ErrorLinesState): ErrorLinesState {
  if (earlier.last === null) return { ...later, leading: joinCounts(earlier.leading, later.leading) };
  const between = joinCounts(earlier.trailing, later.leading, earlier.last.timestamp);
  if (later.first === null) return { ...earlier, trailing: between };
  const exits = joinCounts(joinCounts(earlier.exits, exitsBetween(earlier.last, between, later.first)), later.exits);
  return { ...earlier, exits, last: later.last, trailing: later.trailing };
}

/** A line does not count if the process went on logging, or if the next record logs the same crash again. */
function exitsBetween(before: Neighbour | null, lines: CrashCounts, after: NextRecord | null): CrashCounts {
  if (after === null) return lines;
  if (before?.pid === after.pid && Math.abs(elapsedMs(before.timestamp, after.timestamp)) <= SAME_PROCESS_MS) {
    return NO_CRASHES;
  }
  return filterInOrder(lines, ({ message }) => after.crashMessage?.includes(message) !== true);
}
