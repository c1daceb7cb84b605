import { detachString } from '../../../support/strings.js';
import { STACK } from '../wording.js';

/** What a run of frames says about where a crash began. */
interface Frames {
  /** Whether there is a `panic(` frame. The frames above it only handle the panic, so they are not its origin. */
  readonly hasPanic: boolean;
  readonly origin: string | null;
}

/** What some lines say about the first goroutine in them. Lines can be read in parts, and the parts joined. */
export interface Stack {
  /** The frames before any `goroutine N` line. They may continue a goroutine that began in earlier lines. */
  readonly leading: Frames;
  readonly goroutine: string | null;
  readonly frames: Frames;
  /** A second goroutine has begun. */
  readonly isEnded: boolean;
}

const NO_FRAMES: Frames = { hasPanic: false, origin: null };
export const NO_STACK: Stack = { leading: NO_FRAMES, goroutine: null, frames: NO_FRAMES, isEnded: false };

/** Reads the first goroutine of a stack dump and then stops, because a dump may hold thousands. */
export function readStack(text: string): Stack {
  let stack = NO_STACK;
  for (let start = 0; start < text.length && !stack.isEnded;) {
    const lineBreak = text.indexOf('\n', start);
    const end = lineBreak < 0 ? text.length : lineBreak;
    stack = joinStacks(stack, readLine(text.slice(start, end).trim()));
    start = end + 1;
  }
  return stack;
}

function readLine(line: string): Stack {
  const goroutine = STACK.goroutine.exec(line)?.[1];
  if (goroutine !== undefined) return { ...NO_STACK, goroutine: detachString(goroutine) };
  const name = line.endsWith(')') ? STACK.frame.exec(line)?.[1] : undefined;
  if (name === undefined || STACK.notOrigin.test(name)) return NO_STACK;
  const hasPanic = name === STACK.panicFrame;
  return { ...NO_STACK, leading: { hasPanic, origin: hasPanic ? null : detachString(name) } };
}

export function joinStacks(earlier: Stack, later: Stack): Stack {
  if (earlier.isEnded || later === NO_STACK) return earlier;
  if (earlier.goroutine === null) return { ...later, leading: joinFrames(earlier.leading, later.leading) };
  return { ...earlier, frames: joinFrames(earlier.frames, later.leading), isEnded: later.goroutine !== null };
}

function joinFrames(earlier: Frames, later: Frames): Frames {
  return later.hasPanic ? later : { hasPanic: earlier.hasPanic, origin: earlier.origin ?? later.origin };
}
