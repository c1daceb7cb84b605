import { isRow } from '../../envelope/layer.js';
import { report, type Diagnosed } from '../../model/diagnostic.js';
import { detachString } from '../../support/strings.js';
import { findEncodingFault } from '../../syntax/encoding.js';
import { SECTION_TITLE } from '../../syntax/foreign.js';
import { nextHeaderCandidate, scanHeader } from '../../syntax/header/header.js';
import { utcDateTime } from '../../time/calendar.js';
import { instantOfClock, isEarlier, msBetweenInstants, msBetweenStamps } from '../../time/stamp.js';
import { contentOf } from '../shared/line.js';
import type { Draft, RecordDraft, TextDraft } from '../shared/state.js';

export const UNSORTED_ROWS =
  'The log has rows out of order, which separates records from their lines. Pass all of it to parseKlogExport.';

const NEWEST_FIRST =
  'The log runs newest first, which separates records from their lines. Pass all of it to parseKlogExport.';

/**
 * A stream cannot count all its steps in time before it decides. It counts as newest first once time has fallen this
 * often, and each rise adds this many to the falls that are needed.
 */
const MIN_FALLS = 3;
/**
 * Threads may write their lines out of order by up to this much. Falls this small must come three times as often to
 * count.
 */
export const MAX_THREAD_SKEW_MS = 1000;
/** A writer whose time has risen this often runs forwards, and is no longer watched. */
const MAX_RISES = 8;

/** Looks for signs that the input as a whole is not what this call reads. Each is reported once. */
export class InputChecks {
  /** Whether a wrong order has been reported already. */
  private isOver = false;

  /** `isDirectionKnown` is true of an export, which was judged as a whole, and of a log that is being resumed. */
  constructor(private readonly isDirectionKnown: boolean) {}

  check(draft: Draft, found: Diagnosed): void {
    const { first } = draft;
    const fault = first.offset === 0 ? findEncodingFault(first.raw) : null;
    if (fault !== null) report(found, fault.code, fault.message);
    const isWatched = !this.isDirectionKnown && first.writer.trend.rises < MAX_RISES;
    if (this.isOver || (!isWatched && first.stamp === null)) return;
    const message = isWatched && showsNewestFirst(draft) ? NEWEST_FIRST : showsUnsortedRows(draft) && UNSORTED_ROWS;
    this.isOver = message !== false;
    if (message !== false) report(found, 'export-file', message);
  }
}

/**
 * Whether the writer's entries run newest first. It goes by the collector's times, and by the records' own clocks where
 * those times are missing or equal.
 */
function showsNewestFirst(draft: Draft): boolean {
  const { stamp, writer } = draft.first;
  const { lastStamp, lastClock, trend } = writer;
  if (draft.kind === 'text' && SECTION_TITLE.test(contentOf(draft.first))) {
    // Another file's lines follow the title.
    writer.lastClock = null;
    return false;
  }
  const stampStepMs = stamp === null ? 0 : msBetweenStamps(lastStamp, stamp);
  if (stamp !== null) writer.lastStamp = detachString(stamp);
  if (draft.kind !== 'text') {
    writer.lastClock = instantOfClock(draft.kind === 'json' ? utcDateTime(draft.json.epochMs) : draft.header);
  }
  const stepMs = stampStepMs || (lastClock && writer.lastClock ? msBetweenInstants(lastClock, writer.lastClock) : 0);
  trend.add(stepMs);
  const minFalls = stampStepMs < 0 || stepMs <= -MAX_THREAD_SKEW_MS ? MIN_FALLS : 3 * MIN_FALLS;
  return stepMs < 0 && trend.isNewestFirst(minFalls * (trend.rises + 1));
}

/**
 * Whether rows are out of order in a way that matters. A row without a header joins the record before it, so it lands
 * in the wrong record if it is out of place. Records of one row each may come in any order.
 */
