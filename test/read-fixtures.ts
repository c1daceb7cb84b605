// Apart from the helpers, because the fuzzer and the benchmark run without vitest.
import { readFileSync } from 'node:fs';

export const fixture = (path) => readFileSync(new URL(`fixtures/${path}`, import.meta.url), 'utf8');
export const jsonLines = (path) =>
  fixture(path)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
