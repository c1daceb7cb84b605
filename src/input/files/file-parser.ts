import { findCsvDelimiter, findForm } from '../../envelope/form.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { KlogEntry } from '../../model/entry.js';
import { YEAR_10000_EPOCH_MS } from '../../model/timestamp.js';
import { Decoder } from '../../parse/decode/decoder.js';
import type { ParseOptions } from '../../parse/options.js';
import type { PushParser } from '../../parse/parser.js';
import { firstLine, TextBuffer } from '../../support/strings.js';
import { findEncodingFault } from '../../syntax/encoding.js';
import { parseKlogExport } from '../export/export.js';
import { inspectHead, type InputHead } from '../head.js';
import { createChunkParser, parseKlog } from '../text.js';
import { findEarlierReference, needsYear, reportAfterMtime } from './mtime.js';

type ParseCsv = (text: string, format: { readonly delimiter: string }) => readonly object[];

/**
 * The head is the start of a file. It is held back until it has this many characters, to learn the file's form, order
 * and year.
 */
const HEAD_LENGTH = 1_048_576;
/** An export is read whole, which takes several times its size in memory, so its length is limited. */
const MAX_EXPORT_LENGTH = 268_435_456;
/** Rows that are merely out of order can be streamed with a diagnostic, so less memory is spent on sorting them. */
const MAX_UNSORTED_LENGTH = 67_108_864;

const EXPORT_TOO_LONG: Diagnostic = {
  code: 'export-file',
  message:
    'The export has over 268,435,456 characters, which is too many to read whole. ' +
    'Export it as JSON lines, oldest first, or in parts.',
};

/** Makes an empty text entry that carries a diagnostic about the input. It is placed after the entry `before`. */
export function toDiagnosticEntry(diagnostic: Diagnostic, before?: KlogEntry): KlogEntry {
  const [blank] = parseKlog('\n') as [KlogEntry];
  const lineNumber = before === undefined ? 1 : before.lineNumber + before.raw.split('\n').length - 1;
  const offset = before === undefined ? 0 : before.offset + before.raw.length;
  return { ...blank, format: 'unknown', diagnostics: [{ ...diagnostic }], lineNumber, offset, raw: '' };
}

/**
 * A push parser for any kind of file. It holds the file's head back until that shows the year, and whether the file can
 * be streamed or must be read whole.
 */
export class FileParser implements PushParser<Uint8Array> {
  /** Whether the file has proved unreadable, as an archive is, so that the rest of it need not be read. */
  isRefused = false;
  /** Whether the entries' line numbers are the file's. */
  hasLineNumbers = true;
  private readonly decoder = new Decoder();
  private readonly needsYear: boolean;
  /** The file's mtime, if it is the last resort for the year. */
  private readonly mtimeMs: number | undefined;
  private readonly options: ParseOptions;
  /** Set once the file is being streamed. */
  private parser: PushParser<string> | null = null;
  /** What is held back: the head, or all of an export. */
  private held = new TextBuffer();
  /** Set once a full head has shown that the file is to be read whole. */
  private head: InputHead | null = null;
  /** Whether text has come that could change what the last look at the head found. */
  private hasNewText = false;
  private endsInMidLine = false;

  constructor(
    options: ParseOptions,
    mtimeMs: number | undefined,
    private readonly parseCsv: ParseCsv | undefined,
  ) {
    this.needsYear = needsYear(options);
    // An mtime may be nonsense, as that of a bare Blob is in Bun.
    const isValid = mtimeMs !== undefined && mtimeMs >= 0 && mtimeMs < YEAR_10000_EPOCH_MS;
    this.mtimeMs = this.needsYear && isValid ? mtimeMs : undefined;
    this.options = { ...options, referenceDate: options.referenceDate ?? this.mtimeMs };
  }

  readonly push = (bytes: Uint8Array): KlogEntry[] => {
    const text = this.decoder.decode(bytes);
    this.endsInMidLine = !text.endsWith('\n');
    if (this.parser !== null) return this.checked(this.parser.push(text));
    // If a full head has not decided anything, it ends in a long line. Only the end of that line can change that.
    this.hasNewText ||= this.held.length < HEAD_LENGTH || text.includes('\n');
    this.held.add(text);
    if (this.held.length < HEAD_LENGTH) return [];
    if (this.head === null) return this.held.length > MAX_EXPORT_LENGTH ? this.stream(null) : this.look(false);
    if (this.isExport(this.head)) return this.held.length > MAX_EXPORT_LENGTH ? this.refuse(EXPORT_TOO_LONG) : [];
    return this.held.length > MAX_UNSORTED_LENGTH ? this.stream(null) : [];
  };

