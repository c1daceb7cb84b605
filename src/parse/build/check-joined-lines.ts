import { report, type Diagnosed } from '../../model/diagnostic.js';
import { nextHeaderCandidate, scanHeader } from '../../syntax/header/header.js';
import type { RecordDraft, TextDraft } from '../shared/draft.js';
import { contentOf } from '../shared/line.js';

const GLUED_HEADERS = 3;
const MIN_LENGTH = (GLUED_HEADERS + 1) * 'I0101 00:00:00.000000       1 a:1]'.length;

/** What stands before a header that a message quotes. */
const QUOTING = /(?:[\s"'`]|\\n)$/;
/** An input with no newline at all is suspect, so there only an opening quote excuses a header, and a space in a bare line. */
const QUOTING_IN_BARE_INPUT = /(?:\s|\\n|[\s=:,([\\]["'`])$/;
const QUOTING_IN_WRAPPED_INPUT = /\\[n"]$/;

/** Reports lines that were given as chunks, and so ran together. */
export function checkJoinedLines({ kind, first }: RecordDraft | TextDraft, found: Diagnosed): void {
  if (first.end - first.start < MIN_LENGTH) return;
  const isWholeInput = first.offset === 0 && (first.ending === 'none' || first.ending === 'limit');
  if (kind === 'text' && !isWholeInput) return;
  const content = contentOf(first);
  const quoting = !isWholeInput ? QUOTING : first.envelope === null ? QUOTING_IN_BARE_INPUT : QUOTING_IN_WRAPPED_INPUT;
  if ((kind === 'text' && content.includes('}{"')) || holdsGluedHeaders(content, quoting)) {
    const advice = 'Pass them to parseKlogLines or parseKlogLineStream.';
    report(found, 'joined-lines', `Lines were joined with no newline between them. ${advice}`);
  }
}

function holdsGluedHeaders(content: string, quoting: RegExp): boolean {
  // The quickest way to rule most lines out: each header has a bracket.
  for (let count = 0, bracket = -1; count <= GLUED_HEADERS; count++) {
    bracket = content.indexOf(']', bracket + 1);
    if (bracket < 0) return false;
  }
  let count = 0;
  for (let at = nextHeaderCandidate(content, 1); at < content.length; at = nextHeaderCandidate(content, at + 1)) {
    if (quoting.test(content.slice(Math.max(0, at - 2), at))) continue;
    const padding = scanHeader(content, at, content.length)?.caller.padding ?? 'lost';
    if (padding !== 'lost' && ++count === GLUED_HEADERS) return true;
  }
  return false;
}
