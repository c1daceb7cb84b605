import type { ParseOptions } from '../../parse/options.js';
import type { Cut } from './cut.js';

/** Bytes that can be parsed alone. Plain JSON, so it can go to a worker. Positions in its entries count from `start`. */
export interface KlogRange {
  /** The first byte. */
  readonly start: number;
  /** The byte after the last. */
  readonly end: number;
  /**
   * Spread these last over your own options: they carry the year across New Year. Evidence far from the cuts is never
   * read, so give `year` for a log that shows it only in its Traces.
   */
  readonly options: Pick<ParseOptions, 'year' | 'timeZone' | 'collapsed'>;
}

/** `cut` is `null` in a log with no record. */
export function toRange(cut: (Cut & { readonly year?: number }) | null, end: number, given: ParseOptions): KlogRange {
  const { timeZone, collapsed } = given;
  // The option would overrule what each later record states.
  const year = cut?.statesYear === true && given.year === undefined ? undefined : (cut?.year ?? given.year);
  return {
    start: cut?.start ?? 0,
    end,
    options: {
      ...(year !== undefined && { year }),
      ...(timeZone !== undefined && { timeZone }),
      ...(collapsed !== undefined && { collapsed }),
    },
  };
}
