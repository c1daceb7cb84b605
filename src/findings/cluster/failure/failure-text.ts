import type { KlogEntry } from '../../../index.js';
import { errorField, NO_ERROR } from '../../../reducers/summaries/error-cause.js';
import { findClosingQuote, unescape } from '../../../syntax/go-string.js';
import { MAX_TEXT_LENGTH } from '../../shared/evidence.js';
import { clusterEvent } from '../cluster-event.js';
import { CRASH, UNHANDLED_ERROR } from '../wording.js';

/** Real chains are quoted two or three deep. */
const MAX_QUOTE_DEPTH = 8;
/** A value of four or more words is taken for a sentence rather than a name. */
const SENTENCE = /^(?:\S{1,200} ){3}\S/;

/** The text of the error field, or `null` if it is missing or `<nil>`. */
export function errorOf(entry: KlogEntry): string | null {
  const error = errorField(entry);
  return error === null || NO_ERROR.test(error) ? null : error;
}

/** An entry's message and its error as one text. */
export function failureText(entry: KlogEntry): string {
  const event = clusterEvent(entry);
  if (event !== null) return `${event.reason}: ${event.message}`.slice(0, MAX_TEXT_LENGTH);
  const { message } = entry;
  const error = errorOf(entry) ?? explanationOf(entry);
  const isPlaceholder = message === UNHANDLED_ERROR || message === '';
  const text = error === null ? message : isPlaceholder ? error : `${message}: ${error}`;
  return text.slice(0, MAX_TEXT_LENGTH);
}

/** A record that has no error field may give the reason in another: `message`, `reason`, or one that is a sentence. */
function explanationOf({ fields, format, severity }: KlogEntry): string | null {
  const named = [fields.message, fields.reason].find((value) => typeof value === 'string' && value !== '');
  if (typeof named === 'string') return named;
  // Other loggers' warnings dump whole requests, which read like sentences.
  if (format === 'foreign' && severity === 'warning') return null;
  for (const key in fields) {
    const value = fields[key];
    if (key !== CRASH.stackField && typeof value === 'string' && SENTENCE.test(value)) return value;
  }
  return null;
}

/** Decodes the escapes of every quoted string, however deep. A backslash outside one, as in a Windows path, stays. */
export function openQuotes(text: string, depth = 0): string {
  if (depth === MAX_QUOTE_DEPTH || !text.includes('\\')) return text;
  let opened = '';
  let copiedTo = 0;
  for (let open = text.indexOf('"'); open >= 0; open = text.indexOf('"', copiedTo)) {
    const close = findClosingQuote(text, open, text.length);
    if (close < 0) break;
    const escaped = text.slice(open + 1, close);
    const decoded = unescape(escaped);
    opened += `${text.slice(copiedTo, open)}"${decoded === null ? escaped : openQuotes(decoded, depth + 1)}"`;
    copiedTo = close + 1;
  }
  // What is left may be a string that lost its end, whose inner quotes are still escaped.
  return opened + text.slice(copiedTo).replace(/\\{1,99}"/g, '"');
}
