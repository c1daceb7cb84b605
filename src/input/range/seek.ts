import { toSettings, type ParseOptions } from '../../parse/options.js';
import { checkNumber, describe, epochMsOfDate } from '../../support/arguments.js';
import { BoundaryFinder, findBoundaries } from './boundaries.js';
import { dateBoundaries, dateBoundary, isAmbiguous, type DatedBoundary } from './dating.js';
import { LOOK_BACK_BYTES, openSeekable, type SeekableLog } from './seekable.js';
import type { RandomAccess } from './scanner.js';
import { toRange, type KlogRange } from './split.js';

/**
 * The stretch of time that {@link seekKlog} looks for.
 *
 * @category Large logs
 */
export interface SeekWindow {
  /** The earliest time, as a Date or epoch milliseconds. By default the range begins at the start of the log. */
  readonly since?: Date | number | undefined;
  /** The latest time, as a Date or epoch milliseconds. By default the range runs to the end of the log. */
  readonly until?: Date | number | undefined;
}

/**
 * Finds the bytes that hold every record from `since` up to `until`, by a binary search that reads very little of the
 * log. The log must be in time order, though records may be up to a minute out of place. The range may also hold
 * records from outside the window, which the `where` option can drop.
 *
 * @example
 * ```ts
 * const bytes = new TextEncoder().encode('I0412 10:00:00.000100       1 a.go:1] up\n');
 * const log = { size: bytes.length, read: (start: number, end: number) => bytes.subarray(start, end) };
 * const { start, end, options } = await seekKlog(log, { since: new Date('2026-04-12T10:00Z') }, { year: 2026 });
 * console.log(parseKlog(log.read(start, end), options).length); // 1
 * ```
 *
 * @throws RangeError if neither the log nor the options give a year, or if the times that it reads are out of order.
 * It also throws for a log that {@link splitKlog} refuses.
 * @category Large logs
 */
export function seekKlog(log: RandomAccess, window: SeekWindow, options?: ParseOptions): Promise<KlogRange> {
  return seekWithLookBack(log, window, options, LOOK_BACK_BYTES);
}

/**
 * {@link seekKlog} with the look-back as an argument. Tests pass a short one, so that a small log is searched as a
 * large one is.
 */
export async function seekWithLookBack(
  log: RandomAccess,
  window: SeekWindow,
  options: ParseOptions | undefined = {},
  lookBackBytes: number,
): Promise<KlogRange> {
  const settings = toSettings(options);
  const { sinceMs, untilMs } = readWindow(window);
  const seekable = await openSeekable(log, options, settings, lookBackBytes);
  if (seekable === null) return toRange(null, log.size, options, settings);

  const probes = await Probes.survey(seekable);
  const lastBefore = async (epochMs: number) => (await probes.bisect(({ latestMs }) => latestMs >= epochMs)).before;
  let from = await lastBefore(sinceMs - MAX_DISORDER_MS);
  while (from.start > 0 && isAmbiguous(from)) from = await lastBefore(from.earliestMs);
  const { after } = await probes.bisect(({ earliestMs }) => earliestMs > untilMs + MAX_DISORDER_MS);
  return toRange(from, Math.max(from.start, after?.start ?? log.size), options, settings);
}

function readWindow(window: unknown): { sinceMs: number; untilMs: number } {
  if (typeof window !== 'object' || window === null || epochMsOfDate(window) !== null) {
    throw new TypeError(`window must be an object such as { since, until }, but got ${describe(window)}.`);
  }
  const { since = -Infinity, until = Infinity } = window as SeekWindow;
  const [sinceMs, untilMs] = [readEpochMs('since', since), readEpochMs('until', until)];
  if (sinceMs > untilMs) throw new RangeError('since is later than until. Swap them.');
  return { sinceMs, untilMs };
}

function readEpochMs(name: string, time: Date | number): number {
  const epochMs = epochMsOfDate(time) ?? (time as number);
  checkNumber(name, epochMs, 'a valid Date or epoch milliseconds', (ms) => !Number.isNaN(ms));
  return epochMs;
}

/** No record may be earlier than one before it by more than this. */
const MAX_DISORDER_MS = 60_000;
/**
 * The time is first read at this many places. A binary search alone would never notice disorder in the half that it
 * skips.
 */
const SURVEYED_STRETCHES = 16;

/** The places in a log whose time has been read, in the order of their bytes. */
class Probes {
  private constructor(
    private readonly seekable: SeekableLog,
    private readonly probes: [DatedBoundary, ...DatedBoundary[]],
  ) {
    checkOrder(probes);
  }

  static async survey(seekable: SeekableLog): Promise<Probes> {
    const { log, lookBackBytes } = seekable;
    const boundaries = await findBoundaries(seekable, Math.ceil(log.size / SURVEYED_STRETCHES));
    const nearEnd = Math.max(log.size - lookBackBytes, (boundaries.at(-1)?.start ?? 0) + 1);
    const last = await new BoundaryFinder(seekable).find(nearEnd, log.size);
    const dated = await dateBoundaries(seekable, last === null ? boundaries : [...boundaries, last]);
    const [first, ...rest] = dated ?? [];
    if (first === undefined) {
      throw new RangeError(
        'The log shows no year where it was read. Pass the `year`, `after` or `referenceDate` option.',
      );
    }
    return new Probes(seekable, [first, ...rest]);
  }

  /**
   * Searches for the place at which `isLate` turns true, and returns the boundaries on either side of it. `before` is
   * the start of the log if every record is late, and `after` is `null` if none is.
   */
  async bisect(
    isLate: (probe: DatedBoundary) => boolean,
  ): Promise<{ before: DatedBoundary; after: DatedBoundary | null }> {
    const { seekable, probes } = this;
    let after = probes.find(isLate) ?? null;
    let before = probes[(after === null ? probes.length : probes.indexOf(after)) - 1] ?? probes[0];
    for (let end = after?.start ?? seekable.log.size; end - before.start > seekable.lookBackBytes;) {
      const halfway = Math.ceil((before.start + end) / 2);
      const probe = await this.probe(before, halfway, end);
      if (probe !== null && !isLate(probe)) {
        before = probe;
      } else {
        after = probe ?? after;
        end = halfway;
      }
    }
    return { before, after };
  }

  private async probe(neighbour: DatedBoundary, from: number, before: number): Promise<DatedBoundary | null> {
    const boundary = await new BoundaryFinder(this.seekable).find(from, before);
    if (boundary === null) return null;
    const probe = await dateBoundary(this.seekable, neighbour, boundary);
    this.probes.splice(this.probes.indexOf(neighbour) + 1, 0, probe);
    checkOrder(this.probes);
    return probe;
  }
}

function checkOrder([first, ...rest]: readonly [DatedBoundary, ...DatedBoundary[]]): void {
  let newest = first;
  for (const probe of rest) {
    if (probe.latestMs < newest.earliestMs - MAX_DISORDER_MS) {
      const [earlier, later] = [newest, probe].map(
        ({ start, earliestMs }) => `${new Date(earliestMs).toISOString()} at byte ${start}`,
      );
      const advice =
        'Pass `timeZone` if its clocks changed. Otherwise read all of it, and select by time with `where`.';
      throw new RangeError(`The log is not in time order: it has ${earlier}, then ${later}. ${advice}`);
    }
    if (probe.earliestMs > newest.earliestMs) newest = probe;
  }
}
