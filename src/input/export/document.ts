import { findExportSign } from '../../envelope/export-sign.js';
import { readEnvelope } from '../../envelope/formats.js';
import { isJsonRecord, isObject } from '../../envelope/row/members.js';
import { endsInString } from '../../syntax/go-string.js';
import { findHeader } from '../../syntax/header/header.js';
import { findRows } from './find-rows.js';
import { readValues, type Piece } from './json-values.js';
import { isKlog, type Row } from './row.js';

/** A shell's prompt or a tool's warnings may stand before a document. */
export const MAX_LEADING_NOTES = 10;
/** Brackets before a string or the end of the line, which leaves out `[INFO]` and `[pod/a/b]`. */
const JSON_START = /^\s*[[{][[\]{}\s]*(?:"|$)/;

const BROKEN_JSON = {
  code: 'unterminated-value',
  message: 'This JSON is cut off or damaged, so its rows were not read. Export it again.',
};

/** The rows of a text that is JSON; `null` if the text is a log, which may have JSON among its lines. */
export function readDocument(text: string): Row[] | null {
  const trimmed = text.trimStart();
  const front = trimmed.split('\n', MAX_LEADING_NOTES + 1);
  const start = front.findIndex((line) => JSON_START.test(line));
  const firstLine = front[start];
  if (firstLine === undefined || front.slice(0, start + 1).some((line) => isLogLine(line.trimEnd()))) return null;

  const notes = front.slice(0, start);
  const pieces = notes
    .map((line): Piece => ({ text: line.trimEnd(), value: undefined }))
    .concat(readValues(trimmed.slice(notes.join('\n').length).trimStart()));
  if (pieces.some(isLogPiece)) return null;

  const rows = findRows(pieces.flatMap(({ value }) => (value === undefined ? [] : [value])));
  // Without klog, lines of text or of another logger's JSON are a plain log.
  const hasOwnLines =
    rows.some(({ isTextless }) => !isTextless) || pieces.some((piece) => !JSON_START.test(piece.text));
  const isLog = hasOwnLines && findExportSign(firstLine) !== 'document' && !rows.some((row) => isKlog(row.text));
  return isLog ? null : [...toNotes(pieces), ...rows];
}

/** Whether it is a line of klog, of klog's own JSON, of Docker's file or of `go test`. */
function isLogPiece({ text, value }: Piece): boolean {
  if (!isObject(value)) return isLogLine(text);
  if (text.includes('\n')) return false;
  return isJsonRecord(value) || (('log' in value || 'Output' in value) && readEnvelope(text)?.format.trust === 'sure');
}

/** Whether only the parser of text can read the line: it is klog, and no row. */
function isLogLine(line: string): boolean {
  if (line.startsWith('{"')) return isKlog(line) && readEnvelope(line)?.format.name !== 'row';
  const headerStart = findHeader(line);
  return isKlog(line) || (headerStart >= 0 && !endsInString(line.slice(0, headerStart)));
}

/** The text around the values. The first line of each stretch that began as JSON says that it is broken. */
function toNotes(pieces: readonly Piece[]): Row[] {
  let isReported = false;
  return pieces.flatMap(({ text, value }) => {
    const isBroken = value === undefined && !isReported && JSON_START.test(text);
    isReported = value === undefined && (isReported || isBroken);
    return value === undefined ? { text, members: null, diagnostic: isBroken ? BROKEN_JSON : undefined } : [];
  });
}
