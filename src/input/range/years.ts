import { isRecord } from '../../model/entry.js';
import { MS_PER_DAY } from '../../model/timestamp.js';
import { nearestYear, wallMs } from '../../time/calendar.js';
import { parseKlog } from '../text.js';
import { CutFinder } from './cut-finder.js';
import type { Cut } from './cut.js';
import type { CuttableLog } from './cuttable.js';

/** A cut with the year that a parse of the whole log gives its record. */
export interface DatedCut extends Cut {
  readonly year: number;
}

/** Cuts that seem further apart than this might be more than half a year apart, so the log is read between them. */
const MAX_TRUSTED_GAP_MS = 30 * MS_PER_DAY;
const MAX_HALVINGS = 5;

/** Dates a log's cuts, from its first on; `null` if nothing gives a year. */
export async function dateCuts(cuttable: CuttableLog, cuts: readonly Cut[]): Promise<DatedCut[] | null> {
  const knownIndex = Math.max(
    0,
    cuts.findIndex(({ knownYear }) => knownYear !== null),
  );
  const cut = cuts[knownIndex];
  const year = cut?.knownYear ?? yearByReference(cuttable);
  if (cut === undefined || year === null) return null;

  const known = { ...cut, year };
  const earlier = await dateInTurn(cuttable, known, cuts.slice(0, knownIndex).reverse());
  return [...earlier.reverse(), known, ...(await dateInTurn(cuttable, known, cuts.slice(knownIndex + 1)))];
}

/** Dates a cut from one on either side of it, as the parser dates a record from its neighbour. */
export async function dateCut(
  cuttable: CuttableLog,
  neighbour: DatedCut,
  cut: Cut,
  halvings = MAX_HALVINGS,
): Promise<DatedCut> {
  if (cut.knownYear !== null) return { ...cut, year: cut.knownYear };
  const year = nearestYear(cut.timestamp, { ...neighbour.timestamp, year: neighbour.year });
  const gapMs = Math.abs(wallMs(year, cut.timestamp) - wallMs(neighbour.year, neighbour.timestamp));
  if (gapMs <= MAX_TRUSTED_GAP_MS || halvings === 0) return { ...cut, year };

  const halfway = Math.ceil((neighbour.start + cut.start) / 2);
  const middle = await new CutFinder(cuttable).find(halfway, Math.max(neighbour.start, cut.start));
  if (middle === null) return { ...cut, year };
  return dateCut(cuttable, await dateCut(cuttable, neighbour, middle, halvings - 1), cut, halvings - 1);
}

async function dateInTurn(cuttable: CuttableLog, known: DatedCut, cuts: readonly Cut[]): Promise<DatedCut[]> {
  const dated: DatedCut[] = [];
  for (const cut of cuts) dated.push(await dateCut(cuttable, dated.at(-1) ?? known, cut));
  return dated;
}

function yearByReference({ head, framing, options: { referenceDate, timeZone } }: CuttableLog): number | null {
  return parseKlog(head.first.raw, { ...framing, referenceDate, timeZone }).find(isRecord)?.timestamp.year ?? null;
}
