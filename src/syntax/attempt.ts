import type { Marks } from '../model/token.js';

/** Runs a scanner that may give up half-way, and then takes back the marks that it made. */
export function attempt<Result>(marks: Marks, scan: () => Result | null): Result | null {
  const markCount = marks?.length ?? 0;
  const result = scan();
  if (result === null) marks?.splice(markCount);
  return result;
}
