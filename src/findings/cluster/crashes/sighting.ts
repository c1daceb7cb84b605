import type { KlogEntry, KlogRecord, Timestamp } from '../../../index.js';
import { detachString } from '../../../support/detach.js';
import { firstLine } from '../../../support/first-line.js';
import { findClosingQuote } from '../../../syntax/go-string.js';
import { nonEmptyField } from '../../shared/text.js';
import { CRASH, ERROR_FIELD } from '../wording.js';
import { NO_STACK, readStack, type Stack } from './stack.js';

/** One crash. */
export interface Sighting {
  readonly kind: 'panic' | 'fatal' | 'exit' | 'recovered';
  readonly message: string;
  readonly stack: Stack;
  readonly timestamp: Timestamp | null;
}

/** The crash that an entry begins, if any. Only a record gives it a time. */
export function sightingOf(entry: KlogEntry): Sighting | null {
  return entry.kind === 'record' ? inRecord(entry) : inText(entry.message);
}

function inText(line: string): Sighting | null {
  if (line.startsWith(CRASH.bareError)) return sighting('exit', line.slice(CRASH.bareError.length), null);
  const prefix = CRASH.panic.exec(line)?.[0];
  if (prefix === undefined) return null;
  return sighting('panic', line.slice(prefix.length).trimEnd().replace(CRASH.thrownAgain, ''), null);
}

function inRecord(record: KlogRecord): Sighting | null {
  const { severity, message, timestamp } = record;
  if (severity === 'fatal') return sighting('fatal', message, timestamp, readStack(laterLines(message)));
  if (message.startsWith(CRASH.observed)) return observedPanic(record);
  const reason = exitReason(record);
  return reason === null ? null : sighting('exit', reason, timestamp);
}

function observedPanic(record: KlogRecord): Sighting | null {
  const { message, timestamp } = record;
  const rest = message.slice(CRASH.observed.length);
  if (rest.startsWith(': ')) {
    return sighting('recovered', withoutGoValue(firstLine(rest).slice(2)), timestamp, readStack(laterLines(rest)));
  }
  if (rest !== '') return null;
  const stack = readStack(nonEmptyField(record, CRASH.stackField) ?? '');
  return sighting('recovered', nonEmptyField(record, CRASH.panicField) ?? message, timestamp, stack);
}

function exitReason(record: KlogRecord): string | null {
  const { format, severity, message } = record;
  if (CRASH.commandFailed.includes(message)) return nonEmptyField(record, ERROR_FIELD);
  if (severity === 'error' && CRASH.leaseLost.test(message)) return nonEmptyField(record, ERROR_FIELD) ?? message;
  // Further down than the second line, it is the output of a command that the message quotes.
  const rest = format === 'printf' ? laterLines(message) : '';
  return rest.startsWith(CRASH.bareError) ? rest.slice(CRASH.bareError.length) : null;
}

/** A value that is no string is written twice, as `%#v (%v)`. The second may go on in the next line. */
function withoutGoValue(line: string): string {
  const valueEnd = endOfGoValue(line);
  if (!line.startsWith(' (', valueEnd) || !CRASH.goValue.test(line.slice(0, valueEnd))) return line;
  return line.slice(valueEnd + 2, line.endsWith(')') ? -1 : undefined);
}

/** The first space outside quotes and brackets. */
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

function sighting(kind: Sighting['kind'], reason: string, timestamp: Timestamp | null, stack = NO_STACK): Sighting {
  return { kind, message: detachString(firstLine(reason).trimEnd()), stack, timestamp };
}
