import { report, type Diagnosed } from '../../model/diagnostic.js';
import { detachString } from '../../support/detach.js';
import { findEncodingFault } from '../../syntax/encoding.js';
import { msBetweenStamps } from '../../time/stamp.js';
import type { Draft } from '../shared/draft.js';
import type { Writer } from '../shared/writers.js';

/** A stream cannot wait for the majority, so it asks for this many falls before any rise. */
const MIN_FALLS = 3;

/** Looks for signs that the input as a whole is not what this call reads. Each is reported once. */
export class InputChecks {
  private isNewestFirst = false;

  check({ first }: Draft, found: Diagnosed): void {
    const { stamp, writer } = first;
    const fault = first.offset === 0 ? findEncodingFault(first.raw) : null;
    if (fault !== null) report(found, fault.code, fault.message);
    if (stamp !== null && writer.trend.rises === 0 && !this.isNewestFirst) this.checkTrend(stamp, writer, found);
  }

  private checkTrend(stamp: string, writer: Writer, found: Diagnosed): void {
    if (stamp === writer.lastStamp) return;
    writer.trend.add(msBetweenStamps(writer.lastStamp, stamp));
    writer.lastStamp = detachString(stamp);
    this.isNewestFirst = writer.trend.isNewestFirst(MIN_FALLS);
    if (!this.isNewestFirst) return;
    const advice = 'Pass all of it to parseKlogExport.';
    report(found, 'export-file', `The log runs newest first, which parts records from their lines. ${advice}`);
  }
}
