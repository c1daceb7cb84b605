import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseKlog } from '../../src/index.js';
import { assertReducerLaws } from '../properties/reducer-laws.js';
import { CASES, REDUCERS } from './wordings.js';

const names = Object.keys(REDUCERS).filter((name) => CASES.some(({ call }) => call === name));

describe.each(names)('%s', (name) => {
  const reducer = REDUCERS[name]();
  const inputs = CASES.filter(({ call }) => name.startsWith(call)).map(({ input }) => input);
  const logs = inputs.flatMap((input) => [parseKlog(input), parseKlog(input, { year: 2026 })]);

  test('obeys the reducer laws on runs of its wordings, dated and undated', () => {
    const piece = fc
      .tuple(fc.constantFrom(...logs), fc.nat(12), fc.integer({ min: 1, max: 14 }))
      .map(([entries, start, length]) => entries.slice(start % entries.length).slice(0, length));
    assertReducerLaws(
      reducer,
      fc.array(piece, { maxLength: 12, size: 'max' }).map((pieces) => pieces.flat()),
    );
  });

  // Each start is a row of `startups`, and `stalls` has a test of its own.
  if (name === 'startups' || name === 'stalls') return;
  test('holds no more for records that repeat', () => {
    const stateLength = (repeats) =>
      JSON.stringify(Array(repeats).fill(logs.flat()).flat().reduce(reducer.step, reducer.init())).length;
    expect(stateLength(400)).toBeLessThan(2 * stateLength(20));
  });
});