function showsUnsortedRows(draft: Draft): boolean {
  const { first } = draft;
  const { stamp, writer } = first;
  if (stamp === null || !isRow(first.envelope)) return false;
  const lines = draft.kind === 'record' ? draft.lines : null;
  const lastStamp = lines?.last.stamp ?? stamp;
  const endsWithoutHeader = draft.kind === 'text' || lastStamp !== stamp;
  if (lines?.hasLateRow) return true;
  const isLate = isEarlier(stamp, writer.latestRowStamp);
  const { lastRow } = writer;
  writer.lastRow = isLate ? 'late' : endsWithoutHeader ? 'no-header' : 'header';
  if (isLate) return endsWithoutHeader || lastRow === 'no-header';
  writer.latestRowStamp = lastStamp;
  return draft.kind === 'text' && lastRow === 'late';
}

/** Reports an entry that a limit ended. */
export function checkLimits(draft: Draft, found: Diagnosed): void {
  const limit = draft.first.ending === 'limit' ? 'length' : draft.kind === 'record' ? draft.limit : 'none';
  if (limit === 'none') return;
  const cause =
    limit === 'length'
      ? 'The entry is longer than `maxEntryLength`; the rest follows as text. Raise the limit to keep it whole.'
      : 'Too much of other writers waited behind this record; any rest follows as text. Parse its writer alone.';
  report(found, 'entry-too-long', cause);
}

const GLUED_HEADERS = 3;
const MIN_LENGTH = (GLUED_HEADERS + 1) * 'I0101 00:00:00.000000       1 a:1]'.length;

/** What stands before a header that a message merely quotes. A CR is listed because it gets another diagnostic. */
const QUOTING = /(?:[\r"'`]|\\n)$/;
/** An input without any newline has probably been joined, so there a quote counts only if it opens a string. */
const QUOTING_IN_BARE_INPUT = /(?:\r|\\n|[\s=:,([\\]["'`])$/;
const QUOTING_IN_WRAPPED_INPUT = /\\[n"]$/;
const JOINED_JSON_RECORDS = /\}\s{0,2}\{"ts":\d/;

/** Reports lines that ran together, because they were given as chunks or their newlines became spaces. */
export function checkJoinedLines({ kind, first }: RecordDraft | TextDraft, found: Diagnosed): void {
  if (first.end - first.start < MIN_LENGTH) return;
  const isWholeInput = first.offset === 0 && (first.ending === 'none' || first.ending === 'limit');
  const content = contentOf(first);
  const quoting = !isWholeInput ? QUOTING : first.envelope === null ? QUOTING_IN_BARE_INPUT : QUOTING_IN_WRAPPED_INPUT;
  const isJoined =
    kind === 'text'
      ? (content.includes('}') && JOINED_JSON_RECORDS.test(content)) ||
        (isWholeInput && (content.includes('}{"') || holdsGluedHeaders(content, quoting)))
      : holdsGluedHeaders(content, quoting);
  if (isJoined) {
    const advice = 'Pass them to parseKlogLines or parseKlogLineStream, or give `collapsed: true` if spaces part them.';
    report(found, 'joined-lines', `Lines were joined with no newline between them. ${advice}`);
  }
}

function holdsGluedHeaders(content: string, quoting: RegExp): boolean {
  // Each header ends in a bracket, so counting brackets rules out most lines quickly.
  for (let count = 0, bracket = -1; count <= GLUED_HEADERS; count++) {
    bracket = content.indexOf(']', bracket + 1);
    if (bracket < 0) return false;
  }
  let count = 0;
  let outsideStrings: string | undefined;
  for (let at = nextHeaderCandidate(content, 1); at < content.length; at = nextHeaderCandidate(content, at + 1)) {
    const before = content.slice(Math.max(0, at - 2), at);
    // A string may hold another program's log on one line.
    outsideStrings ??= content.replace(/\\./g, '__').replace(/"[^"]*"/g, (string) => '"'.repeat(string.length));
    if (quoting.test(before) || (/\s$/.test(before) && outsideStrings[at] === '"')) continue;
    const padding = scanHeader(content, at, content.length)?.caller.padding ?? 'lost';
    if (padding !== 'lost' && ++count === GLUED_HEADERS) return true;
  }
  return false;
}
