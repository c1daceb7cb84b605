import { findHeader, NO_BREAK_SPACE, withPlainSpaces } from '../../syntax/header/header.js';
import { contentOf, withText } from '../shared/line.js';
import type { Line } from '../shared/state.js';
import { findPrefixLength } from './prefixes.js';

/**
 * Whether the content would start a record if its no-break spaces were plain ones. If they all stand behind a prefix,
 * the answer is no: the prefix comes off first, so that only its writer is affected.
 */
export function hidesHeader(content: string): boolean {
  const firstNoBreak = content.indexOf(NO_BREAK_SPACE);
  if (firstNoBreak < 0 || findHeader(content) >= 0) return false;
  const prefixLength = findPrefixLength(withPlainSpaces(content));
  return prefixLength === 0 || prefixLength > firstNoBreak;
}

/** The line with plain spaces in its content. Every character keeps its position in the input. */
export function withSpacesRestored(line: Line): Line {
  return withText(line, withPlainSpaces(contentOf(line)), line.origin, line.textOffset + line.start);
}
