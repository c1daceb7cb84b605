import { findCsvDelimiter, findForm } from '../envelope/form.js';
import { createParser, isRecord, parseKlog, parseKlogExport } from '../index.js';
import type { Diagnostic, KlogEntry, KlogParser, ParseOptions } from '../index.js';
import { isNewestFirst } from '../input/export/order.js';
import { Decoder } from '../parse/decode/decoder.js';
import { firstLine } from '../support/first-line.js';
import { findEncodingFault } from '../syntax/encoding.js';

type ParseCsv = (text: string, format: { readonly delimiter: string }) => readonly object[];

/** How far into a file its year is looked for. */
const MAX_HEAD_LENGTH = 2 ** 20;
/** Enough to show which way a log runs. */
const DIRECTION_LINES = 200;
/** An export takes several times its size in memory. */
const MAX_EXPORT_LENGTH = 2 ** 28;

const EXPORT_TOO_LONG: Diagnostic = {
  code: 'export-file',
  message:
    `The export has over ${MAX_EXPORT_LENGTH} characters, which is too many to read whole. ` +
    'Export it as JSON lines, oldest first, or in parts.',
};

/** A text entry that stands for what could not be read after the entry `before`. */
export function toNotice(diagnostic: Diagnostic, before?: KlogEntry): KlogEntry {
  const [blank] = parseKlog('\n') as [KlogEntry];
  const lineNumber = before === undefined ? 1 : before.lineNumber + before.raw.split('\n').length - 1;
  const offset = before === undefined ? 0 : before.offset + before.raw.length;
  return { ...blank, format: 'unknown', diagnostics: [{ ...diagnostic }], lineNumber, offset, raw: '' };
}

/** A push parser for any file. It holds the file's head back until that has shown how to read it, and its year. */
export class FileParser {
  /** A file that is `'refused'` need not be read further. */
  mode: 'head' | 'stream' | 'whole' | 'refused' = 'head';
  /** Whether the entries' line numbers are the file's. */
  keepsLines = true;
  private readonly decoder = new Decoder();
  private parser: KlogParser;
  /** What is held back: the head and its entries, or all of an export. */
  private text = '';
  private entries: KlogEntry[] = [];
  private showsYear = false;

  /** `needsYear` says that the options give none, apart from the file's mtime. */
  constructor(
    private readonly options: ParseOptions,
    private readonly needsYear: boolean,
    private readonly parseCsv: ParseCsv | undefined,
  ) {
    // Any record may show the year, whether or not it is wanted.
    this.parser = createParser({ ...options, where: undefined });
  }

  readonly push = (bytes: Uint8Array): KlogEntry[] => {
    const text = this.decoder.decode(bytes);
    if (this.mode === 'stream') return this.parser.push(text);
    this.text += text;
    if (this.mode === 'whole') return this.text.length > MAX_EXPORT_LENGTH ? this.refuse(EXPORT_TOO_LONG) : [];

    const entries = this.parser.push(text);
    this.entries = this.entries.concat(entries);
    this.showsYear ||= entries.some(hasShownYear);
    const isEnough = (this.showsYear || !this.needsYear) && this.entries.length >= DIRECTION_LINES;
    return isEnough || this.text.length >= MAX_HEAD_LENGTH ? this.endHead() : [];
  };

  /** A live pipe may never fill the head. */
  readonly flush = (): KlogEntry[] => (this.mode === 'head' && this.entries.length > 0 ? this.endHead() : []);

  readonly end = (): KlogEntry[] => {
    const rest = this.decoder.end();
    if (this.mode === 'stream') return this.parser.push(rest).concat(this.parser.end());
    this.text += rest;
    if (this.mode === 'head') this.entries = this.entries.concat(this.parser.push(rest), this.parser.end());
    const head = this.mode === 'head' ? this.endHead(true) : [];
    return this.mode === 'whole' ? this.parseWhole() : head;
  };

  private endHead(isLast = false): KlogEntry[] {
    const { text, entries, options } = this;
    const fault = findEncodingFault(text);
    if (fault?.code === 'compressed-input') return this.refuse(fault);
    this.entries = [];
    this.mode = this.isExport(entries) ? 'whole' : 'stream';
    if (this.mode === 'whole') return [];

    this.text = '';
    const first = entries.find(isRecord);
    const isYearLate = this.needsYear && first !== undefined && !hasShownYear(first) && entries.some(hasShownYear);
    if (!isYearLate && options.where === undefined) return entries;
    if (isLast) return parseKlog(text, options);
    // A stream cannot go back to date its first records, so it starts again, from the time that they turn out to have.
    const after = isYearLate
      ? parseKlog(text, { ...options, where: undefined }).find(isRecord)?.timestamp
      : options.after;
    this.parser = createParser({ ...options, after });
    return this.parser.push(text);
  }

  private isExport(head: readonly KlogEntry[]): boolean {
    const { form } = findForm(this.text);
    if (form === 'csv') return this.parseCsv !== undefined;
    // A log may start with JSON, but no document has a bare record in it.
    if (form === 'document' && !head.some((entry) => isRecord(entry) && entry.envelope === null)) return true;
    return isNewestFirst(this.text.split('\n', DIRECTION_LINES));
  }

  private parseWhole(): KlogEntry[] {
    const { text, options, parseCsv } = this;
    const { form, start } = findForm(text);
    const csv = form === 'csv' ? text.slice(start).replace(/^\ufeff/, '') : null;
    const rows = csv === null ? null : parseCsv?.(csv, { delimiter: findCsvDelimiter(firstLine(csv)) ?? ',' });
    const entries = parseKlogExport(rows ?? text, options);
    this.keepsLines = entries.every(({ raw, offset }) => text.startsWith(firstLine(raw), offset));
    return entries;
  }

  private refuse(diagnostic: Diagnostic): KlogEntry[] {
    this.mode = 'refused';
    return [toNotice(diagnostic)];
  }
}

function hasShownYear({ timestamp }: KlogEntry): boolean {
  return timestamp !== null && timestamp.year !== null && timestamp.yearFrom !== 'reference';
}
