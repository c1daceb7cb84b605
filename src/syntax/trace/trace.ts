import { NO_DIAGNOSTICS, report, type Diagnosed } from '../../model/diagnostic.js';
import type { Marks } from '../../model/token.js';
import type { TraceStep } from '../../model/trace.js';
import { hasAt, LF, SPACE, trimmedEnd } from '../characters.js';
import { MAX_DEPTH } from '../json/value.js';
import { ID_START, scanTraceHead, type TraceHead } from './head.js';
import { isEndLine, readBracketedStep, scanBracketedLine, scanNestedLine, type TraceLine } from './line.js';

/** A Trace block, before its start is dated. */
export interface TraceBlock extends Diagnosed {
  readonly id: string | null;
  readonly head: TraceHead;
  readonly firstLine: string;
  readonly steps: TraceStep[];
  /** From the END line, once it has been read. */
  exactTotalMs: number | null;
}

// Lines of the 2017 form have no marker, only their brackets, which a quoted name may precede.
const UNMARKED_LINE = /[\n ](?="[^"\n]*" \[\d[^\] \n]{0,40}\] \[\d)|\n(?=\[\d)|(?<!") (?=\[\d[^\] \n]{0,40}\] \[\d)/g;

/** Reads a body that `scanTraceMarker` found `marker` in; `null` if its first line is not a trace's after all. */
export function scanTrace(body: string, marker: string, isCollapsed: boolean, marks: Marks): TraceBlock | null {
  let next = findNextLine(body, marker, 0, isCollapsed);
  const headEnd = trimmedEnd(body, 0, next);
  markId(marker, 0, marks);
  const head = scanTraceHead(body, marker === '' ? ID_START : marker.length, headEnd, marks);
  if (head === null) return null;

  const lineBreak = body.indexOf('\n');
  const block: TraceBlock = {
    id: marker === '' ? null : marker.slice(ID_START, -']: '.length),
    head,
    firstLine: body.slice(0, lineBreak >= 0 && lineBreak < headEnd ? lineBreak : headEnd),
    steps: [],
    exactTotalMs: null,
    diagnostics: NO_DIAGNOSTICS,
  };
  const openLists = [block.steps];
  while (next < body.length) {
    markId(marker, next, marks);
    const start = next + marker.length;
    next = findNextLine(body, marker, start, isCollapsed);
    const end = trimmedEnd(body, start, next);
    const nested = head.isNested ? scanNestedLine(body, start, end, marks) : null;
    if (nested !== null) addNested(block, openLists, nested);
    else addBracketed(block, body, start, end, marks);
  }
  // Between 2017 and Kubernetes 1.18, Go leaves END out when the last step was near the end.
  if (block.exactTotalMs === null && (head.isNested || head.totalMs === null)) {
    report(
      block,
      'incomplete-trace',
      'The Trace block has no END line, so steps may be missing. Was the log truncated or filtered?',
    );
  }
  return block;
}

/** A line without the marker belongs to the one before it, because a value may hold newlines. */
function findNextLine(body: string, marker: string, from: number, isCollapsed: boolean): number {
  if (marker === '') return findNextUnmarkedLine(body, from, isCollapsed);
  if (!isCollapsed) {
    let lf = body.indexOf('\n', from);
    while (lf >= 0 && !hasAt(body, marker, lf + 1)) lf = body.indexOf('\n', lf + 1);
    return lf < 0 ? body.length : lf + 1;
  }
  for (let at = body.indexOf(marker, from + 1); at >= 0; at = body.indexOf(marker, at + 1)) {
    const before = body.charCodeAt(at - 1);
    if (before === LF || before === SPACE) return at;
  }
  return body.length;
}

function findNextUnmarkedLine(body: string, from: number, isCollapsed: boolean): number {
  UNMARKED_LINE.lastIndex = from;
  while (UNMARKED_LINE.test(body)) {
    if (isCollapsed || body.charCodeAt(UNMARKED_LINE.lastIndex - 1) === LF) return UNMARKED_LINE.lastIndex;
  }
  return body.length;
}

function markId(marker: string, lineStart: number, marks: Marks): void {
  if (marker !== '') {
    marks?.push({ kind: 'trace-id', start: lineStart + ID_START, end: lineStart + marker.length - ']: '.length });
  }
}

/** Nesting is read from the brackets, since collapsed logs have lost the indentation. */
function addNested(block: TraceBlock, openLists: TraceStep[][], { step, children, closedSpans }: TraceLine): void {
  const siblings = openLists[openLists.length - 1] ?? block.steps;
  siblings.push(step);
  if (children !== null) openLists.push(openLists.length < MAX_DEPTH ? children : siblings);
  if (openLists.length > MAX_DEPTH + (children === null ? 0 : 1)) {
    report(
      block,
      'nesting-too-deep',
      `Spans nest more than ${MAX_DEPTH} levels deep; deeper ones are listed at the last level.`,
    );
  }
  if (closedSpans >= openLists.length) reportMalformed(block);
  for (let closed = 0; closed < closedSpans && openLists.length > 1; closed++) openLists.pop();
}

function addBracketed(block: TraceBlock, body: string, start: number, end: number, marks: Marks): void {
  const line = scanBracketedLine(body, start, end, marks);
  if (line !== null && isEndLine(body, line, end)) {
    block.exactTotalMs = line.sinceStartMs;
  } else if (line !== null && !block.head.isNested) {
    block.steps.push(readBracketedStep(body, line, end, block.id !== null, marks));
  } else {
    // In a collapsed log, another program's line may trail the END.
    if (line !== null && body.startsWith('END', line.textStart)) block.exactTotalMs = line.sinceStartMs;
    marks?.push({ kind: 'text', start: line?.textStart ?? start, end });
    reportMalformed(block);
  }
}

export function reportMalformed(target: Diagnosed): void {
  report(
    target,
    'malformed-trace',
    'Part of the Trace block is not as Go writes it, perhaps truncated; `raw` has its text.',
  );
}
