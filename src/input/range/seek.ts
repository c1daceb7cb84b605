import { toSettings, type ParseOptions } from '../../parse/options.js';
import { checkNumber, describe, epochMsOfDate } from '../../support/arguments.js';
import { RUN_UP_BYTES, openCuttable } from './cuttable.js';
import { isAmbiguous } from './instants.js';
import { DISORDER_MS, Probes } from './probes.js';
import type { RandomAccess } from './random-access.js';
import { toRange, type KlogRange } from './range.js';

/**
 * Bisects a log that is in time order, give or take a minute, for a range that holds every record from `since` up to
 * `until` (a number is epoch ms). It may hold some others: trim them with `where`.
 *
 * @example
 * ```ts
 * const bytes = new TextEncoder().encode('I0412 10:00:00.000100       1 a.go:1] up\n');
 * const log = { size: bytes.length, read: (start: number, end: number) => bytes.subarray(start, end) };
 * const { start, end, options } = await seekKlog(log, { since: new Date('2026-04-12T10:00Z') }, { year: 2026 });
 * console.log(parseKlog(log.read(start, end), options).length); // 1
 * ```
 *
 * @throws RangeError if neither the log nor the options give a year, if the probes show that the log is not in time
 * order, or if it is compressed, in UTF-16 or an export's document.
 */
export function seekKlog(
  log: RandomAccess,
  window: { readonly since?: Date | number | undefined; readonly until?: Date | number | undefined },
  options?: ParseOptions,
): Promise<KlogRange> {
  return seekWithRunUp(log, window, options, RUN_UP_BYTES);
}

type TimeWindow = Parameters<typeof seekKlog>[1];

/** With a short run-up, a small log is bisected as a large one is. */
export async function seekWithRunUp(
  log: RandomAccess,
  window: TimeWindow,
  options: ParseOptions | undefined = {},
  runUpBytes: number,
): Promise<KlogRange> {
  const { zone } = toSettings(options);
  const { sinceMs, untilMs } = readWindow(window);
  const cuttable = await openCuttable(log, options, runUpBytes);
  if (cuttable === null) return toRange(null, log.size, options);

  const probes = await Probes.survey(cuttable, zone);
  const lastBefore = async (epochMs: number) => (await probes.bisect(({ latestMs }) => latestMs >= epochMs)).before;
  let from = await lastBefore(sinceMs - DISORDER_MS);
  while (from.start > 0 && isAmbiguous(from)) from = await lastBefore(from.earliestMs);
  const { after } = await probes.bisect(({ earliestMs }) => earliestMs > untilMs + DISORDER_MS);
  return toRange(from, Math.max(from.start, after?.start ?? log.size), options);
}

function readWindow(window: unknown): { sinceMs: number; untilMs: number } {
  if (typeof window !== 'object' || window === null || epochMsOfDate(window) !== null) {
    throw new TypeError(`window must be an object such as { since, until }, but got ${describe(window)}.`);
  }
  const { since = -Infinity, until = Infinity } = window as TimeWindow;
  const [sinceMs, untilMs] = [toEpochMs('since', since), toEpochMs('until', until)];
  if (sinceMs > untilMs) throw new RangeError('since is later than until. Swap them.');
  return { sinceMs, untilMs };
}

function toEpochMs(name: string, time: Date | number): number {
  const epochMs = epochMsOfDate(time) ?? (time as number);
  checkNumber(name, epochMs, 'a valid Date or epoch milliseconds', (ms) => !Number.isNaN(ms));
  return epochMs;
}
