import { once } from 'node:events';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { formatClock, type Timestamp } from 'klog-parser';

/** Spells out control characters, so that a log cannot move the cursor, recolour the terminal or reorder text. */
export function printable(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

const STATUS_EVERY_MS = 500;
let nextStatusAtMs = performance.now() + STATUS_EVERY_MS;
let showsStatus = false;
let hasWarned = false;

/** Shows progress on a terminal, once the script has run for a while. The next output replaces it. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY || performance.now() < nextStatusAtMs) return;
  process.stderr.write(`\r\x1b[K${printable(text).slice(0, (process.stderr.columns || 80) - 1)}`);
  nextStatusAtMs = performance.now() + STATUS_EVERY_MS;
  showsStatus = true;
}

function clearStatus(): void {
  if (showsStatus) process.stderr.write('\r\x1b[K');
  showsStatus = false;
}

/** Writes a line to standard error. */
export function note(text: string): void {
  clearStatus();
  console.error(printable(text));
}

export function warn(problem: string): void {
  note(`Warning: ${problem}`);
  hasWarned = true;
}

/** The error for an input without records. It has no message if a warning has already said why. */
export function noRecordsError(where = ''): Error {
  return new Error(hasWarned ? '' : `No klog records found${where}.`);
}

/** Writes to standard output, and waits if the reader is behind. */
export async function write(text: string): Promise<void> {
  if (process.stdout.isTTY) clearStatus();
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

export function printLines(lines: readonly string[]): Promise<void> {
  return write(lines.map((line) => `${printable(line)}\n`).join(''));
}

type Flags = NonNullable<ParseArgsConfig['options']>;
type Values<Options extends Flags> = ReturnType<typeof parseArgs<{ options: Options }>>['values'];

/**
 * Runs a script on its paths and flags, or prints its usage for `--help`. It ends quietly when its reader does, as with
 * `| head`, and with one line on an error.
 */
export function main<const Options extends Flags>(
  usage: string,
  options: Options,
  script: (paths: string[], flags: Values<Options>) => Promise<void>,
): void {
  const fail = (error: NodeJS.ErrnoException): never => {
    clearStatus();
    const where = error.path === undefined || error.message.includes(error.path) ? '' : `${error.path}: `;
    if (error.code !== 'EPIPE' && error.message !== '') console.error(printable(where + error.message));
    process.exit(error.code === 'EPIPE' ? 0 : 1);
  };
  const run = async (): Promise<void> => {
    const flags: Flags = { ...options, help: { type: 'boolean', short: 'h' } };
    const { values, positionals } = parseArgs({ options: flags, allowPositionals: true });
    await ('help' in values ? write(`${usage}\n`) : script(positionals, values as Values<Options>));
    clearStatus();
  };
  process.stdout.on('error', fail);
  run().catch(fail);
}

/** `04:55:21`, as logged. */
export function clock(time: Timestamp): string {
  return formatClock(time).slice('mm-dd '.length, -'.ffffff'.length);
}

/** `2026-04-28 04:55:21.000100`, as logged, or `04-28 04:55:21.000100` without a year. */
export function exactTime(time: Timestamp): string {
  return time.year === null ? formatClock(time) : `${time.year}-${formatClock(time)}`;
}

/** The same in whole seconds. */
export function dateAndClock(time: Timestamp): string {
  return exactTime(time).slice(0, -'.ffffff'.length);
}

export function seconds(durationMs: number): string {
  return `${(durationMs / 1000).toFixed(1)} s`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
