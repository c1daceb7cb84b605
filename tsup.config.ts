import { defineConfig } from 'tsup';

const SUBPATHS = {
  index: 'src/index.ts',
  apiserver: 'src/findings/apiserver/index.ts',
  cluster: 'src/findings/cluster/index.ts',
  triage: 'src/triage/index.ts',
  node: 'src/node/index.ts',
  go: 'src/go/index.ts',
  'fast-check': 'src/fast-check/index.ts',
};

export default defineConfig({
  // Users cannot import the last two. An entry keeps the code that it needs in chunks apart from the rest, so a user's
  // bundler drops the rest whole, with the tables and patterns that it cannot prove to be unused.
  entry: { ...SUBPATHS, 'one-line': 'src/tokenize/one-line.ts', 'parse-text': 'src/input/text.ts' },
  format: ['esm', 'cjs'],
  platform: 'neutral',
  external: [/^node:/],
  // Deno needs the prefix.
  removeNodeProtocol: false,
  dts: { entry: SUBPATHS, compilerOptions: { types: ['node'] } },
  clean: true,
  splitting: true,
  // This also has Rollup write the CommonJS chunks. Otherwise Sucrase would, and make a closure of each `?.` and `??`.
  treeshake: { moduleSideEffects: false },
  // Inlines the character codes, which the bundler would otherwise turn into variables.
  minifySyntax: true,
});
