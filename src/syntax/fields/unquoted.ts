import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  CLOSE_PAREN,
  EQUALS,
  LF,
  OPEN_BRACE,
  OPEN_BRACKET,
  OPEN_PAREN,
  QUOTE,
  SPACE,
} from '../characters.js';

/**
 * Where an unquoted value ends: at the next ` key=` outside brackets, else with the text. -1 if a bracket
 * stays open.
 */
export function findBalancedEnd(text: string, start: number, end: number): number {
  let depth = 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code !== SPACE) depth = Math.max(0, depth + depthChange(code));
    else if (depth === 0 && startsPair(text, at + 1, end)) return at;
  }
  return depth === 0 ? end : -1;
}

/** The index of the next ` key=`, whatever brackets are open, else the end of the text. */
export function findNextPair(text: string, start: number, end: number): number {
  let at = start;
  while (at < end && !(text.charCodeAt(at) === SPACE && startsPair(text, at + 1, end))) at++;
  return at;
}

/** How many more brackets the text opens than it closes. */
export function bracketBalance(text: string, start: number, end: number): number {
  let balance = 0;
  for (let at = start; at < end; at++) balance += depthChange(text.charCodeAt(at));
  return balance;
}

function startsPair(text: string, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code === EQUALS) return at > start;
    if (code === SPACE || code === QUOTE || code === LF) break;
  }
  return false;
}

function depthChange(code: number): number {
  if (code === OPEN_BRACE || code === OPEN_BRACKET || code === OPEN_PAREN) return 1;
  return code === CLOSE_BRACE || code === CLOSE_BRACKET || code === CLOSE_PAREN ? -1 : 0;
}
