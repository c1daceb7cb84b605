import * as fc from 'fast-check';
import type { KlogRecord, WallClock } from '../index.js';
import { checkNumber, describe } from '../support/arguments.js';
import { callsInOrder } from './calls.js';
import { FORMS, type CollectedCall, type GeneratedForm } from './forms.js';
import { noise } from './noise.js';

/** The options of {@link klogLog}. */
export interface KlogLogOptions {
  /** The most records that a log may have. The default is 50. */
  readonly maxRecords?: number | undefined;
  /**
   * The form in which the log is written; `'json'` is klog's own JSON format. By default each log takes any one of
   * them.
   */
  readonly form?: 'plain' | 'json' | 'cri' | 'docker' | 'journald' | 'kubectl' | undefined;
  /**
   * The number of pods whose lines are interleaved, even inside a record. The default is 1. With more, the form is
   * `'kubectl'`.
   */
  readonly writers?: number | undefined;
  /**
   * Whether to add other loggers' lines and Go panics, and to split lines into parts in `'cri'` and `'docker'`. The
   * default is `false`.
   */
  readonly noisy?: boolean | undefined;
}

/** A log that {@link klogLog} generated, with what a correct reader should find in it. */
export interface GeneratedLog {
  /** The text of the log. */
  text: string;
  /**
   * The records that were written, in order. Later versions will add no property to them, so a test can compare them
   * whole.
   */
  records: Pick<KlogRecord, 'severity' | 'source' | 'message' | 'fields'>[];
  /** Where and when each of those records starts, in the same order. */
  starts: {
    /** The line of `text` on which the record starts, counted from 1. */
    lineNumber: number;
    /** The record's time, as it was logged. */
    clock: WallClock;
  }[];
}

interface PlannedCall extends CollectedCall {
  /** The lines of other loggers that its process writes just before it. */
  readonly noise: readonly string[];
  /** How many later calls start between two of its lines, on average. */
  readonly spread: number;
}

/**
 * Generates a log in time order, together with the records that went into it, so that a test can check your own tool's
 * answer.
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
export function klogLog(options?: KlogLogOptions): fc.Arbitrary<GeneratedLog> {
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

/**
 * Returns every line, with the record that it starts, if any. Records start in the order of the calls, and the lines of
 * one writer stay in order.
 */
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
