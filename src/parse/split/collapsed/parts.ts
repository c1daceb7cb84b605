import { findKlog } from '../../../envelope/formats.js';
import { SPACE } from '../../../syntax/characters.js';
import { findHeader } from '../../../syntax/header/header.js';
import { contentOf, takeFront, type LineSink } from '../../shared/line.js';
import type { Line } from '../../shared/state.js';
import type { FastLane } from '../fast-lane.js';

/**
 * Finds the space before a line of zap or logrus, which is recognised by its own time and level. It also matches
 * escapes, quotes and both ends of a `key=<` block, so that the search can skip what is inside them.
 */
const LANDMARK =
  /\\.|"|=<(?= )| >(?= )| (?=\{"level":"\w+",(?:"logger":"[^"]{0,99}",)?"(?:ts|time)":|\{"(?:ts|time)":[^,]{1,40},"level":|(?:time|ts)="?[\d-]{10}[T ][\d:.Z+-]{8,24}"? level=[a-zA-Z]{4,7} |level=[a-z]{4,7} (?:time|ts)="?\d{4}-)/g;

/** Every line of zap and logrus has this word, so a part without it is not searched. */
const LEVEL = 'level';

/** Emits what lies between two record starts of a collapsed line: a record, and any lines that had stood around it. */
export class CollapsedParts {
  /** The input has no `LEVEL` before this offset. Remembering that saves a search in each part. */
  private clearToOffset = 0;

  constructor(
    private readonly next: LineSink,
    private readonly lane: FastLane | null,
  ) {}

  emit(part: Line, isFirst: boolean): void {
    const { next } = this;
    // Collapsing turns the last newline into a space too.
    if (part.ending !== 'space' && part.end > part.start && part.text.charCodeAt(part.end - 1) === SPACE) part.end--;
    if (isFirst) emitTitle(part, next);
    if (this.mayHoldLevel(part)) emitUpToLastForeignLine(part, next);
    if (this.lane?.takeCollapsed(part) !== true) next.accept(part, null);
  }

  private mayHoldLevel({ text, textOffset, start, end }: Line): boolean {
    if (this.clearToOffset >= textOffset + end) return false;
    const at = text.indexOf(LEVEL, start);
    this.clearToOffset = textOffset + (at < 0 ? text.length - LEVEL.length : at);
    return at >= 0 && at < end;
  }
}

/** What precedes the first header was a line of its own, unless it is an envelope. */
function emitTitle(part: Line, next: LineSink): void {
  const content = contentOf(part);
  const titleLength = findKlog(content) === 'record' ? 0 : findHeader(content);
  if (titleLength > 0) emitUpTo(part, part.start + titleLength, next);
}

function emitUpToLastForeignLine(part: Line, next: LineSink): void {
  const { start } = part;
  let isInString = false;
  let isInBlock = false;
  for (const { 0: landmark, index } of contentOf(part).matchAll(LANDMARK)) {
    if (landmark === '"') isInString = !isInString && !isInBlock;
    else if (isInString) continue;
    else if (landmark === '=<' || landmark === ' >') isInBlock = landmark === '=<';
    else if (landmark === ' ' && !isInBlock) emitUpTo(part, start + index + 1, next);
  }
}

function emitUpTo(part: Line, nextStart: number, next: LineSink): void {
  const end = part.text.charCodeAt(nextStart - 1) === SPACE ? nextStart - 1 : nextStart;
  next.accept(takeFront(part, end, 'space', nextStart, part.textOffset + nextStart), null);
}
