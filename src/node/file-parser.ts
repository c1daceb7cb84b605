import { findCsvDelimiter, findForm, type Form } from '../envelope/form.js';
import {
  createParser,
  elapsedMs,
  isRecord,
  parseKlog,
  parseKlogExport,
  type Diagnostic,
  type KlogEntry,
  type KlogParser,
  type ParseOptions,
  type RecordHeader,
  type Timestamp,
} from '../index.js';
import { isNewestFirst } from '../input/export/order.js';
import { Decoder } from '../parse/decode/decoder.js';
import { firstLine } from '../support/strings.js';
import { findEncodingFault } from '../syntax/encoding.js';
import { Trend } from '../time/trend.js';

type ParseCsv = (text: string, format: { readonly delimiter: string }) => readonly object[];

/** How far into a file its year is looked for. */
const MAX_HEAD_LENGTH = 2 ** 20;
/** A header, or a record in klog's JSON format, inside a JSON string. */
const QUOTED_KLOG = /[IWEF]\d{4} \d\d:\d\d:|\\"ts\\":/;
/** No logger's own line is this long. */
const DOCUMENT_LINE_LENGTH = 2 ** 16;
/** An export takes several times its size in memory. */
const MAX_EXPORT_LENGTH = 2 ** 28;

const EXPORT_TOO_LONG: Diagnostic = {
  code: 'export-file',
  message:
    `The export has over ${MAX_EXPORT_LENGTH} characters, which is too many to read whole. ` +
    'Export it as JSON lines, oldest first, or in parts.',
};

/** A text entry that stands for what could not be read after the entry `before`. */
export function toDiagnosticEntry(diagnostic: Diagnostic, before?: KlogEntry): KlogEntry {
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
  hasLineNumbers = true;
  private readonly decoder = new Decoder();
  private parser: KlogParser | null = null;
  /** What is held back: the head, or all of an export. */
  private text = '';

  /** `needsYear` says that the options give none, apart from the file's mtime. */
  constructor(
    private readonly options: ParseOptions,
    private readonly needsYear: boolean,
    private readonly parseCsv: ParseCsv | undefined,
  ) {}

  readonly push = (bytes: Uint8Array): KlogEntry[] => {
    const text = this.decoder.decode(bytes);
    if (this.parser !== null) return this.parser.push(text);
    this.text += text;
    if (this.mode === 'whole') return this.text.length > MAX_EXPORT_LENGTH ? this.refuse(EXPORT_TOO_LONG) : [];
    return this.text.length < MAX_HEAD_LENGTH ? [] : this.readHead(false);
  };

  /** A live pipe may never fill the head. */
  readonly flush = (): KlogEntry[] => (this.mode === 'head' && this.text.includes('\n') ? this.readHead(false) : []);

  readonly end = (): KlogEntry[] => {
    const rest = this.decoder.end();
    if (this.parser !== null) return this.parser.push(rest).concat(this.parser.end());
    this.text += rest;
    const entries = this.mode === 'head' ? this.readHead(true) : [];
    return this.mode === 'whole' ? this.parseWhole() : entries;
  };

  private readHead(isWholeFile: boolean): KlogEntry[] {
    const { text, options } = this;
    const fault = findEncodingFault(text);
    if (fault?.code === 'compressed-input') return this.refuse(fault);
    const { form } = findForm(text);
    if (form === 'csv' && this.parseCsv !== undefined) return this.holdWhole();

    const parse = (settings: ParseOptions): KlogEntry[] =>
      isWholeFile ? parseKlog(text, settings) : (this.parser = createParser(settings)).push(text);
    // One parse shows of most logs that they need no second look. The caller's `where` would hide the signs.
    const seen: RecordHeader[] = [];
    const noteHeader = (header: RecordHeader): boolean => {
      seen.push(header);
      return false;
    };
    const entries = parse({ ...options, where: options.where && noteHeader });
    const headers = options.where ? seen : entries.filter(isRecord);
    if (isDocument(text, form, headers) || (mayRunBackwards(headers) && isNewestFirst(text))) return this.holdWhole();

    this.mode = 'stream';
    this.text = '';
    // A stream cannot go back to date its first records, so it starts from the time that they turn out to have.
    const after = this.needsYear && !isWholeFile && !areDatedAlike(headers) ? findFirstTime(text, options) : null;
    return after === null && !options.where ? entries : parse({ ...options, after: after ?? options.after });
  }

  private holdWhole(): [] {
    this.mode = 'whole';
    this.parser = null;
    return [];
  }

  private parseWhole(): KlogEntry[] {
    const { text, options, parseCsv } = this;
    const { form, start } = findForm(text);
    const csv = form === 'csv' ? text.slice(start).replace(/^\ufeff/, '') : null;
    const rows = csv === null ? null : parseCsv?.(csv, { delimiter: findCsvDelimiter(firstLine(csv)) ?? ',' });
    const entries = parseKlogExport(rows ?? text, options);
    this.hasLineNumbers = entries.every(({ raw, offset }) => text.startsWith(firstLine(raw), offset));
    return entries;
  }

  private refuse(diagnostic: Diagnostic): KlogEntry[] {
    this.mode = 'refused';
    return [toDiagnosticEntry(diagnostic)];
  }
}

/** `headers` are those of the records that the text gives as a log. */
function isDocument(text: string, form: Form, headers: readonly RecordHeader[]): boolean {
  // A log may start with JSON, but no document has a bare header in it.
  if (form === 'document') return headers.every(({ envelope, pid }) => envelope !== null || pid === null);
  if (form !== 'json-lines' || headers.length > 0 || !QUOTED_KLOG.test(text)) return false;
  // Its first line showed no rows, but a later one may, or one whose end has not been read.
  return text.length - text.lastIndexOf('\n') > DOCUMENT_LINE_LENGTH || parseKlogExport(text).some(isRecord);
}

/** Spares most logs the closer look at each writer's lines. */
function mayRunBackwards(headers: readonly RecordHeader[]): boolean {
  const trend = new Trend();
  headers.forEach(({ timestamp }, index) => {
    trend.add(elapsedMs(headers[index - 1]?.timestamp ?? timestamp, timestamp));
  });
  return headers.length > 0 && 3 * trend.falls >= trend.rises;
}

function areDatedAlike(headers: readonly RecordHeader[]): boolean {
  const first = headers[0]?.timestamp;
  return headers.every(
    ({ timestamp }) => timestamp.yearFrom === first?.yearFrom && timestamp.zoneFrom === first.zoneFrom,
  );
}

/** The time of the first record, if the text shows its year. */
function findFirstTime(text: string, options: ParseOptions): Timestamp | null {
  let count = 0;
  const first = parseKlog(text, { ...options, referenceDate: undefined, where: () => count++ === 0 }).find(isRecord);
  return first === undefined || first.timestamp.year === null ? null : first.timestamp;
}
