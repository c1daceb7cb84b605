import type { Trace, TraceFields, TraceStep } from '../model/trace.js';
import { describe } from '../support/arguments.js';
import { MONTH_NAMES } from '../syntax/trace/head.js';
import { holdsRecord } from './forgery.js';
import { quote } from './quote.js';
import { formatTimeOfDay, formatDuration, pad } from './time.js';

const CLOCK = /^\d\d:\d\d:\d\d\.\d{3}$/;

/** Writes a Trace block in the newest form that can hold it. */
export function formatTrace(trace: Trace): string {
  const { id, start, steps } = trace;
  if (id !== null && !/^\d{1,20}$/.test(id)) {
    throw new RangeError(`A trace's id must be digits or null, but got ${describe(id)}.`);
  }
  if (start.year === null) throw new RangeError("A trace's start is printed with its year, so it must be dated.");
  const isNested = id !== null && start.microsecond % 1000 === 0 && steps.every(({ clock }) => clock !== null);
  const total = formatDuration(trace.durationMs);
  const lines = isNested ? nestedLines(trace, pad(start.year, 4)) : bracketedLines(trace, pad(start.year, 4));
  const marker = id === null ? '' : `Trace[${id}]: `;
  const text = [...guard(lines), `[${total}] [${total}] END`].map((line) => marker + line).join('\n');
  return id === null ? `Trace ${text}` : text;
}

/** Writes the lines in the form of Kubernetes 1.19 and later. */
function nestedLines({ name, fields, start, durationMs, steps }: Trace, year: string): string[] {
  const started = `${pad(start.day)}-${MONTH_NAMES[start.month - 1] ?? ''}-${year} ${formatTimeOfDay(start).slice(0, -3)}`;
  const head = `${quote(name)}${formatFields(fields)} (${started}) (total time: ${Math.trunc(durationMs)}ms):`;
  return [head, ...steps.flatMap((step) => nestedStepLines(step, ''))];
}

function nestedStepLines({ kind, name, fields, durationMs, clock, steps }: TraceStep, indent: string): string[] {
  if (!CLOCK.test(clock ?? '')) {
    throw new RangeError(`A step's clock must be like '04:55:47.285', but got ${describe(clock)}.`);
  }
  const text = `${quote(name)}${formatFields(fields)} ${Math.trunc(durationMs)}ms (${clock ?? ''})`;
  if (kind === 'step') return [`${indent}---${text}`];
  const lines = [`${indent}[${text}`, ...steps.flatMap((step) => nestedStepLines(step, `${indent} `))];
  return [...lines.slice(0, -1), `${lines.at(-1) ?? ''}]`];
}

/** Writes the lines in one of the older forms, whose steps have no clock. */
function bracketedLines({ id, name, fields, start, durationMs, steps }: Trace, year: string): string[] {
  const started = `${year}-${pad(start.month)}-${pad(start.day)} ${formatTimeOfDay(start)} +0000 UTC`;
  const timing =
    id === null ? `(started ${started})` : `(started: ${started}) (total time: ${formatDuration(durationMs)})`;
  let sinceStartMs = 0;
  const stepLines = steps.map((step) => {
    sinceStartMs += step.durationMs;
    const brackets = `[${formatDuration(sinceStartMs)}] [${formatDuration(step.durationMs)}]`;
    return `${brackets} ${step.name}${formatFields(step.fields)}`;
  });
  return [`${quote(name)}${formatFields(fields)} ${timing}:`, ...stepLines];
}

function formatFields(fields: TraceFields): string {
  const pairs = Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : `${key}:${value}`));
  return pairs.length === 0 ? '' : ` ${pairs.join(',')}`;
}

/**
 * Go writes a trace's values without escapes. If a line break in one could end the block or start a record, all line
 * breaks are written as `\n` and `\r`.
 */
function guard(lines: readonly string[]): readonly string[] {
  const isRisky = lines.some((line) => holdsRecord(line) || (line.includes('\n') && line.includes('] END')));
  return isRisky ? lines.map((line) => line.replaceAll('\n', '\\n').replaceAll('\r', '\\r')) : lines;
}
