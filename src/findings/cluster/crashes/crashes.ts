import type { KlogEntry, Reducer, TimeRange, Timestamp } from '../../../index.js';
import { toReducer } from '../../../reducers/core/reducer.js';
import { emptyLedger, joinLedgers, ledgerOf, rowsOf, type Ledger } from './ledger.js';
import { sightingOf, type Sighting } from './sighting.js';
import { joinStacks, NO_STACK, readStack, type Stack } from './stack.js';

/** Crashes that are alike. */
export interface Crash {
  /** `'fatal'` is an F record, `'exit'` the error that a command prints as it ends, `'recovered'` a panic that was caught. */
  readonly kind: 'panic' | 'fatal' | 'exit' | 'recovered' | (string & {});
  /** The first line of the first one's reason, without `panic: `; for an exit, its `err`. */
  readonly message: string;
  /** The function that failed: the stack's first outside the runtime, klog and the crash handlers. */
  readonly origin: string | null;
  readonly count: number;
  /** A panic has no time, so it takes that of the record before it; `null` if there is none. */
  readonly range: TimeRange | null;
}

/** A panic is many entries, which a cut of the log may part, so both ends of a part stay open. */
interface Crashes {
  /** The text before the first crash, which may be the rest of an earlier one's stack. */
  readonly leading: Stack;
  readonly ledger: Ledger;
  /** The latest crash, whose stack may go on. */
  readonly open: Sighting | null;
  lastTime: Timestamp | null;
}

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
  return toReducer<Crashes, KlogEntry, Crash[]>({
    init,
    step,
    merge,
    finish: ({ ledger, open }) => rowsOf(close(ledger, open)).sort((a, b) => b.count - a.count),
  });
}

function init(): Crashes {
  return { leading: NO_STACK, ledger: emptyLedger(), open: null, lastTime: null };
}

function step(state: Crashes, entry: KlogEntry, isOwned: boolean): Crashes {
  const open = sightingOf(entry);
  if (open !== null) return merge(state, { ...init(), open, lastTime: entry.timestamp });
  if (entry.kind === 'text') return continueWith(state, readStack(entry.message));
  const next = isOwned ? state : { ...state };
  next.lastTime = entry.timestamp;
  return next;
}

function merge(earlier: Crashes, later: Crashes): Crashes {
  const { leading, ledger, open } = continueWith(earlier, later.leading);
  const lastTime = later.lastTime ?? earlier.lastTime;
  if (later.open === null) return { leading, ledger, open, lastTime };
  return {
    leading,
    ledger: joinLedgers(close(ledger, open), later.ledger, earlier.lastTime),
    open: { ...later.open, timestamp: later.open.timestamp ?? earlier.lastTime },
    lastTime,
  };
}

/** Other goroutines and writers may log in the middle of a stack, so a record does not end one. */
function continueWith(state: Crashes, lines: Stack): Crashes {
  const { leading, open } = state;
  if (lines === NO_STACK) return state;
  if (open === null) return { ...state, leading: joinStacks(leading, lines) };
  // Only these two always print a stack. After another crash, one that follows as text may be anybody's.
  const hasStack = open.kind === 'panic' || open.kind === 'recovered';
  return hasStack ? { ...state, open: { ...open, stack: joinStacks(open.stack, lines) } } : state;
}

function close(ledger: Ledger, open: Sighting | null): Ledger {
  return open === null ? ledger : joinLedgers(ledger, ledgerOf(open), null);
}
