import type { Diagnostic } from '../model/diagnostic.js';
import { findHeader } from './header/header.js';

/* eslint-disable no-control-regex -- these are the formats' magic numbers */
/** How each archive starts once it has been decoded as UTF-8, or as Latin-1. */
const ARCHIVES = {
  gzip: /^\x1f[\ufffd\x8b]/,
  zstd: /^\([\ufffd\xb5]\/[\ufffd\xfd]/,
  xz: /^[\ufffd\xfd]7zXZ/,
  bzip2: /^BZh[1-9]1AY&SY/,
  zip: /^PK(?:\x03\x04|\x05\x06)/,
  tar: /^[^]{100,256}\0ustar/,
};
const NULS_BETWEEN_LETTERS = /^[^]{0,3}(?:\0[^\0]){4}/;

/** Tells from the start of a log that it is not text at all, or was decoded wrongly. */
export function findEncodingFault(start: string): Diagnostic | null {
  const [archive] = Object.entries(ARCHIVES).find(([, magic]) => magic.test(start)) ?? [];
  if (archive !== undefined) {
    return {
      code: 'compressed-input',
      message: `The input is packed with ${archive}. Unpack it, then read what it holds.`,
    };
  }
  if (NULS_BETWEEN_LETTERS.test(start)) {
    const advice = "Pass the file's bytes if it has a byte order mark; otherwise decode it as UTF-16 first.";
    return { code: 'wrong-encoding', message: `The input looks like UTF-16 that was read as UTF-8. ${advice}` };
  }
  if (!endsLinesWithCr(start)) return null;
  const message = 'Lines seem to end in CR alone, which in klog is part of a message. Replace each CR with LF.';
  return { code: 'wrong-line-ends', message };
}

function endsLinesWithCr(start: string): boolean {
  const cr = start.indexOf('\r');
  if (cr < 0 || start.lastIndexOf('\n', cr + 1) >= 0) return false;
  return start.startsWith('{"', cr + 1) || findHeader(start.slice(cr)) >= 0;
}
