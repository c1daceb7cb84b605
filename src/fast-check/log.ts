import * as fc from 'fast-check';
import type { KlogRecord, WallClock } from '../index.js';
import { checkNumber, describe } from '../support/arguments.js';
import { callsInOrder } from './calls.js';
import { FORMS, type CollectedCall, type GeneratedForm } from './forms.js';
import { noise } from './noise.js';

interface PlannedCall extends CollectedCall {
  /** Other lines that its writer puts before it. */
  readonly noise: readonly string[];
  /** How many later calls start between two of its lines, on average. */
  readonly spread: number;
}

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
 * @throws RangeError for an unknown `form`, a count that is not a whole number, or several `writers` in another form
 * than `'kubectl'`.
 */
export function klogLog(options?: {
  /** Default: 50. */
  readonly maxRecords?: number | undefined;
  /** Default: any one of these for each log. `'json'` is klog's own JSON format. */
  readonly form?: 'plain' | 'json' | 'cri' | 'docker' | 'journald' | 'kubectl' | undefined;
  /** How many pods' lines interleave, even inside a record. Over 1, the form is `'kubectl'`. Default: 1. */
  readonly writers?: number | undefined;
  /**
   * Mixes in other loggers' lines and Go panics, and in `'cri'` and `'docker'` splits lines into parts. Default: false.
   */
  readonly noisy?: boolean | undefined;
}): fc.Arbitrary<{
  text: string;
  /** These gain no property, since tests compare them whole. */
  records: Pick<KlogRecord, 'severity' | 'source' | 'message' | 'fields'>[];
  /** For each record, the line of `text` on which it starts, and its time as logged. */
  starts: { lineNumber: number; clock: WallClock }[];
}> {
  const { maxRecords = 50, writers = 1, noisy = false, form = writers > 1 ? 'kubectl' : undefined } = options ?? {};
  checkNumber('maxRecords', maxRecords, 'a whole number from 0', (value) => Number.isInteger(value) && value >= 0);
  checkNumber('writers', writers, 'a whole number from 1', (value) => Number.isInteger(value) && value >= 1);
  if (form !== undefined && !Object.hasOwn(FORMS, form)) {
    throw new RangeError(`form must be one of ${Object.keys(FORMS).join(', ')}, but got ${describe(form)}.`);
  }
  if (writers > 1 && form !== 'kubectl') {
    throw new RangeError(`Only the kubectl form names several writers, but form is ${describe(form)}. Leave it out.`);
  }
  const plan = fc.record({
    writer: fc.nat(writers - 1),
    spread: writers > 1 ? fc.constantFrom(0, 0.4, 1, 2.5) : fc.constant(0),
    noise: noisy ? noise() : fc.constant([]),
    partLength: noisy ? fc.oneof(fc.constant(Infinity), fc.integer({ min: 1, max: 80 })) : fc.constant(Infinity),
  });
  const forms: GeneratedForm[] = form === undefined ? Object.values(FORMS) : [FORMS[form]];
  return fc.tuple(callsInOrder(maxRecords, plan), fc.constantFrom(...forms)).map(([calls, form]) => {
    const lines = interleave(calls, form);
    const started = lines.flatMap(({ record }, index) => (record === null ? [] : { record, lineNumber: index + 1 }));
    return {
      text: lines.map(({ text }) => `${text}\n`).join(''),
      records: started.map(({ record: { severity, source, message, fields } }) => ({
        severity,
        source,
        message,
        fields,
      })),
      starts: started.map(({ record, lineNumber }) => ({ lineNumber, clock: clockOf(record.timestamp) })),
    };
  });
}

/** Every line, with the record that it starts. Records start in the calls' order, and each writer keeps its own. */
function interleave(calls: readonly PlannedCall[], form: GeneratedForm): { text: string; record: KlogRecord | null }[] {
  const lines = calls.flatMap((call, turn) => {
    const { text, record } = form.write(call);
    const wrap = (lines: readonly string[]): string[] => lines.flatMap((line) => form.wrap(line, call));
    const own = wrap(text.split('\n').slice(0, -1));
    const upcoming = calls.slice(turn + 1, turn + 2 + own.length * call.spread);
    const nextOwn = upcoming.findIndex(({ writer }) => writer === call.writer);
    const maxDelay = nextOwn < 0 ? Infinity : nextOwn + 1;
    return [
      ...wrap(call.noise).map((text) => ({ text, record: null, turn })),
      ...own.map((text, index) => ({
        text,
        record: index === 0 ? record : null,
        turn: turn + Math.min(index * call.spread, maxDelay),
      })),
    ];
  });
  // The sort is stable, so in one turn the earlier call's lines come first.
  return lines.sort((a, b) => a.turn - b.turn);
}

function clockOf({ month, day, hour, minute, second, microsecond }: WallClock): WallClock {
  return { month, day, hour, minute, second, microsecond };
}