  /**
   * A pipe that stalls in the middle of a line is probably in the middle of a record too, so nothing is flushed then.
   */
  readonly flush = (): KlogEntry[] =>
    this.look(true).concat(this.endsInMidLine ? [] : this.checked(this.parser?.flush() ?? []));

  readonly flushIdle = (): KlogEntry[] => this.look(true).concat(this.checked(this.parser?.flushIdle() ?? []));

  readonly end = (): KlogEntry[] => {
    const rest = this.decoder.end();
    if (this.parser !== null) return this.checked(this.parser.push(rest).concat(this.parser.end()));
    this.held.add(rest);
    const text = this.held.toString();
    const head = this.head ?? inspectHead(text, true, this.options);
    if (head.encoding === 'compressed') return this.refuse(findEncodingFault(text));
    if (!this.isExport(head) && head.order === 'oldest-first') {
      return this.parseWhole((options) => parseKlog(text, options), head.entries);
    }
    const exported = (head.form === 'csv' && this.readCsv(text)) || text;
    const entries = this.parseWhole((options) => parseKlogExport(exported, options));
    this.hasLineNumbers = entries.every(({ raw, offset }) => text.startsWith(firstLine(raw), offset));
    return entries;
  };

  /**
   * Starts to stream the file if its head allows that. `isLive` is true of a pipe that has kept the reader waiting.
   * Such a pipe may never end, so it is streamed even if its rows are out of order.
   */
  private look(isLive: boolean): KlogEntry[] {
    if (this.parser !== null) return [];
    const head = this.head ?? (this.hasNewText ? inspectHead(this.held.toString(), false, this.options) : null);
    this.hasNewText = false;
    if (head === null) return [];
    if (head.encoding === 'compressed') return this.refuse(findEncodingFault(this.held.toString()));
    if (!this.isExport(head) && (isLive || head.order === 'oldest-first')) return this.stream(head);
    if (this.held.length >= HEAD_LENGTH) this.head = head;
    return [];
  }

  private isExport({ form, order }: InputHead): boolean {
    return form === 'csv' ? this.parseCsv !== undefined : form === 'document' || order === 'newest-first';
  }

  private stream(fresh: InputHead | null): KlogEntry[] {
    const { options } = this;
    const { firstTime = null, entries = [], parser = null } = fresh ?? this.head ?? {};
    const { held } = this;
    this.held = new TextBuffer();
    // A stream cannot go back to date its first records. If the head showed their year only later, it is parsed again,
    // starting from that time.
    const isRedated = this.needsYear && firstTime !== (entries.find(({ timestamp }) => timestamp)?.timestamp ?? null);
    const referenceDate = findEarlierReference(entries, this.mtimeMs);
    const dating = isRedated ? { after: firstTime } : referenceDate === null ? null : { referenceDate };
    const canGoOn = parser !== null && this.head === null && dating === null && options.where === undefined;
    this.parser = canGoOn ? parser : createChunkParser({ ...options, ...dating });
    return this.checked(canGoOn ? entries : this.parser.push(held.toString()));
  }

  /**
   * Parses a whole file, and parses it again if it turns out to end after its mtime. `unfiltered` is the result without
   * the `where` option, if the caller has it already.
   */
  private parseWhole(parse: (options: ParseOptions) => KlogEntry[], unfiltered?: KlogEntry[]): KlogEntry[] {
    const { options, mtimeMs } = this;
    if (mtimeMs === undefined && unfiltered === undefined) return parse(options);
    const entries = unfiltered ?? parse({ ...options, where: undefined });
    const referenceDate = findEarlierReference(entries, mtimeMs);
    if (referenceDate !== null) return this.checked(parse({ ...options, referenceDate }));
    return options.where === undefined ? entries : parse(options);
  }

  private readCsv(text: string): readonly object[] | undefined {
    const csv = text.slice(findForm(text).start).replace(/^\ufeff/, '');
    return this.parseCsv?.(csv, { delimiter: findCsvDelimiter(firstLine(csv)) ?? ',' });
  }

  private checked(entries: KlogEntry[]): KlogEntry[] {
    return this.mtimeMs === undefined ? entries : reportAfterMtime(entries, this.mtimeMs);
  }

  private refuse(diagnostic: Diagnostic | null): KlogEntry[] {
    this.isRefused = true;
    return diagnostic === null ? [] : [toDiagnosticEntry(diagnostic)];
  }
}
