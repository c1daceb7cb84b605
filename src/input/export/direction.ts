import { compareInstants, instantOfHeader, type Instant } from './instant.js';

/** A line or a row, with its collector's time. */
export interface Timed {
  readonly text: string;
  readonly time: Instant | null;
  readonly writer: string;
}

/** Without a collector's times, one fall may be two threads of a plain log. */
const MIN_FALLS_OF_BARE_HEADERS = 2;

/**
 * Whether the times fall more often than they rise. If they never change, the headers' clocks decide. Each writer is
 * compared with itself, since a plain log may hold several one after another.
 */
export function isNewestFirst(lines: readonly Timed[]): boolean {
  const byTime = countSteps(lines, ({ time }) => time);
  const hasChanged = byTime.falls + byTime.rises > 0;
  const { falls, rises } = hasChanged ? byTime : countSteps(lines, ({ text }) => instantOfHeader(text));
  return falls > rises && (falls >= MIN_FALLS_OF_BARE_HEADERS || lines.some(({ time }) => time !== null));
}

function countSteps(
  lines: readonly Timed[],
  timeOf: (line: Timed) => Instant | null,
): { falls: number; rises: number } {
  const steps = { falls: 0, rises: 0 };
  const lastOfWriter = new Map<string, Instant>();
  for (const line of lines) {
    const time = timeOf(line);
    if (time === null) continue;
    const step = compareInstants(time, lastOfWriter.get(line.writer) ?? time);
    if (step < 0) steps.falls++;
    if (step > 0) steps.rises++;
    lastOfWriter.set(line.writer, time);
  }
  return steps;
}

/** Turns the lines round. A line with no time stays behind the line before it, unless none has a time. */
export function turnRound<Line extends Timed>(lines: readonly Line[]): Line[] {
  const firstTimed = lines.findIndex(({ time }) => time !== null);
  if (firstTimed < 0) return [...lines].reverse();
  const groups: Line[][] = [];
  for (const line of lines.slice(firstTimed)) {
    if (line.time === null) groups.at(-1)?.push(line);
    else groups.push([line]);
  }
  return lines.slice(0, firstTimed).concat(groups.reverse().flat());
}
