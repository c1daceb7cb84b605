import type { Reducer, Timestamp } from '../../../index.js';
import { toReducer } from '../../../reducers/core/reducer.js';
import { countOne, joinCounts, NO_CRASHES, type CrashCounts } from './crash-counts.js';
import type { CrashEvent, CrashInput } from './crash-event.js';
import { joinStacks, NO_STACK, readStack, type Stack } from './stack.js';

/** A panic spans many entries. If a log is folded in parts, its stack may start in one part and end in the next. */
interface PanicsState {
  /** The text before the first crash, which may be the rest of an earlier one's stack. */
  readonly leading: Stack;
  readonly closed: Closed;
  /** The latest crash, whose stack may go on. */
  readonly open: CrashEvent | null;
  lastTime: Timestamp | null;
}

/**
 * Crashes whose stacks have ended. Kubernetes logs `Observed a panic` and then usually throws the panic again, which is
 * one crash and not two. So the latest `recovered` crashes of one goroutine are pending, and a panic that follows on
 * that goroutine replaces them.
 */
interface Closed {
  /**
   * If the first crash is a panic, its goroutine. That panic may replace what is pending in an earlier part of the log.
   */
  readonly firstPanicGoroutine: string | null;
  readonly counted: CrashCounts;
  readonly pending: { readonly goroutine: string; readonly counts: CrashCounts } | null;
}

const NONE_CLOSED: Closed = { firstPanicGoroutine: null, counted: NO_CRASHES, pending: null };

/** Counts every crash except the `Error: ` line that cobra prints. */
export function panicsAndExits(): Reducer<CrashInput, CrashCounts> {
  return toReducer<PanicsState, CrashInput, CrashCounts>({
    init,
    step,
    merge,
    finish(part) {
      const { counted, pending } = close(part.closed, part.open);
      return joinCounts(counted, pending?.counts ?? NO_CRASHES);
    },
  });
}

function init(): PanicsState {
  return { leading: NO_STACK, closed: NONE_CLOSED, open: null, lastTime: null };
}

function step(part: PanicsState, { entry, crash: open }: CrashInput, isOwned: boolean): PanicsState {
  if (open !== null) return merge(part, { ...init(), open, lastTime: entry.timestamp });
  if (entry.kind === 'text') return continueWith(part, readStack(entry.message));
  const next = isOwned ? part : { ...part };
  next.lastTime = entry.timestamp;
  return next;
}

function merge(earlier: PanicsState, later: PanicsState): PanicsState {
  const { leading, closed, open } = continueWith(earlier, later.leading);
  const lastTime = later.lastTime ?? earlier.lastTime;
  if (later.open === null) return { leading, closed, open, lastTime };
  return {
    leading,
    closed: joinClosed(close(closed, open), later.closed, earlier.lastTime),
    open: { ...later.open, timestamp: later.open.timestamp ?? earlier.lastTime },
    lastTime,
  };
}

/** Other goroutines and writers may log in the middle of a stack, so a record does not end one. */
function continueWith(part: PanicsState, lines: Stack): PanicsState {
  const { leading, open } = part;
  if (lines === NO_STACK) return part;
  if (open === null) return { ...part, leading: joinStacks(leading, lines) };
  // Only these two kinds always print a stack. A stack that follows another kind may come from somewhere else.
  const hasStack = open.kind === 'panic' || open.kind === 'recovered';
  return hasStack ? { ...part, open: { ...open, stack: joinStacks(open.stack, lines) } } : part;
}

function close(closed: Closed, crash: CrashEvent | null): Closed {
  if (crash === null) return closed;
  const { goroutine } = crash.stack;
  const counts = countOne(crash);
  const one =
    crash.kind === 'recovered' && goroutine !== null
      ? { ...NONE_CLOSED, pending: { goroutine, counts } }
      : { firstPanicGoroutine: crash.kind === 'panic' ? goroutine : null, counted: counts, pending: null };
  return joinClosed(closed, one, null);
}

/** `timeBetween` is the time of the last record before `later`. */
function joinClosed(earlier: Closed, later: Closed, timeBetween: Timestamp | null): Closed {
  const { pending } = earlier;
  if (later.counted.size === 0) {
    if (later.pending === null) return earlier;
    if (pending?.goroutine === later.pending.goroutine) {
      return { ...earlier, pending: { ...pending, counts: joinCounts(pending.counts, later.pending.counts) } };
    }
  }
  const isKept = pending !== null && pending.goroutine !== later.firstPanicGoroutine;
  const before = isKept ? joinCounts(earlier.counted, pending.counts) : earlier.counted;
  return {
    firstPanicGoroutine: before.size === 0 ? later.firstPanicGoroutine : earlier.firstPanicGoroutine,
    counted: joinCounts(before, later.counted, timeBetween),
    pending: later.pending,
  };
}
