import { report, type Diagnosed } from '../../model/diagnostic.js';
import { findHeader } from '../../syntax/header/header.js';

/** How each archive starts once it has been decoded as UTF-8, or as Latin-1. */
const ARCHIVES: readonly (readonly [name: string, ...starts: string[]])[] = [
  ['gzip', '\x1f\ufffd', '\x1f\x8b'],
  ['zstd', '(\ufffd/\ufffd'],
  ['xz', '\ufffd7zXZ'],
  ['zip', 'PK\x03\x04'],
];
const NULS_BETWEEN_LETTERS = /^[^]{0,3}(?:\0[^\0]){4}/;

/** Tells from the start of a log that it is not text at all, or was decoded wrongly. */
export function checkEncoding(start: string, found: Diagnosed): void {
  const [archive] = ARCHIVES.find(([, ...starts]) => starts.some((magic) => start.startsWith(magic))) ?? [];
  if (archive !== undefined) {
    report(found, 'compressed-input', `The input is compressed with ${archive}. Decompress it before parsing.`);
  } else if (NULS_BETWEEN_LETTERS.test(start)) {
    const advice = "Pass the file's bytes if it has a byte order mark; otherwise decode it as UTF-16 first.";
    report(found, 'wrong-encoding', `The input looks like UTF-16 that was read as UTF-8. ${advice}`);
  } else if (endsLinesWithCr(start)) {
    report(
      found,
      'wrong-line-ends',
      'Lines seem to end in CR alone, which in klog is part of a message. Replace each CR with LF.',
    );
  }
}

function endsLinesWithCr(start: string): boolean {
  const cr = start.indexOf('\r');
  if (cr < 0 || start.lastIndexOf('\n', cr + 1) >= 0) return false;
  return start.startsWith('{"', cr + 1) || findHeader(start.slice(cr)) >= 0;
}
