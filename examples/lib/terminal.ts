import { once } from 'node:events';
import type { Timestamp } from 'klog-parser';

/** Spells out control characters, so that a log cannot move the cursor, recolour the terminal or reorder text. */
export function printable(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/** Writes to standard output, and waits if the reader is behind. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

export function printLines(lines: readonly string[]): Promise<void> {
  return write(lines.map((line) => `${printable(line)}\n`).join(''));
}

/**
 * Runs a script on its arguments. It ends quietly when its reader does, as with `| head`, and with one line
 * on an error.
 */
export function main(script: (args: string[]) => Promise<void>): void {
  const fail = (error: NodeJS.ErrnoException): never => {
    const where = error.path === undefined || error.message.includes(error.path) ? '' : `${error.path}: `;
    if (error.code !== 'EPIPE') console.error(printable(where + error.message));
    process.exit(error.code === 'EPIPE' ? 0 : 1);
  };
  process.stdout.on('error', fail);
  script(process.argv.slice(2)).catch(fail);
}

/** `04:55:21`, as logged. */
export function clock({ hour, minute, second }: Timestamp): string {
  return [hour, minute, second].map((part) => String(part).padStart(2, '0')).join(':');
}

/** `04-28 04:55:21.000100`, as logged. */
export function exactTime(time: Timestamp): string {
  return `${dateAndClock(time).slice(-'mm-dd hh:mm:ss'.length)}.${String(time.microsecond).padStart(6, '0')}`;
}

/** `2026-04-28 04:55:21`, as logged, or `04-28 04:55:21` without a year. */
export function dateAndClock(time: Timestamp): string {
  const date = [time.year ?? [], time.month, time.day].flat().map((part) => String(part).padStart(2, '0'));
  return `${date.join('-')} ${clock(time)}`;
}

export function seconds(durationMs: number): string {
  return `${(durationMs / 1000).toFixed(1)} s`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
