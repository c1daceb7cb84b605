import fc from 'fast-check';
import { expect } from 'vitest';
import { run } from '../../src/index.js';
import { scaledRuns } from '../runs.js';

function freeze(value) {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

/** Sums may differ in their last digits with the order of addition. */
const rounded = (result) =>
  JSON.parse(JSON.stringify(result), (key, value) =>
    key === 'sum' || key === 'mean' ? expect.closeTo(value, 3) : value,
  );

/** Purity, identity, associativity, any split equals the whole, and a JSON round trip of the state. */
export function assertReducerLaws(reducer, inputLists) {
  const { init, step, merge, finish } = reducer;
  // Freezing every state makes any change to an argument throw.
  const fold = (inputs) => inputs.reduce((state, input) => freeze(step(state, input)), freeze(init()));
  const throughJson = (state) => freeze(JSON.parse(JSON.stringify(state)));

  fc.assert(
    fc.property(inputLists, fc.nat(), fc.nat(), (inputs, firstCut, secondCut) => {
      freeze(inputs);
      const result = run(inputs, reducer);
      expect(JSON.parse(JSON.stringify(result))).toEqual(result);
      const whole = rounded(result);

      const [i, j] = [firstCut, secondCut].map((cut) => cut % (inputs.length + 1)).sort((a, b) => a - b);
      const [x, y, z] = [inputs.slice(0, i), inputs.slice(i, j), inputs.slice(j)].map((part) =>
        throughJson(fold(part)),
      );
      const all = fold(inputs);
      expect(finish(all)).toEqual(whole);
      expect(finish(merge(init(), all))).toEqual(whole);
      expect(finish(merge(all, init()))).toEqual(whole);
      expect(finish(merge(merge(x, y), z))).toEqual(whole);
      expect(finish(merge(x, merge(y, z)))).toEqual(whole);
      expect(finish(inputs.slice(j).reduce(step, merge(x, y)))).toEqual(whole);
      // An old state stays valid after it has been stepped, merged and finished.
      expect(finish(x)).toEqual(rounded(run(inputs.slice(0, i), reducer)));
    }),
    scaledRuns(40),
  );
}
