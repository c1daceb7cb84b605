import type { Mark, Token } from '../model/token.js';
import { scanBody } from '../parse/assemble/body.js';
import { toSettings, type ParseOptions, type Settings } from '../parse/options.js';
import { createPipeline } from '../parse/pipeline.js';
import { contentOf } from '../parse/shared/line.js';
import type { Draft } from '../parse/shared/state.js';
import { Splitter } from '../parse/split/splitter.js';
import { checkNumber, describe } from '../support/arguments.js';
import { scanMarkedHeader } from '../syntax/header/header.js';
import { scanJsonRecord } from '../syntax/json/record.js';
import { AROUND_CONTENT, fillGaps, INSIDE_CONTENT } from './gaps.js';
import { endInInput, toInputMarks } from './positions.js';
import { findLookBackStart } from './look-back.js';

/** How much input is read before its tokens are yielded. */
const STEP_LENGTH = 1 << 12;

/**
 * The options of {@link tokenize}.
 *
 * @category Tokens and single lines
 */
export interface TokenizeOptions extends Pick<ParseOptions, 'collapsed' | 'multiline' | 'isForeign'> {
  /**
   * The index at which the visible part of the input starts, which is 0 by default. Only the tokens that overlap that
   * part are yielded. They are whole, and have their positions in the whole input.
   *
   * Reading begins at a record shortly before `start`, so the cost does not depend on where that is. The tokens can
   * differ from those of the whole input only where they depend on a much earlier line, such as the start of a panic.
   */
  readonly start?: number | undefined;
  /** The index at which the visible part ends. By default it is the end of the input. */
  readonly end?: number | undefined;
}

/**
 * Splits a log into tokens, by the same grammar that {@link parseKlog} uses. The tokens cover the input with no gap or
 * overlap, and none is empty.
 *
 * @example
 * ```ts
 * const tokens = [...tokenize('I0412 10:00:00.000100       1 main.go:3] "Up" port=443\n')];
 * console.log(tokens.filter(({ kind }) => kind === 'key').map(({ text }) => text)); // [ 'port' ]
 * ```
 *
 * @category Tokens and single lines
 */
export function tokenize(input: string, options?: TokenizeOptions): IterableIterator<Token> {
  if (typeof input !== 'string') {
    throw new TypeError(`tokenize takes a string, but got ${describe(input)}. Decode bytes with a TextDecoder first.`);
  }
  const settings = { ...toSettings(options), keepsLines: true };
  const { start = 0, end = Infinity } = options ?? {};
  checkNumber('start', start, 'a whole number from 0', (value) => Number.isInteger(value) && value >= 0);
  checkNumber(
    'end',
    end,
    `a whole number from start (${start})`,
    (value) => Math.floor(value) === value && value >= start,
  );
  return tokensOf(input, start, Math.min(end, input.length), settings);
}

function* tokensOf(input: string, viewStart: number, viewEnd: number, settings: Settings): IterableIterator<Token> {
  if (viewStart >= input.length) return;
  const from = findLookBackStart(input, viewStart, viewEnd, settings);
  let pending: Mark[] = [];
  // Entries come in the order in which they start, so no more marks can be found before the start of the latest one.
  let settledTo = from;
  let yieldedTo = from;
  const { lines, root, queue } = createPipeline(settings, {
    add(draft) {
      if (settledTo >= viewEnd) return;
      settledTo = draft.first.offset;
      if (endInInput(draft) > viewStart) for (const mark of marksOf(draft)) pending.push(mark);
    },
  });
  const splitter = new Splitter(lines, settings, root);
  splitter.position.offset = from;

  for (let at = from; yieldedTo < viewEnd; at += STEP_LENGTH) {
    const isLast = at + STEP_LENGTH >= input.length;
    splitter.push(input.slice(at, at + STEP_LENGTH), isLast);
    if (isLast) queue.end();
    if (isLast && settledTo < viewEnd) settledTo = input.length;
    if (settledTo === yieldedTo) continue;
    const settled = pending.filter(({ start }) => start < settledTo).sort((a, b) => a.start - b.start);
    pending = pending.filter(({ start }) => start >= settledTo);
    for (const { kind, start, end } of fillGaps(settled, input, yieldedTo, settledTo, AROUND_CONTENT)) {
      if (start >= viewEnd) return;
      if (end > viewStart) yield { kind, text: input.slice(start, end), start, end };
    }
    yieldedTo = settledTo;
  }
}

/** Returns marks that cover all of an entry's content, with their positions in the input. */
function marksOf(draft: Draft): Mark[] {
  const { first } = draft;
  const content = (draft.kind === 'record' ? draft.lines?.content() : null) ?? contentOf(first);
  const marks: Mark[] = [];
  if (draft.kind === 'record') {
    const bodyStart = draft.header.bodyStart - first.start;
    const bodyMarks: Mark[] = [];
    scanMarkedHeader(content, 0, first.end - first.start, marks);
    scanBody(draft, { marks: bodyMarks, keepsFields: false });
    for (const { kind, start, end } of bodyMarks) marks.push({ kind, start: start + bodyStart, end: end + bodyStart });
  } else if (draft.kind === 'json') {
    scanJsonRecord(content, 0, content.length, marks);
  } else {
    marks.push({ kind: draft.format === 'blank' ? 'whitespace' : 'text', start: 0, end: content.length });
  }
  return toInputMarks(fillGaps(marks, content, 0, content.length, INSIDE_CONTENT), draft);
}
