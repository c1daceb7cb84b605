import { findExportSign } from '../../envelope/export-sign.js';
import { report, type Diagnosed } from '../../model/diagnostic.js';
import { detachString } from '../../support/detach.js';
import { msBetweenStamps } from '../../time/stamp.js';
import type { Draft } from '../shared/draft.js';
import { contentOf } from '../shared/line.js';
import type { Writer } from '../shared/writers.js';
import { checkEncoding } from './check-encoding.js';

const EXPORT_ADVICE = {
  document: 'The input is a JSON document. Pass all of it to parseKlogExport.',
  csv: 'The input is CSV. Read it with a CSV library, and pass its rows to parseKlogExport.',
};
const FALLS_OF_NEWEST_FIRST = 3;

/** Looks for signs that the input as a whole is not what this call reads. Each is reported once. */
export class InputChecks {
  private isAtStart = true;
  private isNewestFirst = false;

  check(draft: Draft, found: Diagnosed): void {
    const { stamp, writer } = draft.first;
    if (this.isAtStart) this.checkStart(draft, found);
    if (stamp !== null && !writer.trend.hasRisen && !this.isNewestFirst) this.checkTrend(stamp, writer, found);
  }

  private checkStart(draft: Draft, found: Diagnosed): void {
    const { first } = draft;
    if (first.offset === 0) checkEncoding(first.raw, found);
    this.isAtStart = draft.kind === 'text' && draft.format === 'blank';
    const sign = draft.kind === 'text' && first.envelope === null ? findExportSign(contentOf(first)) : null;
    if (sign !== null) report(found, 'export-file', EXPORT_ADVICE[sign]);
  }

  private checkTrend(stamp: string, { trend }: Writer, found: Diagnosed): void {
    if (stamp === trend.lastStamp) return;
    const gapMs = msBetweenStamps(trend.lastStamp, stamp) ?? 0;
    trend.lastStamp = detachString(stamp);
    trend.hasRisen = gapMs > 0;
    if (gapMs >= 0 || ++trend.falls < FALLS_OF_NEWEST_FIRST) return;
    this.isNewestFirst = true;
    report(
      found,
      'export-file',
      'The log runs newest first, which parts records from their lines. Pass all of it to parseKlogExport.',
    );
  }
}
