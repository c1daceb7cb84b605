import { NO_DIAGNOSTICS, report, type Diagnosed } from '../../model/diagnostic.js';
import { setField, type Json } from '../../model/fields.js';
import type { Marks } from '../../model/token.js';

/** Where a scanner's findings go. */
export interface PayloadSink {
  readonly marks: Marks;
  readonly keepsFields: boolean;
}

export const KEEP: PayloadSink = { marks: null, keepsFields: true };
/** A sink for callers that only ask whether text is a structured call, and what it leaves open. */
export const DISCARD: PayloadSink = { marks: null, keepsFields: false };

/** The message and fields of a structured call, as far as they have been read. */
export interface Payload extends Diagnosed {
  message: string;
  readonly fields: Record<string, Json>;
  /** What the text leaves open, which later lines may close. */
  unclosed: 'block' | 'bracket' | null;
}

export function createPayload(message: string): Payload {
  return { message, fields: {}, diagnostics: NO_DIAGNOSTICS, unclosed: null };
}

export function addField(payload: Payload, key: string, value: Json): void {
  if (Object.hasOwn(payload.fields, key)) {
    report(payload, 'duplicate-key', 'A key occurs more than once. The last value is kept; `raw` has the others.');
  }
  setField(payload.fields, key, value);
}

export function reportUnterminated(payload: Payload, what: string): void {
  report(payload, 'unterminated-value', `A value's ${what} is never closed, so the record was probably truncated.`);
}
