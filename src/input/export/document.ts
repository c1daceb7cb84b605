import { findExportSign } from '../../envelope/export-sign.js';
import { readEnvelope } from '../../envelope/formats.js';
import { isJsonRecord, isObject } from '../../envelope/row/members.js';
import { endsInString } from '../../syntax/go-string.js';
import { findHeader } from '../../syntax/header/header.js';
import { readValues, type Piece } from './json-values.js';
import { RowFinder } from './row-finder.js';
import { isKlog, type Row } from './row.js';

/** A shell's prompt or a tool's warnings may stand before a document. */
const MAX_LEADING_NOTES = 10;

const BROKEN_JSON = {
  code: 'unterminated-value',
  message: 'This JSON is cut off or damaged, so its rows were not read. Export it again.',
};

/** The rows of a text that is JSON; `null` if the text is a log, which may have JSON among its lines. */
export function readDocument(text: string): Row[] | null {
  const front = text.trimStart().split('\n', MAX_LEADING_NOTES + 1);
  const firstJson = front.findIndex((line) => /^\s*(?:\[\s*)*(?:\{\s*)?(?:"|$)/.test(line) && /^\s*[[{]/.test(line));
  const start = firstJson < 0 && /^\s*(?:\[\s*\]|\{\s*\})\s*$/.test(text) ? 0 : firstJson;
  if (start < 0 || front.slice(0, start + 1).some((line) => isLogLine(line.trimEnd()))) return null;

  const notes = front.slice(0, start).map((line) => ({ text: line, value: undefined }));
  const json = text.trimStart().slice(front.slice(0, start).join('\n').length).trimStart();
  const pieces = [...notes, ...readValues(json)];
  if (pieces.some(isLogPiece)) return null;

  const values = pieces.flatMap(({ value }) => (value === undefined ? [] : [value]));
  const rows = new RowFinder().find(values);
  const hasSign = findExportSign(front[start] ?? '') === 'document';
  // Another logger's JSON lines are a plain log.
  const isOtherLog = rows.some(({ isTextless }) => !isTextless) || values.length < pieces.length;
  if (!hasSign && isOtherLog && !rows.some((row) => isKlog(row.text))) return null;
  return [...toNotes(pieces), ...rows];
}

function isLogPiece({ text, value }: Piece): boolean {
  if (value === undefined) return isLogLine(text);
  return isObject(value) && !text.includes('\n') && (isJsonRecord(value) || isOwnLine(text, value));
}

/** Looks again only at what could be a line of Docker, of `go test` or of klog's own JSON. */
function isOwnLine(text: string, value: object): boolean {
  return ('log' in value || 'Output' in value) && readEnvelope(text)?.format.trust === 'sure';
}

/** Whether only the parser of text can read the line: it is klog, and no row. */
function isLogLine(line: string): boolean {
  if (line.trimStart().startsWith('{')) return isKlog(line) && readEnvelope(line)?.format.name !== 'row';
  const headerStart = findHeader(line);
  return isKlog(line) || (headerStart >= 0 && !endsInString(line.slice(0, headerStart)));
}

/** The text around the values. The first line of each stretch that began as JSON says that it is broken. */
function toNotes(pieces: readonly Piece[]): Row[] {
  let isReported = false;
  return pieces.flatMap(({ text, value }) => {
    const isBroken = value === undefined && !isReported && /^\s*[[{]/.test(text);
    isReported = value === undefined && (isReported || isBroken);
    return value === undefined ? { text, members: null, diagnostic: isBroken ? BROKEN_JSON : undefined } : [];
  });
}
