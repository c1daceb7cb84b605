import type { Settings } from '../parse/options.js';
import { createPipeline } from '../parse/pipeline.js';
import type { Writer } from '../parse/shared/state.js';
import { Splitter } from '../parse/split/splitter.js';
import { nextHeaderCandidate, scanHeader } from '../syntax/header/header.js';
import { endInInput } from './positions.js';

const MIN_LOOK_BACK_LENGTH = 512;
/**
 * The furthest to look back. It bounds the cost where no record's start can be found, as in a long run of lines without
 * a header.
 */
const MAX_LOOK_BACK_LENGTH = 131_072;
/**
 * The parser tells from a line's start whether it is collapsed. If the start is further back than this, the headers
 * nearby decide.
 */
const LONG_LINE_LENGTH = 32_768;
/**
 * Only this much of a viewport is checked for lines of earlier records. For the rest, that part serves as the
 * look-back.
 */
const MAX_PROBED_LENGTH = 16_384;
const MAX_LINE_REST_LENGTH = 1024;
/** Matches a prefix that may really be indentation, before a header that another record quotes. */
const INDENTATION = /^\s|\s\s$| \t/;

/**
 * Finds where to start reading, so that the text from `start` up to `end` is divided into the same records as in the
 * whole input.
 */
export function findLookBackStart(input: string, start: number, end: number, settings: Settings): number {
  const lineRest = input.slice(end, end + MAX_LINE_REST_LENGTH);
  // The last line is read to its end, because a part of it may not show its writer or its header.
  const probeEnd = Math.min(end + (lineRest.indexOf('\n') + 1 || lineRest.length), start + MAX_PROBED_LENGTH);
  for (let length = MIN_LOOK_BACK_LENGTH; length < start; length *= 4) {
    const from = findBoundary(input, start - length, start, settings);
    if (from === null) continue;
    if (length >= MAX_LOOK_BACK_LENGTH || isSelfContained(input.slice(from, probeEnd), start - from, settings)) {
      return from;
    }
  }
  return 0;
}

/**
 * Finds the first start of a line between `from` and `to`, or else the first start of a record in a collapsed line. It
 * searches in slices, so that no search runs on through the rest of the input.
 */
function findBoundary(input: string, from: number, to: number, { collapsed }: Settings): number | null {
  const text = input.slice(from, to);
  const lf = text.indexOf('\n');
  if (lf >= 0) return from + lf + 1;
  const isLongLine = from >= LONG_LINE_LENGTH && !input.slice(from - LONG_LINE_LENGTH, from).includes('\n');
  if (collapsed === false || !isLongLine) return null;
  for (let at = nextHeaderCandidate(text, 1); at < text.length; at = nextHeaderCandidate(text, at + 1)) {
    const padding = text[at - 1] === ' ' ? scanHeader(text, at, text.length)?.caller.padding : undefined;
    if (padding !== undefined && (padding !== 'kept' || collapsed === true)) return from + at;
  }
  return null;
}

/** Whether no line past `start` could belong to a record that began before the text. */
function isSelfContained(text: string, start: number, settings: Settings): boolean {
  const writersWithRecord = new Set<Writer>();
  let hasOrphan = false as boolean;
  const { lines, root, queue } = createPipeline(settings, {
    add(draft) {
      const { writer, envelope } = draft.first;
      const mayBeQuoted = writersWithRecord.size === 0 && INDENTATION.test(envelope?.prefix ?? '');
      if (draft.kind !== 'text' && !mayBeQuoted) writersWithRecord.add(writer);
      hasOrphan ||= !writersWithRecord.has(writer) && endInInput(draft) > start;
    },
  });
  new Splitter(lines, settings, root).push(text, true);
  queue.end();
  return !hasOrphan;
}
