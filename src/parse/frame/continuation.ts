import { withoutColors } from '../../envelope/color.js';
import { hasAt, TAB, trimmedEnd } from '../../syntax/characters.js';
import { blockCloserLength, isBlockLine } from '../../syntax/fields/block.js';
import { scanPayload } from '../../syntax/fields/call.js';
import { DISCARD, type Payload } from '../../syntax/fields/payload.js';
import { scanPairsAfterBlock } from '../../syntax/fields/structured.js';
import { bracketBalance } from '../../syntax/fields/unquoted.js';
import { findForeignSign, OUTSIDE, STRONG, WEAK, type Strength } from '../../syntax/foreign.js';
import { scanHeader } from '../../syntax/header/header.js';
import { hasNestedTiming } from '../../syntax/trace/head.js';
import { isEndLine, scanBracketedLine } from '../../syntax/trace/line.js';
import { isSameUtcSecond, msBetweenStamps } from '../../time/stamp.js';
import type { Settings } from '../options.js';
import { contentOf } from '../shared/line.js';
import type { Expectation, Line, RecordDraft, Writer } from '../shared/state.js';

/** klog writes a record in one call, so its collector stamps the lines within milliseconds. */
const MAX_STAMP_GAP_MS = 2000;
const MIN_RULE_LENGTH = 20;
/** Ginkgo writes one rule of this length between its specs. Such a rule opens no section. */
const GINKGO_RULE_LENGTH = 30;
/**
 * client-go writes this after a body that it has truncated. The message ends there, even with a bracket or quote open.
 */
const TRUNCATED = /\[truncated \d{1,10} chars\]$/;

/** The start of a unified diff, whose next line looks like a shell's trace. */
const DIFF_START = /(?:^|\s)--- \S/;
/**
 * The line that closes a block. rsyslog drops the space before the `>`, so a bare `>` counts too, unless text other
 * than a pair follows it, as in a quoted mail.
 */
