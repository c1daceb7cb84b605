import type { KlogRecord } from '../../model/entry.js';
import { fieldText } from '../../model/fields.js';
import { findClosingQuote } from '../../syntax/go-string.js';

const MASK = '<*>';
const QUOTE = 0x22;

/** What a record has in common with its repeats: the first line of its text, with the varying words masked. */
export function templateOf(record: KlogRecord): string {
  const { trace, message } = record;
  // Before Kubernetes 1.17, a trace's name held the request's URL.
  if (trace !== null) return `Trace "${trace.name.includes('/') ? maskWords(trace.name) : trace.name}"`;
  // Kubernetes sends every error that nobody handles through one message.
  const error = message === 'Unhandled Error' ? fieldText(record, 'err') : null;
  return maskWords(error === null ? message : `${message}: ${error}`);
}

/** Masks each word that holds a quoted string, a digit, or a `.` or `/` before its end. Adjacent masks become one. */
function maskWords(text: string): string {
  const lineBreak = text.indexOf('\n');
  const end = lineBreak < 0 ? text.length : lineBreak;
  let template = '';
  let isAfterMask = false;
  for (let at = 0; at < end; at++) {
    const wordStart = at;
    let varies = false;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code > 0x39) continue;
      if (code <= 0x20) break;
      if (code === QUOTE) at = endOfQuoted(text, at, end);
      const isInnerDotOrSlash = (code === 0x2e || code === 0x2f) && at + 1 < end && text.charCodeAt(at + 1) > 0x20;
      varies ||= code === QUOTE || code >= 0x30 || isInnerDotOrSlash;
    }
    if (at === wordStart || (varies && isAfterMask)) continue;
    template += (template === '' ? '' : ' ') + (varies ? MASK : text.slice(wordStart, at));
    isAfterMask = varies;
  }
  return template;
}

/** A string that is never closed runs to the end. */
function endOfQuoted(text: string, start: number, end: number): number {
  const close = findClosingQuote(text, start, end);
  return close < 0 ? end - 1 : close;
}
