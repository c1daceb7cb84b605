// Every runtime has these, but only the DOM's and Node's types declare them.
declare function setTimeout(callback: () => void, delayMs: number): unknown;
declare function clearTimeout(timer: unknown): void;

export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Returns the function that stops the timer. */
export function startTimer(delayMs: number, callback: () => void): () => void {
  const timer = setTimeout(callback, delayMs);
  return () => {
    clearTimeout(timer);
  };
}