const TABBED_BLOCK_END = /^ >|^>(?:\s?$| [^\s="]+=)/;

/**
 * The weakest foreign sign that ends a record in each state. In the other states the record may be quoting a command's
 * output, so it takes a `STRONG` sign.
 */
const WEAKEST_SIGN: Partial<Record<Expectation, Strength>> = {
  'unlikely-text': WEAK,
  'old-trace': WEAK,
  'ruled-text': OUTSIDE,
};

/** What could continue the writer's open record. */
export function expectationOf(draft: RecordDraft): Expectation {
  const { writer } = draft.first;
  if (writer.expects === 'unread') readFirstLine(draft, writer);
  return writer.expects;
}

function readFirstLine({ first, header, traceMarker, isCollapsed }: RecordDraft, writer: Writer): void {
  const { text, end } = first;
  const start = header.bodyStart;
  if (traceMarker !== null) {
    // In a log that has lost its newlines, this one line may hold the whole Trace block.
    if (isCollapsed && hasAt(text, '] END', trimmedEnd(text, start, end) - 5)) writer.expects = 'nothing';
    else writer.expects = hasNestedTiming(text, start + traceMarker.length, end) ? 'trace' : 'old-trace';
    return;
  }
  const payload = scanPayload(text, start, end, isCollapsed, DISCARD, header.caller.pid !== null);
  if (payload !== null) expectRestOf(payload, first, start, writer);
  else expectMoreText(text.slice(start, end).trimEnd(), writer);
}

function expectMoreText(message: string, writer: Writer): void {
  writer.openBrackets = Math.max(0, bracketBalance(message, 0, message.length));
  const announcesMore =
    message === '' ||
    message.endsWith(':') ||
    writer.openBrackets > 0 ||
    hasOpenQuote(message) ||
    DIFF_START.test(message);
  writer.expects = announcesMore && !TRUNCATED.test(message) ? 'quoted-text' : 'unlikely-text';
}

function hasOpenQuote(message: string): boolean {
  let isOpen = false;
  for (let at = message.indexOf('"'); at >= 0; at = message.indexOf('"', at + 1)) {
    if (message[at - 1] !== '\\') isOpen = !isOpen;
  }
  return isOpen;
}

/** After a line of `key=value` pairs, the record goes on only if they left a block or a bracket open. */
function expectRestOf(pairs: Payload | null, { text, end }: Line, start: number, writer: Writer): void {
  writer.expects = pairs?.unclosed ?? 'nothing';
  if (writer.expects === 'bracket') writer.openBrackets = Math.max(1, bracketBalance(text, start, end));
}

/** Whether the line is one of the record's Trace lines or block lines. */
export function provablyContinues(draft: RecordDraft, line: Line): boolean {
  const { text, start, end } = line;
  const expects = expectationOf(draft);
  const { traceMarker } = draft;
  if (expects === 'block' || expects === 'tabbed-block') {
    if (isBlockLine(text, start, end)) return true;
    return expects === 'block' ? blockCloserLength(text, start, end) > 0 : TABBED_BLOCK_END.test(contentOf(line));
  }
  if (traceMarker === null) return false;
  if (traceMarker === '') return scanBracketedLine(text, start, end, null) !== null;
  return start + traceMarker.length <= end && hasAt(text, traceMarker, start);
}

/**
 * Whether a line that is neither a Trace line nor a block line continues the record's message. It does unless it shows
 * a foreign sign, and the way the message ends decides how strong that sign must be.
 */
export function probablyContinues(draft: RecordDraft, line: Line, { isForeign }: Settings): boolean {
  const expects = expectationOf(draft);
  if (expects === 'tabbed-block' || (isPrintf(expects) && isStampedLater(draft, line))) return false;
  const weakest = WEAKEST_SIGN[expects] ?? STRONG;
  const content = withoutColors(contentOf(line));
  if (isForeign?.(content) || (expects === 'unlikely-text' && isMerePunctuation(content))) return false;
  return findForeignSign(weakest === WEAK ? content.trimStart() : content, weakest) === null;
}

/**
 * Whether the line is the writer's next record, indented by one space in a paste. If its pid differs, or the open
 * message announces more, it is taken for a log that the message quotes.
 */
export function isShiftedRecord(draft: RecordDraft, { text, start, end }: Line): boolean {
  const isShifted = text[start] === ' ' && scanHeader(text, start + 1, end)?.caller.pid === draft.header.caller.pid;
  return isShifted && !isQuoting(expectationOf(draft));
}

export function isQuoting(expects: Expectation): boolean {
  return expects === 'quoted-text' || expects === 'ruled-text';
}

/**
 * Whether the line has no letters, like the `...` with which people shorten a log. An open bracket, a rule of dashes,
 * `[]` and `{}` do not count, because programs print those.
 */
function isMerePunctuation(content: string): boolean {
  return (
    !/\p{L}|\[\]|\{\}/u.test(content) && bracketBalance(content, 0, content.length) <= 0 && !isRule(content.trim())
  );
}

export function isPrintf(expects: Expectation): boolean {
  return expects === 'unlikely-text' || isQuoting(expects);
}

function isStampedLater({ first, lines }: RecordDraft, { stamp }: Line): boolean {
  const previous = (lines?.last ?? first).stamp;
  if (previous === null || stamp === null || isSameUtcSecond(previous, stamp)) return false;
  return Math.abs(msBetweenStamps(previous, stamp)) >= MAX_STAMP_GAP_MS;
}

/** Updates what could continue the record, now that it has taken this line. */
export function readLaterLine({ first: { writer }, traceMarker }: RecordDraft, line: Line): void {
  const { text, start, end } = line;
  const { expects } = writer;
  if (traceMarker !== null) {
    const markerEnd = start + traceMarker.length;
    const textEnd = trimmedEnd(text, markerEnd, end);
    if (isEndLine(text, scanBracketedLine(text, markerEnd, textEnd, null), textEnd)) writer.expects = 'nothing';
  } else if (isPrintf(expects)) {
    readLaterText(contentOf(line).trim(), writer);
  } else if (expects === 'bracket') {
    writer.openBrackets += bracketBalance(text, start, end);
    if (writer.openBrackets <= 0) writer.expects = 'nothing';
  } else {
    const pairsStart = start + blockCloserLength(text, start, end);
    if (pairsStart > start) expectRestOf(scanPairsAfterBlock(text, pairsStart, end), line, start, writer);
    else if (text.charCodeAt(start) === TAB) writer.expects = 'tabbed-block';
  }
}

/**
 * Reads a later line of a printf message. Such a message is taken to be quoting output until the brackets that it
 * opened have closed.
 */
function readLaterText(text: string, writer: Writer): void {
  const wasOpen = writer.openBrackets > 0;
  writer.openBrackets = Math.max(0, writer.openBrackets + bracketBalance(text, 0, text.length));
  if (isRule(text) !== (writer.expects === 'ruled-text')) writer.expects = 'ruled-text';
  else if (wasOpen && writer.openBrackets === 0) expectMoreText(text, writer);
  else writer.expects = 'quoted-text';
}

function isRule(text: string): boolean {
  return text.length >= MIN_RULE_LENGTH && text.length !== GINKGO_RULE_LENGTH && !/[^-]/.test(text);
}

/** Whether Go always writes more of this record: the end of its block, or the END line of a nested Trace. */
export function isProvablyUnfinished(draft: RecordDraft): boolean {
  const expects = expectationOf(draft);
  return expects === 'trace' || expects === 'block' || expects === 'tabbed-block';
}
