import { isBlockCloser, isBlockLine } from '../syntax/fields/block.js';
import { scanPayload } from '../syntax/fields/call.js';
import { hasAt, SPACE, TAB, trimmedEnd } from '../syntax/characters.js';
import { findForeignSign } from '../syntax/foreign.js';
import type { Header } from '../syntax/header/header.js';
import type { Payload } from '../syntax/fields/payload.js';
import { scanPairsAfterBlock } from '../syntax/fields/structured.js';
import { scanTraceHead, scanTraceMarker } from '../syntax/trace/head.js';
import { scanBracketedLine } from '../syntax/trace/line.js';
import { isTraceEnd } from '../syntax/trace/trace.js';
import { bracketBalance } from '../syntax/fields/unquoted.js';
import type { Draft } from './draft.js';
import { contentOf, type Line } from './line.js';

const DIFF_LINE = /^[-+@ \u00a0]/;

/** Reads a record's first line to learn what could continue it. */
export function readFirstLine(draft: Draft, header: Header): void {
  const { text, end } = draft.first;
  const start = header.bodyStart;
  draft.traceMarker = scanTraceMarker(text, start, end);
  if (draft.traceMarker !== null) {
    // A collapsed block is all on this line.
    draft.expects = draft.isCollapsed && hasAt(text, '] END', trimmedEnd(text, start, end) - 5) ? 'nothing' : 'trace';
    return;
  }
  draft.payload = scanPayload(text, start, end, draft.isCollapsed, null);
  if (draft.payload === null) draft.expects = 'text';
  else expectRestOf(draft, draft.payload, text, start, end);
}

/** Whether the text is one of the record's Trace lines or block lines. */
export function provablyContinues(draft: Draft, text: string, start: number, end: number): boolean {
  if (draft.expects === 'block') return isBlockLine(text, start, end) || isBlockCloser(text, start, end);
  if (draft.expects !== 'trace' || draft.traceMarker === null) return false;
  if (draft.traceMarker === '') return scanBracketedLine(text, start, end, null) !== null;
  return start + draft.traceMarker.length <= end && hasAt(text, draft.traceMarker, start);
}

/** Whether a header in this content would be quoted by the record, not the start of another. */
export function enclosesHeaders(draft: Draft, content: string): boolean {
  const first = content.charCodeAt(0);
  return (
    provablyContinues(draft, content, 0, content.length) ||
    (draft.expects !== 'block' && (first === SPACE || first === TAB))
  );
}

/** Whether a line that proves nothing is taken for more of the record's text. */
export function probablyContinues(draft: Draft, line: Line): boolean {
  if (draft.expects === 'block') return false;
  const sign = findForeignSign(contentOf(line));
  const previous = draft.laterLines?.at(-1);
  if (sign === null || previous === undefined) return sign === null;
  // In a message that already spans lines, these two are quoted output and a line of a diff.
  return sign.kind === 'progress' || (sign.kind === 'shell-trace' && DIFF_LINE.test(contentOf(previous)));
}

/** Updates what could continue the record, now that it has taken this line. */
export function readLaterLine(draft: Draft, { text, start, end }: Line): void {
  if (draft.expects === 'trace') {
    const markerEnd = start + (draft.traceMarker?.length ?? 0);
    if (isTraceEnd(text, markerEnd, trimmedEnd(text, markerEnd, end))) draft.expects = 'nothing';
  } else if (draft.expects === 'block' && isBlockCloser(text, start, end)) {
    expectRestOf(draft, scanPairsAfterBlock(text, start + ' >'.length, end), text, start, end);
  } else if (draft.expects === 'bracket') {
    draft.openBrackets += bracketBalance(text, start, end);
    if (draft.openBrackets <= 0) draft.expects = 'nothing';
  }
}

/** After a line of pairs, only what they left open can continue the record. */
function expectRestOf(draft: Draft, pairs: Payload | null, text: string, start: number, end: number): void {
  draft.expects = pairs?.unclosed ?? 'nothing';
  if (draft.expects === 'bracket') draft.openBrackets = Math.max(1, bracketBalance(text, start, end));
}

/** Whether Go always writes more of this record: the end of its block, or the END line of a nested Trace. */
export function isProvablyUnfinished(draft: Draft): boolean {
  if (draft.expects !== 'trace') return draft.expects === 'block';
  const { text, end } = draft.first;
  const nameStart = (draft.header?.bodyStart ?? end) + (draft.traceMarker?.length ?? 0);
  return scanTraceHead(text, nameStart, end, null)?.isNested ?? false;
}
