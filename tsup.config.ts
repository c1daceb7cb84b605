import { defineConfig } from 'tsup';

export default defineConfig({
  entry: { index: 'src/index.ts' },
  format: ['esm', 'cjs'],
  platform: 'neutral',
  dts: true,
  clean: true,
  // Inlines the character codes, which the bundler would otherwise turn into variables.
  minifySyntax: true,
});
