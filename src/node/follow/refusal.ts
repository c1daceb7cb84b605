import { isRecord, parseKlog, type Diagnostic } from '../../index.js';
import { findEncodingFault } from '../../syntax/encoding.js';
import { CHUNK_BYTES, type FollowedFile } from './followed-file.js';

const ADVICE = 'followLog reads UTF-8 lines as they are added. Read this file with readLog.';

/** Why the file is no log that grows line by line; `null` if it may be one. */
export async function findRefusal(file: FollowedFile): Promise<Diagnostic | null> {
  const head = (await file.readAt(0, CHUNK_BYTES)).toString();
  const refuse = (code: Diagnostic['code'], cause: string): Diagnostic => ({ code, message: `${cause} ${ADVICE}` });

  const fault = findEncodingFault(head)?.code;
  if (fault === 'compressed-input') return refuse(fault, 'The file is compressed, so it does not grow.');
  if (fault === 'wrong-encoding') return refuse(fault, 'The file is in UTF-16.');
  if (!head.includes('\n') && parseKlog(head).filter(isRecord).length > 1) {
    return refuse('wrong-line-ends', 'The log has lost its newlines, so it is a copy that does not grow.');
  }
  // The start of a row that is still being written may look like a document.
  const isFinished = file.stats.size >= CHUNK_BYTES || /[\]}]$/.test(head);
  // A young log has too few lines for `readLog`'s vote on its direction. The parser's diagnostic needs firmer signs.
  const entries = parseKlog(isFinished ? head : head.slice(0, head.lastIndexOf('\n') + 1));
  const isExport = entries.some(({ diagnostics }) => diagnostics.some(({ code }) => code === 'export-file'));
  return isExport ? refuse('export-file', 'The file is an export, so it does not grow.') : null;
}
