import { defineConfig } from 'tsup';

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    apiserver: 'src/findings/apiserver/index.ts',
    cluster: 'src/findings/cluster/index.ts',
    triage: 'src/triage/index.ts',
    node: 'src/node/index.ts',
    go: 'src/go/index.ts',
    'fast-check': 'src/fast-check/index.ts',
  },
  format: ['esm', 'cjs'],
  platform: 'neutral',
  external: [/^node:/],
  // Deno needs the prefix.
  removeNodeProtocol: false,
  dts: { compilerOptions: { types: ['node'] } },
  clean: true,
  splitting: false,
  // Inlines the character codes, which the bundler would otherwise turn into variables.
  minifySyntax: true,
  esbuildPlugins: [
    {
      name: 'subpaths-load-each-other',
      setup(build) {
        const extension = build.initialOptions.format === 'cjs' ? 'cjs' : 'js';
        build.onResolve({ filter: /^(\.\.\/)+(findings\/\w+\/)?index\.js$/ }, ({ path }) => {
          const name = /findings\/(\w+)/.exec(path)?.[1] ?? 'index';
          return { path: `./${name}.${extension}`, external: true };
        });
      },
    },
  ],
});
