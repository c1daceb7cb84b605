import { fieldText, type KlogEntry } from '../../model/entry.js';
import { firstLine } from '../../support/strings.js';
import { findClosingQuote, scanQuoted } from '../../syntax/go-string.js';
import { maskWords } from './mask.js';

/**
 * Go puts a wrapped error after a colon, and gRPC puts it after `desc = `. Quotes are matched so that quoted text can
 * be skipped.
 */
const LINK_END = /: |desc = |"/g;
const ADVICE_START = /; |"/g;
/** The API client writes this before it quotes a response that is not a Status object. */
const SERVER_ERROR = 'an error on the server (';
/** `crypto/x509` adds this link to say why a certificate is not valid now. */
const CERTIFICATE_DATES = 'current time ';
export const NO_ERROR = /^(?:<nil>|null)$/;
const OPENING_QUOTE = /(?:^|[ =])'./;
const LETTER = /\p{L}/u;
/** Real chains are quoted two or three deep. */
const MAX_QUOTE_DEPTH = 8;

/**
 * Returns the root cause of an entry's error, such as `connection refused`, or `null` if the entry has none.
 *
 * The cause is the last link of the Go error chain in the `err` or `error` field. Without such a field, the chain is
 * the message of a warning, an error or a fatal record. Names and numbers are replaced by `<*>`, so that repeats are
 * equal. This is a heuristic, and its results may improve in later versions.
 *
 * @category Summaries
 * @example
 * ```ts
 * for (const { key, count } of run(parseKlog(text), countBy(errorCause))) console.log(count, key);
 * ```
 */
export function errorCause(entry: KlogEntry): string | null {
  const chain = chainOf(entry);
  return chain === null ? null : causeOfChain(chain);
}

/**
 * Returns every link of the error chain that {@link errorCause} reads, with the outermost first and nothing masked. A
 * chain that is quoted inside another is split too. The list is empty if the entry has no error.
 *
 * @category Summaries
 * @example
 * ```ts
 * for (const entry of parseKlog(text)) console.log(errorChain(entry).join(' > '));
 * ```
 */
export function errorChain(entry: KlogEntry): string[] {
  return linksOf(chainOf(entry) ?? '');
}

/** Returns the text of the `err` field or, failing that, of the `error` field. */
export function errorField(entry: KlogEntry): string | null {
  return fieldText(entry, 'err') || fieldText(entry, 'error') || null;
}

function chainOf(entry: KlogEntry): string | null {
  const error = errorField(entry);
  if (error !== null || entry.severity === null || entry.severity === 'info') return error;
  const line = firstLine(entry.message);
  return line.includes(': ') ? line : null;
}

/** Returns the last link of an error's text that has words in it, with names and numbers masked. */
export function causeOfChain(chain: string): string | null {
  const cause = causeAsWritten(chain);
  return cause && maskWords(cause, 'cause');
}

export function causeAsWritten(chain: string): string | null {
  return lastCause(linksOf(chain));
}

export function linksOf(chain: string, depth = 0): string[] {
  const links: string[] = [];
  for (const part of splitOutsideQuotes(firstLine(chain), LINK_END)) {
    const link = withoutListEnd(part.trim());
    const quoted = depth < MAX_QUOTE_DEPTH ? quotedChain(link) : null;
    const inner = quoted === null ? null : linksOf(quoted, depth + 1);
    if (inner !== null && lastCause(inner) !== null) for (const innerLink of inner) links.push(innerLink);
    else if (link !== '') links.push(link);
  }
  return links;
}

function lastCause(links: readonly string[]): string | null {
  for (let index = links.length - 1; index >= 0; index--) {
    const [statement = ''] = splitOutsideQuotes(links[index] ?? '', ADVICE_START);
    if (statement.startsWith(CERTIFICATE_DATES)) continue;
    const cause = withoutClosingQuote(withoutRemark(statement.trimEnd()));
    const masked = maskWords(cause, 'cause');
    if (LETTER.test(masked) && !NO_ERROR.test(masked)) return cause;
  }
  return null;
}

/**
 * `separators` must be a global regex that also matches `"`. A quote that is never closed counts as an ordinary
 * character.
 */
function splitOutsideQuotes(text: string, separators: RegExp): string[] {
  const parts: string[] = [];
  let start = 0;
  let canClose = true;
  separators.lastIndex = 0;
  for (let match = separators.exec(text); match !== null; match = separators.exec(text)) {
    if (match[0] !== '"') {
      parts.push(text.slice(start, match.index));
      start = separators.lastIndex;
    } else if (canClose) {
      const close = findClosingQuote(text, match.index, text.length);
      if (close < 0) canClose = false;
      else separators.lastIndex = close + 1;
    }
  }
  parts.push(text.slice(start));
  return parts;
}

/** Go prints several errors as `[a: b, c: d]`, so the last link ends in a bracket that belongs to the list. */
function withoutListEnd(link: string): string {
  if (!link.endsWith(']')) return link;
  let unopened = 0;
  for (const character of link) unopened += character === ']' ? 1 : character === '[' ? -1 : 0;
  let end = link.length;
  for (; unopened > 0 && link[end - 1] === ']'; unopened--) end--;
  return link.slice(0, end);
}

/** If a message puts a whole chain in single quotes, the last link ends in a quote that is not part of it. */
function withoutClosingQuote(link: string): string {
  return link.endsWith("'") && !OPENING_QUOTE.test(link) ? withoutRemark(link.slice(0, -1)) : link;
}

/** If a link only quotes another chain, returns the text of that chain. */
function quotedChain(link: string): string | null {
  if (link.startsWith(SERVER_ERROR)) return scanQuoted(link, SERVER_ERROR.length, link.length)?.value ?? null;
  const quoted = scanQuoted(link, 0, link.length);
  return quoted !== null && (quoted.end === link.length || link.startsWith('. ', quoted.end)) ? quoted.value : null;
}

function withoutRemark(text: string): string {
  if (!text.endsWith(')')) return text;
  for (let at = text.length - 1, open = 0; at > 0; at--) {
    open += text[at] === ')' ? 1 : text[at] === '(' ? -1 : 0;
    if (open === 0) return text[at - 1] === ' ' ? text.slice(0, at - 1) : text;
  }
  return text;
}
