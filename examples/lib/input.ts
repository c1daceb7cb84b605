import { stat } from 'node:fs/promises';
import { parse as parseCsv } from 'csv-parse/sync';
import { parseKlogExport, parseKlogStream, toDate, type KlogEntry, type ParseOptions } from 'klog-parser';
import { readBytes, STDIN, withProgress } from './bytes.js';
import { findFiles } from './files.js';
import { findForm, type Form } from './form.js';
import { printable } from './terminal.js';

export { isGzip, readBytes, STDIN } from './bytes.js';

export interface ReadOptions extends ParseOptions {
  /** Leaves out the notice that a log is dated by its mtime. Its records still say so, with `yearFrom: 'reference'`. */
  readonly quiet?: boolean | undefined;
}

/** How far into a file to look for its year. */
const PROBED_ENTRIES = 20_000;

/** The files that were named or lie under a directory that was, or else standard input. */
export async function findInputs(args: readonly string[]): Promise<string[]> {
  if (args.length === 0 && process.stdin.isTTY) throw new Error('Name a log file, or pipe one in.');
  const files = await findFiles(args.length === 0 ? [STDIN] : args);
  if (files.length === 0) throw new Error(`There are no files in ${args.join(', ')}.`);
  return files;
}

/** The entries of each log in turn. */
export async function* readLogs(paths: readonly string[], options?: ReadOptions): AsyncIterable<KlogEntry> {
  for (const path of paths) yield* readLog(path, options);
}

/**
 * The entries of a file or of standard input, gzipped or not. A log or JSON rows are streamed; a JSON document, CSV or
 * a log that runs newest first is read whole. If the input fails, the error follows the entries that could be read.
 */
export async function* readLog(path: string, { quiet, ...given }: ReadOptions = {}): AsyncIterable<KlogEntry> {
  const stats = path === STDIN ? null : await stat(path);
  const isFile = stats?.isFile() === true;
  const { form, chunks } = await findForm(withProgress(readBytes(path), path), !isFile);

  // A pipe has no date of its own, and can be read only once.
  const needsDate = isFile && given.year === undefined && given.referenceDate === undefined;
  const shownDate = needsDate && form.kind === 'log' ? await findFirstDate(path) : null;
  const mtime = needsDate && shownDate === null ? stats.mtime : null;
  const options = { ...given, referenceDate: given.referenceDate ?? shownDate ?? mtime ?? undefined };

  let owesNotice = mtime !== null && !quiet;
  for await (const entry of form.kind === 'log' ? parseKlogStream(chunks, options) : readWhole(chunks, form, options)) {
    if (owesNotice && entry.timestamp?.yearFrom === 'reference') {
      console.error(`${printable(path)} shows no year, so it is dated by its mtime, ${mtime?.toISOString()}.`);
      owesNotice = false;
    }
    yield entry;
  }
}

async function* readWhole(chunks: AsyncIterable<Buffer>, form: Form, options: ParseOptions): AsyncIterable<KlogEntry> {
  const read: Buffer[] = [];
  const rows: object[] = [];
  const failures: unknown[] = [];
  try {
    for await (const chunk of chunks) read.push(chunk);
  } catch (error) {
    failures.push(error);
  }
  const bytes = Buffer.concat(read.splice(0));
  try {
    if (form.kind === 'csv') readCsv(bytes, form.header, (row) => rows.push(row));
  } catch (error) {
    failures.push(error);
  }
  yield* parseKlogExport(form.kind === 'csv' ? rows : bytes, options);
  if (failures.length > 0) throw failures[0];
}

function readCsv(bytes: Buffer, header: KlogEntry, onRow: (row: object) => void): void {
  parseCsv<object>(bytes, {
    bom: true,
    columns: true,
    from_line: header.lineNumber,
    // Spreadsheets write semicolons where the comma is the decimal mark.
    delimiter: /[,;\t]/.exec(header.message)?.[0] ?? ',',
    record_delimiter: ['\r\n', '\n'],
    relax_quotes: true,
    skip_empty_lines: true,
    on_record: (row) => void onRow(row),
  });
}

/** A stream cannot go back to date its first records, so look ahead for the year. */
async function findFirstDate(path: string): Promise<Date | null> {
  let count = 0;
  try {
    for await (const { timestamp } of parseKlogStream(readBytes(path))) {
      const date = timestamp && toDate(timestamp);
      if (date || ++count === PROBED_ENTRIES) return date;
    }
  } catch {
    // The real read meets the same error, after the entries before it.
  }
  return null;
}
