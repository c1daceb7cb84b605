import { isRecord, type KlogEntry, type KlogRecord, type TextEntry, type Timestamp } from '../../../index.js';
import { errorField } from '../../../reducers/summaries/error-cause.js';
import { detachString, firstLine } from '../../../support/strings.js';
import { findForeignSign } from '../../../syntax/foreign.js';
import { findClosingQuote } from '../../../syntax/go-string.js';
import { timestampOfStamp } from '../../../time/stamp.js';
import type { Evidence } from '../../shared/evidence.js';
import { nonEmptyField } from '../../shared/text.js';
import { CRASH } from '../wording.js';
import { NO_STACK, readStack, type Stack } from './stack.js';

/** One crash. */
export interface CrashEvent {
  readonly kind: 'panic' | 'fatal' | 'exit' | 'recovered';
  readonly message: string;
  readonly stack: Stack;
  readonly timestamp: Timestamp | null;
  /** Where it was read. Only triage keeps this. */
  readonly evidence: Evidence | null;
}

/** An entry, and the crashes that it may begin. */
export interface CrashInput {
  readonly entry: KlogEntry;
  readonly crash: CrashEvent | null;
  /** An `Error: ` line, which is a crash only if the records around it show that the process ended. */
  readonly errorLine: CrashEvent | null;
}

export function crashInputOf(entry: KlogEntry): CrashInput {
  return { entry, crash: crashEvent(entry), errorLine: errorLine(entry) };
}

function crashEvent(entry: KlogEntry): CrashEvent | null {
  if (!isRecord(entry)) return entry.format === 'go-panic' ? panicEvent(entry) : null;
  const { severity, message, timestamp } = entry;
  if (severity === 'fatal') {
    const error = errorField(entry);
    const reason = error === null ? message : `${message}: ${error}`;
    return toEvent('fatal', reason, timestamp, readStack(laterLines(message)));
  }
  if (message.startsWith(CRASH.observed)) return observedPanic(entry);
  if (severity === 'info') return null;
  if (CRASH.leaseLost.test(message) || CRASH.exiting.test(message)) {
    return toEvent('exit', errorField(entry) ?? message, timestamp);
  }
  const reason = CRASH.lastErrors.includes(message) ? errorField(entry) : null;
  return reason === null ? null : toEvent('exit', reason, timestamp);
}

/**
 * Reads the `Error: ` line that cobra prints when a command fails. It has no header, so it may be parsed as the second
 * line of the record before it. Further down in a message, such a line is quoted output.
 */
function errorLine({ kind, format, severity, message, timestamp }: KlogEntry): CrashEvent | null {
  const text = kind === 'text' ? message : format === 'printf' && severity !== 'fatal' ? laterLines(message) : '';
  return text.startsWith(CRASH.bareError) ? toEvent('exit', text.slice(CRASH.bareError.length), timestamp) : null;
}

/**
 * Every line of a panic has the format `go-panic`, but only the first starts with a prefix such as `panic: `. An
 * indented prefix belongs to the same panic.
 */
function panicEvent({ message, envelope }: TextEntry): CrashEvent | null {
  if (message.startsWith(CRASH.preface) || findForeignSign(message)?.format !== 'go-panic') return null;
  const reason = message.replace(CRASH.panicPrefix, '').trimEnd().replace(CRASH.thrownAgain, '');
  return toEvent('panic', reason, timestampOfStamp(envelope?.time ?? '', 'envelope'));
}

function observedPanic(record: KlogRecord): CrashEvent | null {
  const { message, timestamp } = record;
  const rest = message.slice(CRASH.observed.length);
  if (rest.startsWith(': ')) {
    return toEvent('recovered', withoutGoValue(firstLine(rest).slice(2)), timestamp, readStack(laterLines(rest)));
  }
  if (rest !== '') return null;
  const stack = readStack(nonEmptyField(record, CRASH.stackField) ?? '');
  return toEvent('recovered', nonEmptyField(record, CRASH.panicField) ?? message, timestamp, stack);
}

/**
 * A panic's value that is not a string is written twice, as `%#v (%v)`. This keeps the second form, which may continue
 * on the next line.
 */
function withoutGoValue(line: string): string {
  const valueEnd = endOfGoValue(line);
  if (!line.startsWith(' (', valueEnd) || !CRASH.goValue.test(line.slice(0, valueEnd))) return line;
  return line.slice(valueEnd + 2, line.endsWith(')') ? -1 : undefined);
}

/** Returns the index of the first space outside quotes and brackets. */
function endOfGoValue(line: string): number {
  for (let at = 0, depth = 0; at < line.length; at++) {
    const character = line.charAt(at);
    if (character === ' ' && depth === 0) return at;
    if (character === '"') at = findClosingQuote(line, at, line.length);
    else if ('{(['.includes(character)) depth++;
    else if ('})]'.includes(character)) depth--;
    if (at < 0) break;
  }
  return line.length;
}

function laterLines(text: string): string {
  const lineBreak = text.indexOf('\n');
  return lineBreak < 0 ? '' : text.slice(lineBreak + 1);
}

function toEvent(kind: CrashEvent['kind'], reason: string, timestamp: Timestamp | null, stack = NO_STACK): CrashEvent {
  return { kind, message: detachString(firstLine(reason).trimEnd()), stack, timestamp, evidence: null };
}
