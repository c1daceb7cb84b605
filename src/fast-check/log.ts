import * as fc from 'fast-check';
import type { KlogRecord } from '../index.js';
import { checkNumber, describe } from '../support/arguments.js';
import { callsInOrder } from './calls.js';
import { FORMS } from './forms.js';

/**
 * A log in time order, with the records that went into it: the answer key for a test of your own tool.
 *
 * @example
 * ```ts
 * const countErrors = (log: string) => parseKlog(log).filter(({ severity }) => severity === 'error').length;
 * fc.assert(
 *   fc.property(klogLog(), ({ text, records }) => {
 *     return countErrors(text) === records.filter(({ severity }) => severity === 'error').length;
 *   }),
 * );
 * ```
 *
 * @throws RangeError for an unknown `form`, or a `maxRecords` that is not a whole number.
 */
export function klogLog(options?: {
  /** Default: 50. */
  readonly maxRecords?: number | undefined;
  /** Default: any one of these for each log. `'json'` is klog's own JSON format. */
  readonly form?: 'plain' | 'json' | 'cri' | 'docker' | 'journald' | 'kubectl' | undefined;
}): fc.Arbitrary<{ text: string; records: Pick<KlogRecord, 'severity' | 'source' | 'message' | 'fields'>[] }> {
  const { maxRecords = 50, form } = options ?? {};
  checkNumber('maxRecords', maxRecords, 'a whole number from 0', (value) => Number.isInteger(value) && value >= 0);
  if (form !== undefined && !Object.hasOwn(FORMS, form)) {
    throw new RangeError(`form must be one of ${Object.keys(FORMS).join(', ')}, but got ${describe(form)}.`);
  }
  const forms = form === undefined ? Object.values(FORMS) : [FORMS[form]];
  return fc.tuple(callsInOrder(maxRecords), fc.constantFrom(...forms)).map(([calls, write]) => {
    const written = calls.map(write);
    return {
      text: written.map(({ text }) => text).join(''),
      records: written.map(({ record: { severity, source, message, fields } }) => ({
        severity,
        source,
        message,
        fields,
      })),
    };
  });
}
