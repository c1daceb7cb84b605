import { isRecord, type KlogEntry, type Timestamp } from '../../index.js';
import { firstLine } from '../../support/strings.js';
import { referenceField } from '../shared/reference-field.js';
import { anyOf, nonEmptyField } from '../shared/text.js';
import { ERROR_FIELD, LEASE, LEASE_LINES } from './wording.js';

/** One record of client-go's leader election. */
export interface LeaseLine {
  readonly kind: (typeof LEASE_LINES)[number][0];
  /** The lease's name; `null` if neither the line nor a URL in it gives one. */
  readonly lease: string | null;
  /** The `err` field, or the message if there is no such field. */
  readonly error: string;
  readonly timestamp: Timestamp;
}

/** Most records are not about a lease, and one joined pattern rules them out faster than many. */
export const ANY_LEASE_LINE = /* @__PURE__ */ anyOf(/* @__PURE__ */ LEASE_LINES.map(([, wording]) => wording));

export function leaseLine(entry: KlogEntry): LeaseLine | null {
  if (!isRecord(entry) || !ANY_LEASE_LINE.test(entry.message)) return null;
  const { message, timestamp } = entry;
  const lock = referenceField(entry, LEASE.field);
  if (message === LEASE.ambiguous && lock === null) return null;
  const error = nonEmptyField(entry, ERROR_FIELD) ?? message;
  for (const [kind, wording] of LEASE_LINES) {
    const match = wording.exec(message);
    if (match === null) continue;
    if (kind === 'lost' && firstLine(error).trimEnd().endsWith(LEASE.shutdown)) return null;
    return { kind, lease: match[1] ?? lock ?? leaseInUrl(error), error, timestamp };
  }
  return null;
}

function leaseInUrl(error: string): string | null {
  return LEASE.url.exec(error)?.slice(1).join('/') ?? null;
}
