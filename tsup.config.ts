import { defineConfig } from 'tsup';

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    apiserver: 'src/findings/apiserver/index.ts',
    cluster: 'src/findings/cluster/index.ts',
    'fast-check': 'src/fast-check/index.ts',
  },
  format: ['esm', 'cjs'],
  platform: 'neutral',
  dts: true,
  clean: true,
  splitting: false,
  // Inlines the character codes, which the bundler would otherwise turn into variables.
  minifySyntax: true,
  esbuildPlugins: [
    {
      name: 'subpaths-load-the-core',
      setup(build) {
        const path = build.initialOptions.format === 'cjs' ? './index.cjs' : './index.js';
        build.onResolve({ filter: /^(\.\.\/)+index\.js$/ }, () => ({ path, external: true }));
      },
    },
  ],
});
