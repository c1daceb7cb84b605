import type { Zone } from '../../time/zone.js';
import { CutFinder, findCuts } from './cut-finder.js';
import type { CuttableLog } from './cuttable.js';
import { instantsOf, type Instants } from './instants.js';
import { dateCut, dateCuts, type DatedCut } from './years.js';

export type Probe = DatedCut & Instants;

/** No record may be earlier than one before it by more than this. */
export const DISORDER_MS = 60_000;
/** Bisection alone would never notice that the half it leaves is out of order. */
const SURVEYED_STRETCHES = 16;

/** The places in a log whose time has been read, in the order of their bytes. */
export class Probes {
  private constructor(
    private readonly cuttable: CuttableLog,
    private readonly zone: Zone | null,
    private readonly probes: [Probe, ...Probe[]],
  ) {
    checkOrder(probes);
  }

  static async survey(cuttable: CuttableLog, zone: Zone | null): Promise<Probes> {
    const { log, runUpBytes } = cuttable;
    const cuts = await findCuts(cuttable, Math.ceil(log.size / SURVEYED_STRETCHES));
    const nearEnd = Math.max(log.size - runUpBytes, (cuts.at(-1)?.start ?? 0) + 1);
    const last = await new CutFinder(cuttable).find(nearEnd, log.size);
    const dated = await dateCuts(cuttable, last === null ? cuts : [...cuts, last]);
    const [first, ...rest] = dated?.map((cut) => ({ ...cut, ...instantsOf(cut, zone) })) ?? [];
    if (first === undefined) {
      throw new RangeError('The log shows no year where it was read. Pass the `year` or `referenceDate` option.');
    }
    return new Probes(cuttable, zone, [first, ...rest]);
  }

  /**
   * Narrows down where records start to be late. `before` is not late, or else is the start of the log. `after` is
   * late, or else is `null` for the end of the log.
   */
  async bisect(isLate: (probe: Probe) => boolean): Promise<{ before: Probe; after: Probe | null }> {
    const { cuttable, probes } = this;
    let after = probes.find(isLate) ?? null;
    let before = probes[(after === null ? probes.length : probes.indexOf(after)) - 1] ?? probes[0];
    for (let end = after?.start ?? cuttable.log.size; end - before.start > cuttable.runUpBytes;) {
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

  private async probe(neighbour: Probe, from: number, before: number): Promise<Probe | null> {
    const cut = await new CutFinder(this.cuttable).find(from, before);
    if (cut === null) return null;
    const dated = await dateCut(this.cuttable, neighbour, cut);
    const probe = { ...dated, ...instantsOf(dated, this.zone) };
    this.probes.splice(this.probes.indexOf(neighbour) + 1, 0, probe);
    checkOrder(this.probes);
    return probe;
  }
}

function checkOrder([first, ...rest]: readonly [Probe, ...Probe[]]): void {
  let newest = first;
  for (const probe of rest) {
    if (probe.latestMs < newest.earliestMs - DISORDER_MS) {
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
