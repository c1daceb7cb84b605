/** A small seeded generator, so that the fuzzer and the benchmark can be repeated. */
export function createRandom(seed) {
  let state = seed >>> 0;
  const below = (limit) => {
    state = (state + 0x9e3779b9) >>> 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 1) % limit;
  };
  return { below, pick: (choices) => choices[below(choices.length)] };
}
