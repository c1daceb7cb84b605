import { setTimeout as sleep } from 'node:timers/promises';
import { elapsedMs, isRecord, parseKlog, type KlogEntry } from 'klog-parser';

/** A `'log'` can be streamed. The others must be read whole, since their oldest line may come last. */
export type Form = { readonly kind: 'log' | 'export' } | { readonly kind: 'csv'; readonly header: KlogEntry };

/** Enough for the library to see that it has an export. */
export const HEAD_BYTES = 128 * 1024;
const MAX_LEADING_NOTES = 10;
/** A live pipe may never fill the head. */
const MAX_SILENCE_MS = 300;

/** Judges an input by its start. `chunks` is all of it again, and fails where the input does. */
export async function findForm(
  source: AsyncIterableIterator<Buffer>,
  isLive: boolean,
): Promise<{ form: Form; chunks: AsyncIterable<Buffer> }> {
  const head: Buffer[] = [];
  let next = source.next();
  for (let bytes = 0; bytes < HEAD_BYTES; next = source.next()) {
    const silence = isLive && head.length > 0 ? [sleep(MAX_SILENCE_MS, null, { ref: false })] : [];
    const result = await Promise.race([next.catch(() => null), ...silence]);
    if (result === null || result.done) break;
    head.push(result.value);
    bytes += result.value.length;
  }
  // The failure is thrown below, after the chunks that came before it.
  next.catch(() => {});
  async function* chunks(): AsyncIterable<Buffer> {
    try {
      yield* head;
      const result = await next;
      if (!result.done) yield result.value;
      yield* source;
    } finally {
      source.return?.().catch(() => {});
    }
  }
  return { form: formOf(parseKlog(Buffer.concat(head))), chunks: chunks() };
}

export function formOf(entries: readonly KlogEntry[]): Form {
  const records = entries.filter(isRecord);
  // The library judges the first line only, and a title or a prompt may stand before it.
  const leading = entries.slice(0, MAX_LEADING_NOTES).filter(({ offset }) => offset < (records[0]?.offset ?? Infinity));
  const start = leading.find(({ raw }) => parseKlog(raw).some(isExportSign));
  if (start !== undefined && !/^\s*[[{]/.test(start.message)) return { kind: 'csv', header: start };
  const isDocument = start !== undefined && records.length === 0;
  const times = records.map(({ timestamp }) => timestamp);
  const trend = times.reduce((sum, time, index) => sum + Math.sign(elapsedMs(times[index - 1] ?? time, time)), 0);
  return { kind: isDocument || trend < 0 || entries.some(isExportSign) ? 'export' : 'log' };
}

function isExportSign({ diagnostics }: KlogEntry): boolean {
  return diagnostics.some(({ code }) => code === 'export-file');
}
